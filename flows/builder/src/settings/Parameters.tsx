/** A tool's JSON Schema as rows. What the rows don't show, such as a nested object, is left as it is. */

import { AddButton } from "../controls/buttons";
import { Choice, type Choices, List, Name, Text, Tick } from "../controls/inputs";
import { Card, Group, Pair } from "../controls/layout";
import { edit, put } from "../editor/store";
import { renamed, set, unused } from "../flow/json";
import type { At, Tool } from "../flow/types";

const TYPES: Choices = [
  ["", "Any"],
  ["string", "Text"],
  ["number", "Number"],
  ["integer", "Whole number"],
  ["boolean", "Yes or no"],
  ["array", "List"],
  ["object", "Group of values"],
];

export function Parameters({ tool, at }: { tool: Tool; at: At }) {
  const properties = tool.parameters?.properties ?? {};
  const required = tool.parameters?.required ?? [];
  const names = Object.keys(properties);
  const without = (name: string) => required.filter((each) => each !== name);
  const write = (place: At, value: unknown, needed: string[]) =>
    edit((flow) => {
      set(flow, [...at, "properties", ...place], value);
      set(flow, [...at, "required"], needed.length ? needed : undefined);
    });
  const rename = (old: string, name: string) =>
    write([], renamed(properties, old, name), required.includes(old) ? [...without(old), name] : required);
  const add = () =>
    put(at, {
      type: "object",
      ...tool.parameters,
      properties: { ...properties, [unused("parameter", names)]: { type: "string" } },
    });
  return (
    <Group label="Parameters" about="What the tool takes. The AI fills them in, or an Action step does.">
      {names.map((name, index) => {
        const own = [...at, "properties", name];
        const kind = properties[name]?.type;
        return (
          <Card key={index} name={name} onRemove={() => write([name], undefined, without(name))}>
            <Pair>
              <Name
                label="Name"
                value={name}
                free={(text) => unused(text, names, 128)}
                onRename={(next) => rename(name, next)}
              />
              {!Array.isArray(kind) && <Choice at={[...own, "type"]} label="Type" choices={TYPES} />}
            </Pair>
            <Pair>
              <Text at={[...own, "description"]} label="What it means" />
              {kind === "string" && <List at={[...own, "enum"]} label="Allowed values" placeholder="Any" />}
            </Pair>
            <Tick
              label="Required"
              checked={required.includes(name)}
              onChange={(on) => put([...at, "required"], on ? [...required, name] : without(name))}
            />
          </Card>
        );
      })}
      <AddButton label="Add parameter" onClick={add} />
    </Group>
  );
}
