/** What each kind of step says and does. */

import { Button } from "../controls/buttons";
import { FieldForm, ValueName } from "../controls/Fields";
import {
  Amount,
  Choice,
  type Choices,
  Flag,
  List,
  Select,
  Several,
  Text,
  Tick,
  useStepChoices,
} from "../controls/inputs";
import { Group, Pair } from "../controls/layout";
import { NamedValues } from "../controls/NamedValues";
import { SpokenText, VARIABLES } from "../controls/SpokenText";
import { edit, openPanel, put, useFlow, useValue } from "../editor/store";
import { set } from "../flow/json";
import type { At, Step } from "../flow/types";
import { PartForm } from "./PartForm";
import { SchemaForm } from "./SchemaForm";
import { SetForm } from "./SetForm";

type Props = { step: Step; at: At };

const OUTCOMES = ["completed", "booked", "confirmed", "declined", "not_now", "needs_person", "no_response"];
const FINISH_KEYS: Choices = [...[..."#*0123456789"].map((key) => [key, key] as const), ["", "None"]];

export function KindForm({ step, at, onKind }: Props & { onKind: (kind: string) => void }) {
  const asks = useStepChoices((each) => each.kind === "ask");
  const line = (label: string, about = VARIABLES) => (
    <SpokenText at={[...at, "line"]} label={label} about={about} required={step.kind === "ask"} />
  );
  switch (step.kind) {
    case "reply":
      return <Reply step={step} at={at} />;
    case "line":
      return (
        <>
          {line("What it says", `Leave it empty to only listen. ${VARIABLES}`)}
          <Tick
            label="Hang up after this line"
            about={step.paths?.length ? "Only a line with no paths can." : "That makes it an End step."}
            checked={false}
            disabled={Boolean(step.paths?.length)}
            onChange={() => onKind("end")}
          />
        </>
      );
    case "branch":
      return (
        <p className="cp-quiet">
          A branch says nothing. It tries its rules, then asks the AI, then takes its Always path.
        </p>
      );
    case "ask":
      return (
        <>
          {line("The question")}
          <FieldForm at={[...at, "answer"]} nameLabel="Save the answer as" />
          <Flag
            at={[...at, "required"]}
            label="Required: the call can't go on without it"
            about="When the tries run out the call ends, unless a rule path holds."
          />
          {step.answer?.type !== "yes_no" && (
            <Flag
              at={[...at, "skip_if_answered"]}
              label="Skip it if they have already said"
              about="The answer may come in any earlier turn."
            />
          )}
        </>
      );
    case "confirm":
      return (
        <>
          <Several
            at={[...at, "reads"]}
            label="Answers to read back"
            about="A no goes back to the question that it is about."
            choices={asks}
            none="Add an Ask step first."
          />
          {line("What it says", "Leave it empty, and the read-back is worded for you.")}
        </>
      );
    case "keypad":
      return (
        <>
          {line("What it says")}
          <ValueName at={[...at, "save_as"]} label="Save the digits as" />
          <Pair>
            <Amount at={[...at, "min_digits"]} label="Fewest digits" usual={1} />
            <Amount at={[...at, "max_digits"]} label="Most digits" usual={20} />
            <Choice at={[...at, "finish_key"]} label="Finish key" usual="#" choices={FINISH_KEYS} />
          </Pair>
          <Flag
            at={[...at, "secret"]}
            label="The digits are secret"
            about="As for a PIN: only tools and rules see them, and they are wiped when the call ends."
          />
        </>
      );
    case "action":
      return (
        <>
          <Action step={step} at={at} />
          {line("What it says meanwhile", "Optional, such as: One moment.")}
        </>
      );
    case "set":
      return <SetForm step={step} at={at} />;
    case "part":
      return <PartForm step={step} at={at} />;
    case "send":
      return (
        <>
          <Message step={step} at={at} />
          {line("What it says meanwhile", "Optional, such as: I'm sending that now.")}
        </>
      );
    case "transfer":
      return (
        <>
          {line("What it says first")}
          <TransferNumber at={at} />
          <Text
            at={[...at, "extension"]}
            label="Extension"
            variables
            about="Optional. Keyed once the number answers. A comma waits a second."
          />
          <Brief at={[...at, "brief"]} />
        </>
      );
    case "end":
      return (
        <>
          {line("What it says before hanging up")}
          <Outcome at={at} />
          <Flag
            at={[...at, "do_not_call"]}
            label="Never call this number again"
            about="It joins the do-not-call list before the line is said."
          />
        </>
      );
    default:
      return <SchemaForm step={step} at={at} />;
  }
}

const Outcome = ({ at }: { at: At }) => (
  <Text
    at={[...at, "outcome"]}
    label="Outcome"
    placeholder="completed"
    about="How the call is listed in results. Any word will do."
    suggest={() => OUTCOMES}
  />
);

