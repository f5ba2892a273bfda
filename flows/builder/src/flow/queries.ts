/** Questions about a flow, and its parts in words. */

import { showValue } from "./json";
import type { At, Flow, Path, PathPlace, Rule, Spoken, Step } from "./types";
import { KINDS, OPS, REQUESTS } from "./vocabulary";

/** Where a path leads until someone chooses. No step can have this id, so Check calls it an error. */
export const LOOSE = "?";

const ENGLISH = ["en"];
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

export const languagesOf = (flow: Flow) => flow.languages ?? ENGLISH;
export const firstStep = (flow: Flow) => flow.start ?? flow.steps[0]?.id;
export const findStep = (flow: Flow, id: string | null | undefined) =>
  flow.steps.find((step) => step.id === id);
export const titleOf = (step: Step) => step.title?.trim() || step.id;
export const stepAt = (flow: Flow, id: string): At => [
  "steps",
  flow.steps.findIndex((step) => step.id === id),
];
export const pathsAt = (flow: Flow, from: string | null): At =>
  from === null ? ["global_paths"] : [...stepAt(flow, from), "paths"];
export const pathsOf = (flow: Flow, from: string | null) =>
  (from === null ? flow.global_paths : findStep(flow, from)?.paths) ?? [];
export const findPath = (flow: Flow, place: PathPlace) => pathsOf(flow, place.from)[place.index];
export const allPaths = (flow: Flow) => [
  ...(flow.global_paths ?? []),
  ...flow.steps.flatMap((step) => step.paths ?? []),
];

export const allowedRequests = (flow: Flow) =>
  flow.requests ??
  (flow.steps.some((step) => step.kind === "ask") ? Object.keys(REQUESTS) : ["opt_out", "language"]);

/** The step on the canvas that is this one, or holds it: a step inside a part is named `who.STEP`. */
export const outermost = (id: string) => id.split(".")[0] ?? id;

export function stepName(flow: Flow, id: string): string {
  if (id === LOOSE) return "Nowhere yet";
  const [outer = "", ...inner] = id.split(".");
  const step = findStep(flow, outer);
  return step ? [titleOf(step), ...inner].join(" › ") : id;
}

export function languageName(code: string): string {
  try {
    return LANGUAGE_NAMES.of(code) ?? code;
  } catch {
    return code;
  }
}

/** Whether the call can leave this step for the next one in the list. */
export const fallsThrough = (step: Step) =>
  Boolean(KINDS[step.kind].movesOn) && !step.paths?.some((path) => path.when === "always");

export const following = (flow: Flow, step: Step) =>
  flow.steps[flow.steps.findIndex(({ id }) => id === step.id) + 1];

/** Where the list alone takes the call from this step. A branch must have an always path instead. */
export const nextByList = (flow: Flow, step: Step | undefined) =>
  step && step.kind !== "branch" && fallsThrough(step) ? (following(flow, step)?.id ?? LOOSE) : undefined;

export const isLooseEnd = (path: Path) => path.when === "always" && path.to === LOOSE;

export function wording(flow: Flow, spoken: Spoken | undefined): string {
  if (!spoken || typeof spoken === "string") return spoken ?? "";
  return spoken[languagesOf(flow)[0] ?? ""] || Object.values(spoken)[0] || "";
}

export function stepWords(flow: Flow, step: Step): string {
  if (step.kind === "action" && step.tool) return `Calls ${step.tool}`;
  if (step.kind === "set") return Object.keys(step.values ?? {}).join(", ");
  if (step.kind === "part") return step.part ? `Runs ${step.part}` : "";
  if (step.kind === "send")
    return `${step.by === "email" ? "E-mails" : "Texts"}: ${wording(flow, step.text)}`;
  const words = step.instructions || wording(flow, step.line) || wording(flow, step.samples);
  if (words) return words;
  if (step.kind === "confirm" && step.reads)
    return `Reads back ${step.reads.map((id) => stepName(flow, id)).join(", ")}`;
  return step.number ? `To ${step.number}` : "";
}

/** To a rule, yes and no are the same as true and false. */
export function ruleValue(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return Array.isArray(value) ? value.map(ruleValue).join(", ") : showValue(value);
}

function ruleWords({ field, op, value }: Rule): string {
  const shown = ruleValue(value);
  return `${field?.replace(/^recipient_data\./, "") ?? "…"} ${OPS[op]?.name} ${OPS[op]?.needsValue ? shown || "…" : ""}`.trim();
}

export function pathWords(path: Path): string {
  switch (path.when) {
    case "ai":
      return path.condition || path.tool_description || "No condition yet";
    case "rule":
      return (
        (path.rules ?? []).map(ruleWords).join(path.match === "any" ? " or " : " and ") || "No rules yet"
      );
    case "event":
      return path.event || "No event yet";
    case "always":
      return "Always";
  }
}

/** Nearly every condition opens with the same two words, which would fill a short label. */
export const pathLabel = (path: Path) =>
  path.label || pathWords(path).replace(/^(the )?(caller|user|customer) /i, "");

/** A step's paths, each with its index, in the order that a call tries them. */
export function inOrder(paths: Path[]): [Path, number][] {
  const stage = (path: Path) => ["rule", "ai", "always", "event"].indexOf(path.when);
  const order = (path: Path) => (path.when === "ai" ? 0 : (path.order ?? 0));
  return paths
    .map((path, index): [Path, number] => [path, index])
    .sort(([a], [b]) => stage(a) - stage(b) || order(a) - order(b));
}
