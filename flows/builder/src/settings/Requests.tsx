/** What can happen on any step. */

import { Button } from "../controls/buttons";
import { Choice, Text, Tick, useStepChoices } from "../controls/inputs";
import { Section } from "../controls/layout";
import { put, useFlow } from "../editor/store";
import { AddPath, PathList } from "../panels/PathList";

const REQUESTS = [
  ["opt_out", "Ask not to be called again", "Always on. The number joins the do-not-call list."],
  ["language", "Change language", "To another of the agent's languages."],
  ["person", "Ask for a person", "The call is transferred to the handover number."],
  ["not_now", "Say it's a bad time, or a wrong number", "The call ends, and notes any time to call back."],
  [
    "question",
    "Ask a question off the path",
    "It is answered from the SOP and the knowledge, and the step carries on.",
  ],
  ["repeat", "Ask to hear it again", "The step speaks again."],
  ["wait", "Ask for a moment", "The agent waits a minute longer."],
] as const;

export function Requests() {
  const flow = useFlow();
  const steps = [
    ["", "Handle it the usual way"] as const,
    ...useStepChoices().map(([id, name]) => [id, `Go to ${name}`] as const),
  ];
  const usual = flow.steps.some((step) => step.kind === "ask")
    ? REQUESTS.map(([name]) => name)
    : ["opt_out", "language"];
  const allowed: string[] = flow.requests ?? usual;
  return (
    <>
      <Section
        title="What a caller can always do"
        action={
          flow.requests && <Button label="Use the usual ones" onClick={() => put(["requests"], undefined)} />
        }
      >
        {REQUESTS.map(([name, label, about]) => (
          <Tick
            key={name}
            label={label}
            about={about}
            disabled={name === "opt_out"}
            checked={name === "opt_out" || allowed.includes(name)}
            onChange={(on) =>
              put(["requests"], on ? [...allowed, name] : allowed.filter((each) => each !== name))
            }
          />
        ))}
      </Section>
      <Section title="Your own handling">
        <Text
          at={["settings", "handover_number"]}
          label="Handover number"
          variables
          about="With its country code. With none, the agent says that nobody is free."
        />
        <Choice at={["on_request", "person"]} label="When they ask for a person" choices={steps} />
        <Choice at={["on_request", "not_now"]} label="When it's a bad time" choices={steps} />
      </Section>
    </>
  );
}

export function GlobalPaths() {
  return (
    <Section title="Global paths" action={<AddPath from={null} />}>
      <p className="cp-quiet">
        These can be taken from any step, ahead of its own paths. On the canvas, each is a tag above the step
        that it leads to.
      </p>
      <PathList from={null} />
    </Section>
  );
}