export const Brief = ({ at }: { at: At }) => (
  <SpokenText
    at={at}
    label="Brief for whoever picks up"
    placeholder="{name} is calling about a payment plan."
    about="Optional. The caller doesn't hear it. They press 1 to take the call, so a mailbox can't."
  />
);

function Message({ step, at }: Props) {
  const isMail = step.by === "email";
  const sendBy = (by: string) =>
    edit((flow) => {
      set(flow, [...at, "by"], by);
      if (by === "email" && step.to === "{call.person}") set(flow, [...at, "to"], "");
      if (by === "sms" && !step.to) set(flow, [...at, "to"], "{call.person}");
    });
  return (
    <>
      <Pair>
        <Select
          label="Send"
          value={step.by ?? "sms"}
          choices={[
            ["sms", "A text message"],
            ["email", "An e-mail"],
          ]}
          onChange={sendBy}
        />
        <Text
          at={[...at, "to"]}
          label="To"
          required
          variables
          placeholder={isMail ? "{email}" : "{call.person}"}
        />
      </Pair>
      {isMail && <SpokenText at={[...at, "subject"]} label="Subject" rows={1} />}
      <SpokenText at={[...at, "text"]} label="The message" rows={3} required about={VARIABLES} />
      <Text
        at={[...at, "from"]}
        label={isMail ? "Replies go to" : "From"}
        variables
        placeholder={isMail ? "Optional" : "The call's own number"}
        about={isMail ? undefined : "One of your Twilio numbers. A chat has none of its own."}
      />
    </>
  );
}

function TransferNumber({ at }: { at: At }) {
  const usual = useValue<string>(["settings", "handover_number"]);
  return (
    <Text
      at={[...at, "number"]}
      label="Number to transfer to"
      variables
      placeholder={usual}
      about="With its country code. Left empty, it is the agent's handover number."
    />
  );
}

function Reply({ step, at }: Props) {
  const tools = (useFlow().tools ?? []).map(({ name }) => [name, name] as const);
  const uses: Choices = [
    ["", "None in particular"],
    ["end_call", "End the call"],
    ["transfer", "Transfer the call"],
    ...tools,
  ];
  return (
    <>
      <Text
        at={[...at, "instructions"]}
        label="Instructions"
        rows={3}
        variables
        placeholder="Find out which day suits them for a short demo."
        about={VARIABLES}
      />
      <SpokenText
        at={[...at, "samples"]}
        label="Sample reply"
        about="Sets the tone. With no AI model, it is said as written."
      />
      <Choice at={[...at, "uses"]} label="Uses a tool" choices={uses} />
      {step.uses === "end_call" && <Outcome at={at} />}
      {step.uses === "transfer" && <TransferNumber at={at} />}
    </>
  );
}

function Action({ step, at }: Props) {
  const tools = useFlow().tools ?? [];
  const tool = tools.find(({ name }) => name === step.tool);
  const parameters = tool?.parameters?.properties ?? {};
  const unsent = Object.keys(parameters).filter((name) => !(name in { ...step.arguments, ...tool?.fixed }));
  const sendAll = () =>
    edit((flow) => {
      for (const name of unsent) set(flow, [...at, "arguments", name], `{${name}}`);
    });
  return (
    <>
      {tools.length > 0 || step.tool ? (
        <Select
          label="Tool"
          value={step.tool ?? ""}
          choices={tools.map(({ name }) => [name, name])}
          onChange={(name) => put([...at, "tool"], name)}
        />
      ) : (
        <Group
          label="Tool"
          about="A tool is a web address of yours that a call can reach. This agent has none yet."
        >
          <Button label="Set up a tool" onClick={() => openPanel("tools")} />
        </Group>
      )}
      <NamedValues
        at={[...at, "arguments"]}
        label="What it sends"
        noun="argument"
        listedAt={[...at, "optional"]}
        isText={(name) => parameters[name]?.type === "string"}
      />
      {unsent.length > 0 && (
        <Button className="cv-add" icon="add" label={`Send ${unsent.join(", ")}`} onClick={sendAll} />
      )}
      {(step.arguments || step.optional) && (
        <Several
          at={[...at, "optional"]}
          label="Can be left out"
          about="When one of these has no value, the tool is called without it. Any other ends the call."
          choices={Object.keys(step.arguments ?? {}).map((name) => [name, name])}
        />
      )}
      <ValueName
        at={[...at, "save_as"]}
        label="Save its answer as"
        optional
        placeholder="order"
        about="Optional. Later steps can then say {order.status}. Rules can always test _result."
      />
      <Pair>
        <List
          at={[...at, "keep"]}
          label="Keep only"
          placeholder="name, slots"
          about="Keys of its answer. Empty keeps all."
        />
        <List
          at={[...at, "private"]}
          label="Private keys"
          placeholder="notes.diagnosis"
          about="Records and the AI get ****."
        />
      </Pair>
    </>
  );
}
