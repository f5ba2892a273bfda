/** Changes to paths. Each works on an Immer draft of the flow. */

import { set, unused } from "./json";
import {
  allPaths,
  fallsThrough,
  findPath,
  findStep,
  isLooseEnd,
  LOOSE,
  nextByList,
  pathsAt,
  pathsOf,
} from "./queries";
import type { Flow, Path, PathPlace, Rule, Step, When } from "./types";
import { KINDS, PATH_KEYS } from "./vocabulary";

export const newPathId = (flow: Flow, from: string | null, to: string) =>
  unused(
    `${from ?? "global"}_to_${to === LOOSE ? "next" : to}`,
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
  const loose = pathsOf(flow, from).findIndex(isLooseEnd);
  if (loose >= 0 && (when ?? "always") === "always") set(flow, [...pathsAt(flow, from), loose], undefined);
  const place = { from, index: pathsOf(flow, from).length };
  const kind = when ?? (loose >= 0 ? "always" : likelyWhen(findStep(flow, from)));
  set(flow, [...pathsAt(flow, from), place.index], { id: newPathId(flow, from, to), to, when: "ai" });
  changeWhen(flow, place, kind);
  return place;
}

/** Makes a step that the list would now take elsewhere go on to `wanted`. Nobody sees the list's order. */
export function keepNext(flow: Flow, step: Step | undefined, wanted = LOOSE): void {
  const next = nextByList(flow, step);
  if (step && next && next !== wanted) addPath(flow, step.id, wanted, "always");
}

/** `otherwise` is where the step goes if that leaves it with no always path. */
export function changeWhen(flow: Flow, place: PathPlace, when: When, otherwise?: string): void {
  const path = findPath(flow, place);
  if (!path || path.when === when) return;
  const rivals = pathsOf(flow, place.from).filter((other) => other.when === when);
  for (const key of PATH_KEYS[path.when]) if (!PATH_KEYS[when].includes(key)) set(path, [key], undefined);
  const wasAlways = path.when === "always";
  path.when = when;
  if (wasAlways) keepNext(flow, findStep(flow, place.from), otherwise);
  if (when !== "rule") return;
  path.rules = [likelyRule(findStep(flow, place.from))];
  if (rivals.length) path.order = Math.max(...rivals.map((other) => other.order ?? 0)) + 1;
}

export function redirect(path: Path, to: string): void {
  // A tool name that was made from the old step would mislead the model. Saving makes a new one.
  if (path.tool_name?.replace(`go_to_${path.to}`, "").match(/^(_\d+)?$/)) delete path.tool_name;
  path.to = to;
}

export function deletePath(flow: Flow, place: PathPlace, otherwise?: string): void {
  const wasAlways = findPath(flow, place)?.when === "always";
  set(flow, [...pathsAt(flow, place.from), place.index], undefined);
  if (wasAlways) keepNext(flow, findStep(flow, place.from), otherwise);
}
