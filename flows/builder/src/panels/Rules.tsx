import { AddButton } from "../controls/buttons";
import { Box, Choice, Select, Text } from "../controls/inputs";
import { Card, Pair } from "../controls/layout";
import { beyondTheFlow, edit, put, type, useFlow } from "../editor/store";
import { commaList, readValue, set } from "../flow/json";
import { ruleValue } from "../flow/queries";
import type { At, Path, Rule } from "../flow/types";
import { knownValues, likelyValues } from "../flow/variables";
import { OPS } from "../flow/vocabulary";

const COMPARISONS = Object.entries(OPS).map(([op, { name }]) => [op, name] as const);
const needsValue = (op: string) => OPS[op as Rule["op"]]?.needsValue;
const isList = (op: string) => op === "in" || op === "not_in";

function read(op: string, text: string): unknown {
  if (!text || !needsValue(op)) return undefined;
  if (["regex", "contains", "sounds_like"].includes(op)) return text;
  // A variable alone may itself hold the list.
  return isList(op) && !/^\{[^{}]+\}$/.test(text.trim()) ? commaList(text).map(readValue) : readValue(text);
}

function RuleForm({ rule, at }: { rule: Rule; at: At }) {
  const flow = useFlow();
  const step = at[0] === "steps" ? flow.steps[Number(at[1])] : undefined;
  const compare = (op: string) =>
    edit((draft) => {
      set(draft, [...at, "op"], op);
      if (!needsValue(op) || isList(op) !== isList(rule.op))
        set(draft, [...at, "value"], read(op, ruleValue(rule.value)));
    });
  return (
    <>
      <Text
        at={[...at, "field"]}
        label="Field"
        placeholder="Choose, or type a name"
        suggest={() => knownValues(flow, beyondTheFlow())}
      />
      <Pair>
        <Select label="Comparison" value={rule.op} choices={COMPARISONS} onChange={compare} />
        {needsValue(rule.op) && (
          <Box
            label="Value"
            variables
            placeholder={
              isList(rule.op) ? "gold, silver" : rule.op === "sounds_like" ? "{recipient_data.name}" : ""
            }
            suggest={
              isList(rule.op) ? undefined : () => likelyValues(flow, rule.field, step, beyondTheFlow())
            }
            value={ruleValue(rule.value)}
            onChange={(text) => type([...at, "value"], read(rule.op, text))}
          />
        )}
      </Pair>
    </>
  );
}

export function Rules({ path, at }: { path: Path; at: At }) {
  const rules = path.rules ?? [];
  return (
    <>
      {rules.length > 1 && (
        <Choice
          at={[...at, "match"]}
          label="Take it when"
          usual="all"
          choices={[
            ["all", "All of the rules hold"],
            ["any", "Any of the rules holds"],
          ]}
        />
      )}
      {rules.map((rule, index) => (
        <Card key={index} name="this rule" onRemove={() => put([...at, "rules", index], undefined)}>
          <RuleForm rule={rule} at={[...at, "rules", index]} />
        </Card>
      ))}
      <AddButton label="Add rule" onClick={() => put([...at, "rules", rules.length], { op: "eq" })} />
    </>
  );
}
