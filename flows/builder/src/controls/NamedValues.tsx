import { edit, put, type, useValue } from "../editor/store";
import { get, readValue, renamed, set, showValue, unused } from "../flow/json";
import type { At } from "../flow/types";
import { AddButton } from "./buttons";
import { type Bound, Box, Name } from "./inputs";
import { Card, Group, Pair } from "./layout";

type Props = Bound & {
  noun: string;
  isText?: (name: string) => boolean /** A list of some of the names, which follows them. */;
  listedAt?: At;
};

/** Arguments or headers. A value that looks like a number is one, unless `isText` says otherwise. */
export function NamedValues({ at, noun, isText, listedAt, ...labels }: Props) {
  const values = useValue<Record<string, unknown>>(at) ?? {};
  const names = Object.keys(values);
  const change = (old: string, name?: string) =>
    edit((flow) => {
      if (name) set(flow, at, renamed(values, old, name));
      else set(flow, [...at, old], undefined);
      const index = listedAt ? ((get(flow, listedAt) ?? []) as string[]).indexOf(old) : -1;
      if (listedAt && index >= 0) set(flow, [...listedAt, index], name);
    });
  return (
    <Group {...labels}>
      {names.map((name, index) => (
        <Card key={index} name={name} onRemove={() => change(name)}>
          <Pair>
            <Name
              label="Name"
              value={name}
              free={(text) => unused(text, names, 128)}
              onRename={(next) => change(name, next)}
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
