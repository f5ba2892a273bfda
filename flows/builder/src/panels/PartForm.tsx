import { AddButton } from "../controls/buttons";
import { ValueName } from "../controls/Fields";
import { type Choices, Select } from "../controls/inputs";
import { NamedValues } from "../controls/NamedValues";
import { edit, useEditor, useFlow } from "../editor/store";
import { set } from "../flow/json";
import { choosePart } from "../flow/stepEdits";
import type { At, Step } from "../flow/types";

// Before a slug, to tell an agent that isn't yet a part here from one that is.
const AGENT = "agent ";

export function PartForm({ step, at }: { step: Step; at: At }) {
  const parts = Object.entries(useFlow().parts ?? {});
  const agents = useEditor((now) => now.page.install.agents);
  const outline = useEditor((now) => now.outlines[step.part ?? ""]);
  const named = (slug?: string) => {
    const agent = agents.find((each) => each.slug === slug);
    const isTwin = agents.some((other) => other !== agent && other.name === agent?.name);
    return isTwin ? `${agent?.name} (${slug})` : agent?.name;
  };
  const choices: Choices = [
    ...parts.map(([key, part]) => [key, named(part.agent) ?? part.name ?? key] as const),
    ...agents
      .filter(({ slug }) => !parts.some(([, part]) => part.agent === slug))
      .map(({ slug }) => [AGENT + slug, named(slug) ?? slug] as const),
  ];
  const choose = (value: string) =>
    edit((flow) =>
      choosePart(flow, step.id, value.startsWith(AGENT) ? { agent: value.slice(AGENT.length) } : value),
    );
  const unsent = outline?.inputs.filter((name) => !Object.hasOwn(step.inputs ?? {}, name)) ?? [];
  const sendAll = () =>
    edit((flow) => {
      for (const name of unsent) set(flow, [...at, "inputs", name], `{${name}}`);
    });
  return (
    <>
      <Select
        label="Agent to run"
        value={step.part ?? ""}
        choices={choices}
        onChange={choose}
        about={
          outline
            ? `It comes back with _result as one of: ${outline.outcomes.join(", ")}.`
            : choices.length
              ? "The call goes through that agent's steps, and comes back here."
              : "Any other agent can be a part. Make one, then reload this page."
        }
      />
      <NamedValues
        at={[...at, "inputs"]}
        label="What it is sent"
        noun="input"
        about="The part sees none of this call's other values."
      />
      {unsent.length > 0 && <AddButton label={`Send ${unsent.join(", ")}`} onClick={sendAll} />}
      <ValueName
        at={[...at, "save_as"]}
        label="Save its values as"
        optional
        placeholder="identity"
        about={`Optional. Later steps can then say {${step.save_as ?? "identity"}.${outline?.values[0] ?? "name"}}.`}
      />
    </>
  );
}
