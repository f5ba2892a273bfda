import { Icon, IconButton } from "../controls/buttons";
import { Select, useStepChoices } from "../controls/inputs";
import { Section } from "../controls/layout";
import { kindItems, Menu } from "../controls/Menu";
import { insert, join, removePath } from "../editor/commands";
import { useProblems } from "../editor/findings";
import { edit, openPath, useFlow } from "../editor/store";
import { addPath } from "../flow/pathEdits";
import {
  fallsThrough,
  following,
  inOrder,
  isLooseEnd,
  pathsOf,
  pathWords,
  stepName,
  titleOf,
} from "../flow/queries";
import type { Step } from "../flow/types";
import { KINDS, WHENS } from "../flow/vocabulary";

export function AddPath({ from }: { from: string | null }) {
  const items = useFlow().steps.map((step) => ({
    label: titleOf(step),
    about: step.id === from ? "Back to this step" : undefined,
    icon: KINDS[step.kind].icon,
    kind: step.kind,
    choose: () => join(from, step.id),
  }));
  return <Menu label="Add path" icon="add" items={items} />;
}

export function PathList({ from }: { from: string | null }) {
  const flow = useFlow();
  const problems = useProblems();
  // A loose end is shown as the choice of where to go.
  return inOrder(pathsOf(flow, from))
    .filter(([path]) => !isLooseEnd(path))
    .map(([path, index]) => {
      const tone = problems.find((problem) => problem.step === from && problem.path_index === index)?.tone;
      return (
        <div key={index} className={`cv-path-row when-${path.when} ${tone ? `tone-is-${tone}` : ""}`}>
          <button type="button" onClick={() => openPath({ from, index })}>
            <Icon name={WHENS[path.when].icon} />
            <span>
              <strong>→ {stepName(flow, path.to)}</strong>
              <small>
                {path.when === "always"
                  ? "When no other path is taken"
                  : `${WHENS[path.when].name}: ${pathWords(path)}`}
              </small>
            </span>
          </button>
          <IconButton
            icon="delete"
            label={`Delete the path to ${stepName(flow, path.to)}`}
            onClick={() => removePath({ from, index })}
          />
        </div>
      );
    });
}

function withNoPath(step: Step): string {
  if (step.uses === "end_call") return "The call ends after this reply.";
  if (step.kind === "transfer" || step.uses === "transfer")
    return "The call is handed over. A Rule path where _result is error catches a transfer that fails.";
  if (step.paths?.some((path) => path.when === "always")) return "";
  return `${step.paths?.length ? "When none fits" : "With no paths"}, the call stays on this step.`;
}

export function StepPaths({ step }: { step: Step }) {
  const flow = useFlow();
  const choices = useStepChoices();
  const isLoose = step.paths?.some(isLooseEnd);
  const next = step.kind === "branch" || isLoose ? undefined : following(flow, step);
  const note = withNoPath(step);
  return (
    <Section title="Where it goes next" action={<AddPath from={step.id} />}>
      <PathList from={step.id} />
      {fallsThrough(step) || isLoose ? (
        <>
          <Select
            label={step.paths?.some((path) => !isLooseEnd(path)) ? "Otherwise go to" : "Then go to"}
            about={next && "This is the next step in the flow's list. Choosing another adds an Always path."}
            value={next?.id ?? ""}
            choices={choices}
            onChange={(to) => edit((draft) => addPath(draft, step.id, to, "always"))}
          />
          {next && (
            <Menu
              label="Insert step"
              icon="add"
              items={kindItems((kind) => insert(kind, { from: step.id }))}
            />
          )}
        </>
      ) : (
        note && <p className="cp-quiet">{note}</p>
      )}
    </Section>
  );
}
