/** A Set step's values, as rows in the order that they are worked out. */

import { AddButton, IconButton } from "../controls/buttons";
import { Box, Name } from "../controls/inputs";
import { Card, Group } from "../controls/layout";
import { type Problem, useProblems } from "../editor/findings";
import { editAndTell, put, type, useFlow } from "../editor/store";
import { renamed, set, showValue, unused } from "../flow/json";
import { findStep } from "../flow/queries";
import type { At, Step } from "../flow/types";
import { asValueName, followValue, freeValueName, storedNames } from "../flow/valueEdits";

/** The row that a finding is about, and what it says of it. */
export function rowOf({ message }: Problem): [name: string, fault: string] | undefined {
  const [, name, fault] = message.match(/^"values\.([^"]+)" (.*)/s) ?? [];
  return name && fault ? [name, `This ${fault}`] : undefined;
}

export function SetForm({ step, at }: { step: Step; at: At }) {
  const flow = useFlow();
  const problems = useProblems().filter((problem) => problem.step === step.id);
  const place = [...at, "values"];
  const rows = Object.entries(step.values ?? {});
  const names = rows.map(([name]) => name);
  const rename = (old: string, name: string) =>
    editAndTell((draft) => {
      set(draft, place, renamed({ ...step.values }, old, name));
      return followValue(draft, old, name, findStep(draft, step.id));
    });
  function move(from: number, to: number) {
    const moved = [...rows];
    moved.splice(to, 0, ...moved.splice(from, 1));
    put(place, Object.fromEntries(moved));
  }
  return (
    <Group
      label="Values"
      about="They are worked out from the top, so each can use those above it. Write names without braces."
    >
      {rows.map(([name, written], index) => (
        <Card key={index} name={name} onRemove={() => put([...place, name], undefined)}>
          <div className="cv-line is-entry">
            <Name
              label="Name"
              value={name}
              tidy={asValueName}
              free={(text) => freeValueName(text, names)}
              onRename={(next) => rename(name, next)}
            />
            <IconButton
              icon="arrow_upward"
              label={`Move ${name} up`}
              disabled={!index}
              onClick={() => move(index, index - 1)}
            />
            <IconButton
              icon="arrow_downward"
              label={`Move ${name} down`}
              disabled={index === rows.length - 1}
              onClick={() => move(index, index + 1)}
            />
          </div>
          <Box
            label="Works out as"
            expression
            rows={1}
            placeholder="round(recipient_data.balance * 0.2, 2)"
            value={showValue(written)}
            onChange={(text) => type([...place, name], text)}
          />
          {problems.map((problem, nth) => {
            const [row, fault] = rowOf(problem) ?? [];
            return (
              row === name && (
                <p key={nth} role="alert" className={`cv-problem cp-note cp-${problem.tone}`}>
                  {fault}
                </p>
              )
            );
          })}
        </Card>
      ))}
      <AddButton label="Add value" onClick={() => put([...place, unused("value", storedNames(flow))], "")} />
      <small>Such as: today + days(14), max(least, 25), or "gold" if total &gt; 500 else "plain".</small>
    </Group>
  );
}
