/** Changes to paths. Each works on an Immer draft of the flow. */

import { set, unused } from "./json";
import { allPaths, fallsThrough, findPath, findStep, pathsAt, pathsOf } from "./queries";
import type { Flow, Path, PathPlace, Rule, Step, When } from "./types";
import { KINDS, PATH_KEYS } from "./vocabulary";

export const newPathId = (flow: Flow, from: string | null, to: string) =>
  unused(
    `${from ?? "global"}_to_${to}`,
    allPaths(flow).map((path) => path.id),
    120,
  );

function likelyRule(step: Step | undefined): Rule {
  if (step?.kind === "action" || step?.kind === "transfer" || step?.kind === "send")
    return { field: "_result", op: "eq", value: "error" };
  if (step?.kind === "part") return { field: "_result", op: "eq" };
  const field = step?.answer?.name ?? step?.save_as ?? Object.keys(step?.values ?? {}).at(-1);
  return field ? { field, op: "eq" } : { op: "eq" };
}

function likelyWhen(step: Step | undefined): When {
  if (!step || step.kind === "branch" || (KINDS[step.kind].listens && !KINDS[step.kind].movesOn)) return "ai";
  return fallsThrough(step) ? "always" : "rule";
}

export function addPath(flow: Flow, from: string | null, to: string, when?: When): PathPlace {
  const place = { from, index: pathsOf(flow, from).length };
  const kind = when ?? likelyWhen(findStep(flow, from));
  set(flow, [...pathsAt(flow, from), place.index], { id: newPathId(flow, from, to), to, when: "ai" });
  changeWhen(flow, place, kind);
  return place;
}

export function changeWhen(flow: Flow, place: PathPlace, when: When): void {
  const path = findPath(flow, place);
  if (!path || path.when === when) return;
  const rivals = pathsOf(flow, place.from).filter((other) => other.when === when);
  for (const key of PATH_KEYS[path.when]) if (!PATH_KEYS[when].includes(key)) set(path, [key], undefined);
  path.when = when;
  if (when !== "rule") return;
  path.rules = [likelyRule(findStep(flow, place.from))];
  if (rivals.length) path.order = Math.max(...rivals.map((other) => other.order ?? 0)) + 1;
}

export function redirect(path: Path, to: string): void {
  // A tool name that was made from the old step would mislead the model. Saving makes a new one.
  if (path.tool_name?.replace(`go_to_${path.to}`, "").match(/^(_\d+)?$/)) delete path.tool_name;
  path.to = to;
}

export const deletePath = (flow: Flow, place: PathPlace) =>
  set(flow, [...pathsAt(flow, place.from), place.index], undefined);
