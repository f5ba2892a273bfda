import { put, type, useValue } from "../editor/store";
import { readValue, renamed, showValue, unused } from "../flow/json";
import { AddButton } from "./buttons";
import { type Bound, Box, Name } from "./inputs";
import { Card, Group, Pair } from "./layout";

type Props = Bound & { noun: string; isText?: (name: string) => boolean };

/** Arguments or headers. A value that looks like a number is one, unless `isText` says otherwise. */
export function NamedValues({ at, noun, isText, ...labels }: Props) {
  const values = useValue<Record<string, unknown>>(at) ?? {};
  const names = Object.keys(values);
  return (
    <Group {...labels}>
      {names.map((name, index) => (
        <Card key={index} name={name} onRemove={() => put([...at, name], undefined)}>
          <Pair>
            <Name
              label="Name"
              value={name}
              free={(text) => unused(text, names, 128)}
              onRename={(next) => put(at, renamed(values, name, next))}
            />
            <Box
              label="Value"
              variables
              placeholder="Text or {variable}"
              value={showValue(values[name])}
              onChange={(text) => type([...at, name], isText?.(name) ? text : readValue(text))}
            />
          </Pair>
        </Card>
      ))}
      <AddButton label={`Add ${noun}`} onClick={() => put([...at, unused(noun, names)], "")} />
    </Group>
  );
}
