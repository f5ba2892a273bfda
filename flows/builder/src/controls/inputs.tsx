/** Controls bound to one place in the flow. An emptied one removes its key, and none writes a default. */

import { useState } from "react";
import { put, type, useFlow, useValue } from "../editor/store";
import { commaList, showValue } from "../flow/json";
import { LOOSE, titleOf } from "../flow/queries";
import type { At, Step } from "../flow/types";
import { Group, Labelled, type Labels } from "./layout";
import { TextBox, type TextBoxProps } from "./TextBox";

export type Bound = Labels & { at: At };
export type Choices = (readonly [value: string, name: string])[];
type BoxOptions = Omit<TextBoxProps, "value" | "onChange">;

export const Box = ({ label, about, ...box }: Labels & TextBoxProps) => (
  <Labelled label={label} about={about}>
    {(id) => <TextBox id={id} {...box} />}
  </Labelled>
);

/** `required` keeps the key when it is emptied, for Check to name. */
export function Text({ at, required, ...rest }: Bound & BoxOptions & { required?: boolean }) {
  return (
    <Box
      {...rest}
      value={showValue(useValue(at))}
      onChange={(text) => type(at, text || (required ? "" : undefined))}
    />
  );
}

/** What isn't a number goes into the flow as typed, and Check says so. */
export function readNumber(text: string): number | string | undefined {
  const number = Number(text.replace(/^(\d*),(\d{0,2})$/, "$1.$2"));
  return text.trim() ? (Number.isFinite(number) ? number : text) : undefined;
}

export function Amount({ at, usual, ...labels }: Bound & { usual?: unknown }) {
  const value = showValue(useValue(at));
  return (
    <Box
      {...labels}
      inputMode="decimal"
      placeholder={showValue(usual)}
      value={value}
      onChange={(text) => type(at, readNumber(text))}
    />
  );
}

/** A list of short texts: with commas between them, or with `rows`, one on each line. */
export function List({ at, ...rest }: Bound & BoxOptions) {
  const value = useValue<unknown[] | string>(at) ?? [];
  // An item that holds a comma would be split in two.
  const byLine = rest.rows || (Array.isArray(value) && value.some((item) => showValue(item).includes(",")));
  function change(text: string) {
    const items = byLine ? text.split("\n").flatMap((line) => line.trim() || []) : commaList(text);
    type(at, items.length ? items : undefined);
  }
  const shown = typeof value === "string" ? value : value.map(showValue).join(byLine ? "\n" : ", ");
  return <Box {...rest} rows={byLine ? 2 : undefined} value={shown} onChange={change} />;
}

type TickProps = Labels & { checked: boolean; disabled?: boolean; onChange: (checked: boolean) => void };

export function Tick({ label, about, onChange, ...input }: TickProps) {
  return (
    <label className="cv-tick">
      <input type="checkbox" {...input} onChange={(event) => onChange(event.target.checked)} />
      <span>
        {label}
        {about && <small>{about}</small>}
      </span>
    </label>
  );
}

export const Flag = ({ at, usual = false, ...labels }: Bound & { usual?: boolean }) => (
  <Tick
    {...labels}
    checked={Boolean(useValue(at) ?? usual)}
    onChange={(on) => put(at, on === usual ? undefined : on)}
  />
);

/** A value that isn't on offer is listed all the same, so that it is seen and kept. */
function including(choices: Choices, values: string[]): Choices {
  const others = values.filter((value) => !choices.some(([known]) => known === value));
  return [
    ...others.map((value) => [value, value && value !== LOOSE ? `${value} (not found)` : "Choose…"] as const),
    ...choices,
  ];
}

export function Select({
  value,
  choices,
  onChange,
  ...labels
}: Labels & { value: string; choices: Choices; onChange: (value: string) => void }) {
  return (
    <Labelled {...labels}>
      {(id) => (
        <select id={id} className="cv-input" value={value} onChange={(event) => onChange(event.target.value)}>
          {including(choices, [value]).map(([each, name]) => (
            <option key={each} value={each}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Choice({ at, usual = "", ...rest }: Bound & { choices: Choices; usual?: string }) {
  return (
    <Select
      {...rest}
      value={useValue<string>(at) ?? usual}
      onChange={(value) => put(at, value === usual ? undefined : value)}
    />
  );
}

export function Several({ at, choices, none, ...labels }: Bound & { choices: Choices; none?: string }) {
  const chosen = useValue<string[]>(at) ?? [];
  const all = including(choices, chosen);
  function change(value: string, checked: boolean) {
    const next = checked ? [...chosen, value] : chosen.filter((each) => each !== value);
    put(at, next.length ? next : undefined);
  }
  return (
    <Group {...labels}>
      <div className="cv-several">
        {all.map(([value, name]) => (
          <Tick
            key={value}
            label={name}
            checked={chosen.includes(value)}
            onChange={(checked) => change(value, checked)}
          />
        ))}
      </div>
      {!all.length && <p className="cv-empty">{none}</p>}
    </Group>
  );
}

export function useStepChoices(wanted: (step: Step) => boolean = () => true): Choices {
  const steps = useFlow().steps.filter(wanted);
  const counts = new Map<string, number>();
  for (const step of steps) counts.set(titleOf(step), (counts.get(titleOf(step)) ?? 0) + 1);
  return steps.map((step) => [
    step.id,
    counts.get(titleOf(step)) === 1 ? titleOf(step) : `${titleOf(step)} (${step.id})`,
  ]);
}

type NameProps = Labels & {
  value: string;
  placeholder?: string;
  /** An emptied box takes the name away, where otherwise it would come back. */
  optional?: boolean;
  tidy?: (text: string) => string;
  free: (text: string) => string;
  onRename: (name: string) => void;
};

/** A name that other things refer to. It changes when the box is left, and never to one that is taken. */
export function Name({
  value,
  tidy = (text) => text.replace(/\s/g, "_"),
  free,
  onRename,
  placeholder,
  optional,
  label,
  about,
}: NameProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const name = typed && typed !== value ? free(typed) : optional && typed === "" ? "" : value;
  function commit() {
    if (name !== value) onRename(name);
    setTyped(null);
  }
  const clash = typed && name !== typed && (
    <span className="cv-clashing">That one is taken, so this will be {name}.</span>
  );
  return (
    <Labelled label={label} about={clash || about}>
      {(id) => (
        <input
          id={id}
          className="cv-input"
          autoComplete="off"
          spellCheck={false}
          placeholder={placeholder}
          data-own-undo={typed ?? undefined}
          value={typed ?? value}
          onChange={(event) => setTyped(tidy(event.target.value))}
          onBlur={commit}
          onKeyDown={(event) =>
            (event.key === "Enter" || (event.key === "s" && (event.ctrlKey || event.metaKey))) && commit()
          }
        />
      )}
    </Labelled>
  );
}
