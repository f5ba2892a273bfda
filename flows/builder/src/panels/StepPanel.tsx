import { useEffect } from "react";
import { Box, Name, Select } from "../controls/inputs";
import { Pair, Section } from "../controls/layout";
import { Menu } from "../controls/Menu";
import { askToDelete, duplicate, rename, retitle, switchKind } from "../editor/commands";
import { useProblems } from "../editor/findings";
import { put, state, type, useFlow } from "../editor/store";
import { firstStep, outermost } from "../flow/queries";
import { asId, freeId } from "../flow/stepEdits";
import type { At, Kind, Step } from "../flow/types";
import { ALL_KINDS, KINDS } from "../flow/vocabulary";
import { FineTuning } from "./FineTuning";
import { KindForm } from "./KindForm";
import { Panel } from "./Panel";
import { StepPaths } from "./PathList";
import { Retries } from "./Retries";
import { rowOf } from "./SetForm";

export function StepPanel({ step, at }: { step: Step; at: At }) {
  const flow = useFlow();
  const isFirst = firstStep(flow) === step.id;
  const kind = KINDS[step.kind];
  const titleAt = [...at, "title"];

  useEffect(() => {
    const title = document.querySelector<HTMLInputElement>(".cv-panel-body input");
    if (!state().fresh) return;
    title?.focus();
    title?.select();
  }, []);

  const onKind = (next: string) => switchKind(step.id, next as Kind);

  const items = [
    {
      label: isFirst ? "Already the first step" : "Make first step",
      icon: "flag",
      disabled: isFirst,
      choose: () => put(["start"], step.id),
    },
    { label: "Duplicate", icon: "content_copy", choose: () => duplicate(step.id) },
    { label: "Delete step", icon: "delete", choose: askToDelete },
  ];
  return (
    <Panel
      title={kind.name}
      icon={kind.icon}
      className={`kind-${step.kind}`}
      beside={isFirst && <span className="cp-tag cp-good">First step</span>}
      menu={<Menu label="Step menu" icon="more_horiz" iconOnly items={items} />}
      problems={useProblems().filter(
        (problem) =>
          outermost(problem.step ?? "") === step.id && (problem.step !== step.id || !rowOf(problem)),
      )}
      isElsewhere={(problem) => problem.path_index !== null || problem.step !== step.id}
    >
      <Section title="What this step does">
        <Box
          label={step.kind === "branch" ? "What it decides" : "Title"}
          about={step.kind === "branch" && "The AI reads this when it chooses a path."}
          placeholder={step.id}
          value={step.title ?? ""}
          onChange={(title) => {
            type(titleAt, title || undefined);
            retitle(step.id, title, titleAt.join("/"));
          }}
        />
        <Pair>
          <Name
            label="Step ID"
            value={step.id}
            tidy={asId}
            free={(id) => freeId(flow, id, step.id)}
            onRename={(id) => rename(step.id, id)}
          />
          <Select
            label="Kind"
            value={step.kind}
            choices={ALL_KINDS.map((each) => [each, KINDS[each].name])}
            onChange={onKind}
          />
        </Pair>
        <KindForm step={step} at={at} onKind={onKind} />
      </Section>
      {step.kind !== "end" && <StepPaths step={step} />}
      {step.kind === "ask" && <Retries step={step} at={at} />}
      <FineTuning step={step} at={at} />
    </Panel>
  );
}
