/** What the editor draws over the flow: Check's findings, and the route of the call being tried. */

import { useMemo } from "react";
import { LOOSE, outermost, pathsOf } from "../flow/queries";
import type { Flow } from "../flow/types";
import type { Mark, Marks } from "../graph/elements";
import { type Problem, plainly, useLit, useProblems } from "./findings";
import { type Coverage, type Decision, type Hop, useEditor } from "./store";

/** Only what is certain reads as 100%, as on the call's page. */
export const percent = (confidence: number | null) =>
  confidence === null ? undefined : `${confidence >= 1 ? 100 : Math.min(99, Math.round(confidence * 100))}%`;

function flagged(problems: Problem[], hasRoom = false): Mark | undefined {
  const [worst] = problems;
  if (!worst) return undefined;
  const count = problems.filter(({ tone }) => tone === worst.tone).length;
  const name = worst.tone === "bad" ? "error" : "warning";
  const badge = hasRoom ? `${count} ${name}${count > 1 ? "s" : ""}` : "!";
  return { tone: worst.tone, badge, title: problems.map(plainly).join("\n") };
}

function took(flow: Flow, decision: Decision, from: string | null, index: number | undefined): boolean {
  if (from !== null && outermost(decision.from) !== from) return false;
  if (index === undefined) return decision.by === "next" && outermost(decision.to ?? "") !== from;
  const path = pathsOf(flow, from)[index];
  // A path typed into the raw flow has its id only on the server.
  return path?.id ? path.id === decision.path : decision.path !== null && path?.to === decision.to;
}

function routeMarks(route: Hop[]): Marks {
  // A part is one stop, however many of its steps the route takes.
  const stops = route.filter(
    (hop, at) => !hop.step.includes(".") || outermost(route[at + 1]?.step ?? "") !== outermost(hop.step),
  );
  const leaving = stops.slice(0, -1);
  return {
    step(id) {
      const places = stops.flatMap((hop, at) => (outermost(hop.step) === id ? [at + 1] : []));
      const tone = places.includes(stops.length) ? "warn" : "taken";
      return places.length ? { tone, badge: places.join(", ") } : undefined;
    },
    path(from, index) {
      const hop = leaving.find(
        (each) => (each.is_global ? null : each.step) === from && each.path_index === (index ?? null),
      );
      return hop && { tone: "taken", weight: 0.3, title: hop.words };
    },
  };
}

function coverageMarks(flow: Flow, { uncovered_steps: steps, uncovered_paths: paths }: Coverage): Marks {
  const untested: Mark = { tone: "warn", badge: "No test" };
  return {
    step(id) {
      if (steps.includes(id)) return untested;
      const inner = steps.filter((each) => outermost(each) === id);
      return inner.length
        ? { tone: "warn", badge: "Partly tested", title: `No test: ${inner.join(", ")}` }
        : undefined;
    },
    path: (from, index) =>
      paths.includes(pathsOf(flow, from)[index ?? -1]?.id ?? "") ? untested : undefined,
  };
}

export function useMarks(flow: Flow): Marks {
  const problems = useProblems();
  const trial = useEditor((now) => now.trial);
  const coverage = useEditor((now) => (now.showsCoverage ? now.coverage : null));
  const route = useLit()?.route;
  return useMemo(() => {
    if (route) return routeMarks(route);
    if (coverage && !trial) return coverageMarks(flow, coverage);
    const about = (step: string | null, index: number | null | undefined) =>
      flagged(problems.filter((problem) => problem.step === step && problem.path_index === index));
    const decisions = trial?.decisions ?? [];
    const latest = decisions.at(-1);
    return {
      step(id) {
        if (trial && outermost(trial.step) === id)
          return { tone: "live", badge: "Call is here", title: trial.step };
        const own = problems.filter(({ step, path_index }) =>
          step === id
            ? path_index === null || pathsOf(flow, id)[path_index]?.to === LOOSE
            : outermost(step ?? "") === id,
        );
        const wasHere = decisions.some(({ from }) => outermost(from) === id);
        return flagged(own, true) ?? (wasHere ? { tone: "taken" } : undefined);
      },
      path(from, index) {
        const taken = decisions.findLast((decision) => took(flow, decision, from, index));
        if (!taken) return about(from, index);
        const tone = taken === latest ? "live" : "taken";
        return { tone, weight: 0.3, badge: percent(taken.confidence), title: taken.reason };
      },
    };
  }, [flow, problems, trial, route, coverage]);
}
