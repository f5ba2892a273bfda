import { useEffect } from "react";
import { Button } from "../controls/buttons";
import { Fields } from "../controls/Fields";
import { Amount, Flag, List, Select, Text, useStepChoices } from "../controls/inputs";
import { Folded, Labelled, Pair, Section } from "../controls/layout";
import { kindItems, Menu } from "../controls/Menu";
import { SpokenText } from "../controls/SpokenText";
import { insert, removePath, takeWhen } from "../editor/commands";
import { useProblems } from "../editor/findings";
import { edit, openPanel, pick, useFlow, useValue } from "../editor/store";
import { redirect } from "../flow/pathEdits";
import {
  allPaths,
  findPath,
  findStep,
  inOrder,
  pathLabel,
  pathsAt,
  pathsOf,
  stepName,
  wording,
} from "../flow/queries";
import type { At, Flow, Path, PathPlace, When } from "../flow/types";
import { PATH_KEYS, WHENS } from "../flow/vocabulary";
import { Panel } from "./Panel";
import { Rules } from "./Rules";

const PLACES = ["first", "second", "third", "fourth", "fifth"];

function standing(flow: Flow, place: PathPlace, path: Path): string {
  if (path.when === "always") return "checked last";
  if (path.when !== "rule") return "";
  const rank = inOrder(pathsOf(flow, place.from)).findIndex(([, index]) => index === place.index);
  return `checked ${PLACES[rank] ?? `as number ${rank + 1}`}`;
}

export function PathPanel({ place, path }: { place: PathPlace; path: Path }) {
  const flow = useFlow();
  const { from } = place;
  const at = [...pathsAt(flow, from), place.index];
  const barred = from === null ? "always" : findStep(flow, from)?.kind === "branch" ? "event" : "";
  const whens = (Object.keys(WHENS) as When[]).filter((when) => when !== barred || when === path.when);

  useEffect(() => {
    const condition = document.querySelector<HTMLTextAreaElement>("#path-when textarea");
    if (condition && !condition.value) condition.focus();
    else if (document.activeElement === document.body)
      document.querySelector<HTMLElement>(".cv-panel h2")?.focus();
  }, []);

  const lead = (to: string) =>
    edit((draft) => {
      const own = findPath(draft, place);
      if (own) redirect(own, to);
    });
  return (
    <Panel
      title={[from === null && "Global", WHENS[path.when].name, standing(flow, place, path)]
        .filter(Boolean)
        .join(" · ")}
      icon={WHENS[path.when].icon}
      className={`when-${path.when}`}
      problems={useProblems().filter(
        (problem) => problem.step === from && problem.path_index === place.index,
      )}
    >
      <Section title="Where it leads">
        <Pair>
          <Labelled label="From">
            {() => (
              <button
                type="button"
                className="cv-input cv-from"
                onClick={() => (from === null ? openPanel("global") : pick(from))}
              >
                {from === null ? "Any step" : stepName(flow, from)}
              </button>
            )}
          </Labelled>
          <Select label="To" value={path.to} choices={useStepChoices()} onChange={lead} />
        </Pair>
        <Text
          at={[...at, "label"]}
          label="Label on the arrow"
          maxLength={60}
          placeholder={pathLabel({ ...path, label: "" })}
        />
      </Section>
      <Section title="When to take it">
        <div className="cv-segments">
          {whens.map((when) => (
            <button
              key={when}
              type="button"
              aria-pressed={when === path.when}
              onClick={() => takeWhen(place, when)}
            >
              {WHENS[when].name}
            </button>
          ))}
        </div>
        <div id="path-when">
          <Taking path={path} at={at} />
          {from === null && PATH_KEYS[path.when].includes("urgent") && (
            <Flag
              at={[...at, "urgent"]}
              label="Urgent"
              about="It comes before everything else, even the caller's requests."
            />
          )}
          {path.when !== "ai" && (
            <Amount
              at={[...at, "order"]}
              label="Order"
              usual={0}
              about={`Among this step's ${WHENS[path.when].name} paths, the lowest comes first.`}
            />
          )}
        </div>
      </Section>
      {PATH_KEYS[path.when].includes("check") && (
        <Folded
          title="Asking first"
          summary={wording(flow, path.check) || "Only in doubt, before what can't be undone"}
        >
          <SpokenText
            at={[...at, "check"]}
            label="Question to check with"
            placeholder="Just to check, you'd like to cancel the order?"
            about="A yes-or-no question, asked whenever the agent is in doubt about this path. Left empty, one is worded for you, and asked only before what can't be undone."
          />
        </Folded>
      )}
      {path.when === "ai" && <Naming path={path} at={at} />}
      <div className="cv-section cv-ends">
        <Menu label="Insert step" icon="add" items={kindItems((kind) => insert(kind, place))} />
        <Button icon="delete" className="cp-danger" label="Delete path" onClick={() => removePath(place)} />
      </div>
    </Panel>
  );
}

function Taking({ path, at }: { path: Path; at: At }) {
  const flow = useFlow();
  const floor = useValue(["settings", "min_confidence"]) ?? 0;
  switch (path.when) {
    case "ai":
      return (
        <>
          <Text
            at={[...at, "condition"]}
            label="Condition"
            rows={2}
            variables
            placeholder="The caller has agreed a day for the demo."
            about={
              path.tool_description
                ? "The AI reads the tool description below in its place."
                : "Write it as something that the caller has said or done."
            }
          />
          <List
            at={[...at, "examples"]}
            label="Examples"
            rows={2}
            about="Optional. Things that callers say to take this path, one on each line."
          />
          <Amount
            at={[...at, "min_confidence"]}
            label="Lowest confidence"
            usual={floor}
            about="From 0 to 1. When the AI is less sure than this, the path isn't taken."
          />
        </>
      );
    case "rule":
      return <Rules path={path} at={at} />;
    case "always":
      return (
        <p className="cp-quiet">
          The fallback: it is taken when no rule holds and the AI chooses no other path.
        </p>
      );
    case "event":
      return (
        <Text
          at={[...at, "event"]}
          label="Event name"
          placeholder="payment_received"
          suggest={() => new Set(allPaths(flow).flatMap((other) => (other !== path && other.event) || []))}
          about="Your own system sends this into the live call. Nothing that the caller says takes this path. You can send one from the playground."
        />
      );
  }
}

function Naming({ path, at }: { path: Path; at: At }) {
  const names = (path.collect ?? []).map((field) => field.name ?? "…");
  return (
    <Folded
      title="Collecting and naming"
      summary={names.length ? `Collects ${names.join(", ")}` : "Collects nothing"}
    >
      <Fields
        at={[...at, "collect"]}
        label="Collect while taking it"
        about="The path waits until the caller has given every one. Later steps can say {name}."
      />
      <Text
        at={[...at, "tool_name"]}
        label="Tool name"
        maxLength={64}
        placeholder="Made for you"
        about="What this choice is called when it is offered to the AI."
      />
      <Text
        at={[...at, "tool_description"]}
        label="Tool description"
        rows={2}
        variables
        about="Optional. The AI reads it in place of the condition."
      />
    </Folded>
  );
}
