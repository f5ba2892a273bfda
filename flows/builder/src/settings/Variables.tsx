import { AddButton } from "../controls/buttons";
import { Private } from "../controls/Fields";
import { Box, Choice, type Choices, Flag, Name, Tick } from "../controls/inputs";
import { Card, Pair, Section } from "../controls/layout";
import { editAndTell, put, type, useFlow } from "../editor/store";
import { readValue, showValue, unused } from "../flow/json";
import { renameVariable } from "../flow/valueEdits";
import { SENT, undeclared } from "../flow/variables";
import { typesFor } from "../flow/vocabulary";

const TYPES: Choices = [["", "Any"], ...typesFor("variable")];

function read(kind: string | undefined, text: string): unknown {
  if (kind === "yes_no" && /^(yes|no)$/i.test(text)) return /yes/i.test(text);
  return text ? (kind === "text" || kind === "digits" ? text : readValue(text)) : undefined;
}

export function Variables() {
  const flow = useFlow();
  const variables = flow.variables ?? {};
  const names = Object.keys(variables);
  const rename = (old: string, name: string) => editAndTell((draft) => renameVariable(draft, old, name));
  return (
    <Section title="Variables">
      <p className="cp-quiet">
        Details of a call, such as the columns of a campaign's file. Write {"{name}"} in any line to say one.
      </p>
      {Object.entries(variables).map(([full, variable], index) => {
        const at = ["variables", full];
        const prefix = full.startsWith(SENT) ? SENT : "";
        const name = full.slice(prefix.length);
        return (
          <Card key={index} name={name} onRemove={() => put(at, undefined)}>
            <Pair>
              <Name
                label="Name"
                value={name}
                free={(text) => unused(prefix + text.replace(prefix, ""), names, 128).slice(prefix.length)}
                onRename={(next) => rename(full, prefix + next)}
              />
              <Choice at={[...at, "type"]} label="Type" choices={TYPES} />
              <Box
                label="Default"
                value={showValue(variable?.default)}
                onChange={(text) => type([...at, "default"], read(variable?.type, text))}
              />
            </Pair>
            <Pair>
              <Tick
                label="Sent with the call"
                checked={Boolean(prefix)}
                onChange={(sent) => rename(full, unused(sent ? SENT + name : name, names, 128))}
              />
              <Flag at={[...at, "required"]} label="Refuse calls without it" />
            </Pair>
            <Private at={[...at, "private"]} />
          </Card>
        );
      })}
      <div className="cp-actions">
        <AddButton
          label="Add variable"
          onClick={() => put(["variables", unused(`${SENT}variable`, names)], {})}
        />
        {undeclared(flow).map((full) => (
          <AddButton
            key={full}
            label={full.slice(SENT.length)}
            title="The flow uses this, and it isn't listed yet"
            onClick={() => put(["variables", full], {})}
          />
        ))}
      </div>
    </Section>
  );
}
