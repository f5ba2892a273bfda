import { beyondTheFlow, edit, editAndTell, put, state, type, useValue } from "../editor/store";
import { get, set, showValue } from "../flow/json";
import type { At, Field, Flow } from "../flow/types";
import { asValueName, followValue, freeValueName } from "../flow/valueEdits";
import { knownValues } from "../flow/variables";
import { typesFor, VALUE_TYPES } from "../flow/vocabulary";
import { AddButton } from "./buttons";
import { type Bound, Box, Flag, List, Name, readNumber, Select, Text } from "./inputs";
import { Card, Group, Pair } from "./layout";
import { SpokenText } from "./SpokenText";

const takesChoices = (kind = "text") => kind === "text" || kind === "choice";
const isAfterCall = (at: At) => at[0] === "after_call";
const LIMITS: Record<string, [low: string, high: string, example: string]> = {
  date: ["Earliest", "Latest", "2027-03-09, or {today}"],
  time: ["Earliest", "Latest", "09:00, or {name}"],
};

/** The name that a value is stored under. What reads the value follows it. */
export function ValueName({ at, ...rest }: Bound & { placeholder?: string; optional?: boolean }) {
  const old = useValue<string>(at) ?? "";
  const rename = (name: string) =>
    editAndTell((flow) => {
      set(flow, at, name || undefined);
      const step = at[0] === "steps" ? flow.steps[Number(at[1])] : undefined;
      return old && name && !isAfterCall(at) ? followValue(flow, old, name, step) : "";
    });
  return <Name {...rest} value={old} tidy={asValueName} free={freeValueName} onRename={rename} />;
}

/** Takes away whatever the new type can't have. */
function retype(flow: Flow, at: At, kind: string): void {
  const [was, now] = [VALUE_TYPES[String(get(flow, [...at, "type"]))], VALUE_TYPES[kind]];
  const keepsLimits = was?.json === "number" && now?.json === "number";
  const gone = [
    ...(takesChoices(kind) ? [] : ["choices", "choices_from", "label"]),
    ...(keepsLimits ? [] : ["min", "max"]),
    "pattern",
  ];
  set(flow, [...at, "type"], kind);
  for (const key of gone) set(flow, [...at, key], undefined);
  if (kind === "yes_no" && at.at(-1) === "answer")
    set(flow, [...at.slice(0, -1), "skip_if_answered"], undefined);
}

function Limits({ at, kind }: { at: At; kind: string }) {
  const field = useValue<Field>(at) ?? {};
  const [low, high, example] = LIMITS[kind] ?? ["At least", "At most", "A number, or {name}"];
  const limit = (key: "min" | "max", label: string) => (
    <Box
      label={label}
      variables
      placeholder={example}
      value={showValue(field[key])}
      onChange={(text) => type([...at, key], kind in LIMITS ? text || undefined : readNumber(text))}
    />
  );
  return (
    <Pair>
      {limit("min", low)}
      {limit("max", high)}
    </Pair>
  );
}

function Offered({ at, field }: { at: At; field: Field }) {
  return (
    <>
      {(field.choices || !field.choices_from) && (
        <List
          at={[...at, "choices"]}
          label="Allowed answers"
          placeholder="Phone, Email, WhatsApp"
          variables
        />
      )}
      {(field.choices_from || (field.type === "choice" && !field.choices && !isAfterCall(at))) && (
        <Text
          at={[...at, "choices_from"]}
          label="Choices from a list"
          placeholder="free.slots"
          suggest={() => knownValues(state().flow, beyondTheFlow())}
          about="A list that a tool answered. Put {_choices} in the question to say them."
        />
      )}
      {(field.choices_from || field.label) && (
        <SpokenText
          at={[...at, "label"]}
          label="How each is said"
          rows={1}
          placeholder="{item.day} at {item.time}"
          about="Needed only when each item has several keys."
        />
      )}
    </>
  );
}

export function FieldForm({ at, nameLabel = "Name" }: { at: At; nameLabel?: string }) {
  const field = useValue<Field>(at) ?? {};
  const kind = field.type ?? "text";
  return (
    <>
      <Pair>
        <ValueName at={[...at, "name"]} label={nameLabel} placeholder="day" />
        <Select
          label="Type"
          value={kind}
          choices={typesFor("field")}
          onChange={(next) => edit((flow) => retype(flow, at, next))}
        />
      </Pair>
      <Text at={[...at, "meaning"]} label="What it means" placeholder="Optional. The AI reads this." />
      {takesChoices(kind) && <Offered at={at} field={field} />}
      {VALUE_TYPES[kind]?.ordered && <Limits at={at} kind={kind} />}
      {kind === "code" && (
        <Text
          at={[...at, "pattern"]}
          label="Pattern"
          placeholder="[A-Z]{2}-[0-9]{4}"
          about="Optional. A regular expression for the whole code: this one is two letters, a dash and four digits."
        />
      )}
      {!isAfterCall(at) && <Private at={[...at, "private"]} />}
    </>
  );
}

export const Private = ({ at }: { at: At }) => (
  <Flag
    at={at}
    label="Private"
    about="Hidden from the AI and in records, and wiped at the end. Rules, tools and fixed lines can use it."
  />
);

export function Fields({ at, ...labels }: Bound) {
  const fields = useValue<Field[]>(at) ?? [];
  return (
    <Group {...labels}>
      {fields.map((field, index) => (
        <Card
          key={index}
          name={`the field ${field.name ?? ""}`}
          onRemove={() => put([...at, index], undefined)}
        >
          <FieldForm at={[...at, index]} />
        </Card>
      ))}
      <AddButton label="Add field" onClick={() => put([...at, fields.length], {})} />
    </Group>
  );
}
