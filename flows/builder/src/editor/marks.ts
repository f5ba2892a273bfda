/** What the editor draws over the flow: Check's findings, and the route of the call being tried. */

import { useMemo } from "react";
import { outermost, pathsOf } from "../flow/queries";
import type { Flow } from "../flow/types";
import type { Mark, Marks } from "../graph/elements";
import { type Problem, plainly, useProblems } from "./findings";
import { type Decision, useEditor } from "./store";

export const percent = (confidence: number | null) =>
  confidence === null ? undefined : `${Math.round(confidence * 100)}%`;

function flagged(problems: Problem[]): Mark | undefined {
  const [worst] = problems;
  if (!worst) return undefined;
  const count = problems.filter(({ tone }) => tone === worst.tone).length;
  const name = worst.tone === "bad" ? "error" : "warning";
  const badge = worst.path_index === null ? `${count} ${name}${count > 1 ? "s" : ""}` : "!";
  return { tone: worst.tone, badge, title: problems.map(plainly).join("\n") };
}

function took(flow: Flow, decision: Decision, from: string | null, index: number | undefined): boolean {
  if (from !== null && outermost(decision.from) !== from) return false;
  if (index === undefined) return decision.by === "next" && outermost(decision.to ?? "") !== from;
  const path = pathsOf(flow, from)[index];
  // A path typed into the raw flow has its id only on the server.
  return path?.id ? path.id === decision.path : decision.path !== null && path?.to === decision.to;
}

export function useMarks(flow: Flow): Marks {
  const problems = useProblems();
  const trial = useEditor((now) => now.trial);
  return useMemo(() => {
    const about = (step: string | null, index: number | null | undefined) =>
      flagged(problems.filter((problem) => problem.step === step && problem.path_index === index));
    const decisions = trial?.decisions ?? [];
    const latest = decisions.at(-1);
    return {
      step(id) {
        if (trial && outermost(trial.step) === id)
          return { tone: "live", badge: "Call is here", title: trial.step };
        const own = problems.filter(({ step, path_index }) =>
          step === id ? path_index === null : outermost(step ?? "") === id,
        );
        const wasHere = decisions.some(({ from }) => outermost(from) === id);
        return flagged(own) ?? (wasHere ? { tone: "taken" } : undefined);
      },
      path(from, index) {
        const taken = decisions.findLast((decision) => took(flow, decision, from, index));
        if (!taken) return about(from, index);
        const tone = taken === latest ? "live" : "taken";
        return { tone, weight: 0.3, badge: percent(taken.confidence), title: taken.reason };
      },
    };
  }, [flow, problems, trial]);
}
