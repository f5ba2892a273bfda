/** A rule can be sound and still not be what was meant. Between the words before and after it, that shows. */

import { Section } from "../controls/layout";
import { openPath, pick, useFlow } from "../editor/store";
import { showValue } from "../flow/json";
import { findStep, inOrder, nextByList, pathWords, stepName, stepWords, titleOf } from "../flow/queries";
import type { Flow, Path, Step } from "../flow/types";

const MOST = 50;
const LETTERS = 120;

const short = (words: string) => (words.length > LETTERS ? `${words.slice(0, LETTERS).trimEnd()}…` : words);

const pairs = (values: object = {}) =>
  Object.entries(values)
    .map(([name, value]) => `${name} = ${showValue(value)}`)
    .join(", ");

const wordsOf = (flow: Flow, step: Step) =>
  step.kind === "set" ? pairs(step.values) : short(stepWords(flow, step));

/** An answer's name can outlive its question, and would make a reversed rule look right. */
function asHeard(step: Step, path: Path) {
  const [words, own] = [pathWords(path), `${step.answer?.name} `];
  return path.when === "rule" && words.startsWith(own) ? `Their answer ${words.slice(own.length)}` : words;
}

function Way({ flow, when, to, onClick }: { flow: Flow; when: string; to: string; onClick: () => void }) {
  const step = findStep(flow, to);
  const words = step && wordsOf(flow, step);
  return (
    <button type="button" onClick={onClick}>
      <strong>
        {short(when)} → {stepName(flow, to)}
      </strong>
      {words && <small>{words}</small>}
    </button>
  );
}

function Fork({ flow, step }: { flow: Flow; step: Step }) {
  const next = nextByList(flow, step);
  const sent = pairs(step.arguments);
  // A tool's refusal is an answer like any other, and is easily forgotten.
  const rest = step.kind === "action" ? "Any other answer, even a refusal such as “full”" : "Otherwise";
  return (
    <div className="cv-fork">
      <p>
        <strong>{titleOf(step)}</strong> {wordsOf(flow, step)}
        {sent && ` with ${sent}`}
      </p>
      {inOrder(step.paths ?? []).map(([path, index]) => (
        <Way
          key={index}
          flow={flow}
          when={path.when === "always" ? rest : asHeard(step, path)}
          to={path.to}
          onClick={() => openPath({ from: step.id, index })}
        />
      ))}
      {next && (step.paths?.length || sent) ? (
        <Way flow={flow} when={rest} to={next} onClick={() => pick(step.id)} />
      ) : null}
    </div>
  );
}

export function ReadThrough() {
  const flow = useFlow();
  const forks = flow.steps.filter(
    (step) => step.values || step.arguments || step.paths?.some((path) => path.when !== "always"),
  );
  if (!forks.length) return null;
  return (
    <Section title="Is this what you meant?">
      {forks.slice(0, MOST).map((step) => (
        <Fork key={step.id} flow={flow} step={step} />
      ))}
      {forks.length > MOST && <p className="cp-quiet">These are the first {MOST}.</p>}
    </Section>
  );
}
