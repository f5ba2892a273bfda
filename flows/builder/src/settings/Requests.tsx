/** What can happen on any step. */

import { Button } from "../controls/buttons";
import { Choice, Text, Tick, useStepChoices } from "../controls/inputs";
import { Section } from "../controls/layout";
import { put, useFlow } from "../editor/store";
import { allowedRequests } from "../flow/queries";
import { HANDLED, REQUESTS } from "../flow/vocabulary";
import { Brief } from "../panels/KindForm";
import { AddPath, PathList } from "../panels/PathList";

export function Requests() {
  const flow = useFlow();
  const steps = [
    ["", "Handle it the usual way"] as const,
    ...useStepChoices().map(([id, name]) => [id, `Go to ${name}`] as const),
  ];
  const allowed = allowedRequests(flow);
  const schedules = Object.keys(flow.schedules ?? {}).map(
    (name) => [name, `Only in the hours “${name}”`] as const,
  );
  return (
    <>
      <Section
        title="What a caller can always do"
        action={
          flow.requests && <Button label="Use the usual ones" onClick={() => put(["requests"], undefined)} />
        }
      >
        {Object.entries(REQUESTS).map(([name, [label, about]]) => (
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
      <Section title="Handing over">
        {!allowed.includes("person") && (
          <p className="cp-quiet">
            Tick “Ask for a person” above, so that callers can ask to be handed over.
          </p>
        )}
        <Text
          at={["settings", "handover_number"]}
          label="Handover number"
          variables
          about="With its country code. With none, the agent says that nobody is free."
        />
        <Choice
          at={["settings", "handover_schedule"]}
          label="When people are there"
          choices={[["", "At any time"], ...schedules]}
          about="Add hours under Opening hours. Outside them, the agent says that nobody is free."
        />
        <Brief at={["settings", "handover_brief"]} />
      </Section>
      <Section title="Your own handling">
        {Object.entries(HANDLED).map(([name, [label]]) => (
          <Choice
            key={name}
            at={["on_request", name]}
            label={label}
            choices={steps}
            about={name === "opt_out" && "The number is barred first. No step that listens may follow."}
          />
        ))}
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
