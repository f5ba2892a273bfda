/** Changes to steps. Each works on an Immer draft of the flow, and keeps what names the step in line. */

import { copy, get, set, unused } from "./json";
import { addPath, keepNext, newPathId, redirect } from "./pathEdits";
import {
  allPaths,
  fallsThrough,
  findPath,
  findStep,
  firstStep,
  following,
  LOOSE,
  nextByList,
  titleOf,
  wording,
} from "./queries";
import type { Flow, Kind, PathPlace, Point, Step } from "./types";
import { QUOTED, storedNames } from "./valueEdits";
import { COMMON_KEYS, KINDS } from "./vocabulary";

/** What was typed, as an id can be written. */
export const asId = (text: string) =>
  text.normalize("NFKD").replace(/[\s-]/g, "_").replace(/\W/g, "").replace(/^\d/, "_$&").slice(0, 48);

export const idFromTitle = (title: string) => asId(title.toLowerCase()).replace(/_+/g, "_").replace(/_$/, "");

export const freeId = (flow: Flow, wanted: string, own?: string) =>
  unused(
    wanted,
    flow.steps.map((step) => step.id).filter((id) => id !== own),
  );

/** Gives a step what its kind can't do without, where there is an obvious choice. */
function complete(flow: Flow, step: Step): void {
  const taken = storedNames(flow);
  if (step.kind === "ask") {
    step.line ??= "";
    step.answer ??= { name: unused("answer", taken) };
    if (step.answer.type !== "yes_no") step.skip_if_answered = true;
  }
  if (step.kind === "set") step.values ??= { [unused("value", taken)]: "" };
  if (step.kind === "send") Object.assign(step, { to: "{call.person}", text: step.text ?? "" });
  if (step.kind === "keypad") step.save_as ??= unused("digits", taken);
  if (step.kind === "action" && flow.tools?.length === 1) step.tool ??= flow.tools[0]?.name;
  const asks = flow.steps.filter((other) => other.kind === "ask").map((other) => other.id);
  if (step.kind === "confirm" && asks.length) step.reads ??= asks;
}

/** Last in the list, where it must not become the way on from a loose end. */
function append(flow: Flow, step: Step): void {
  const last = flow.steps.at(-1);
  flow.steps.push(step);
  keepNext(flow, last);
}

/** With `follows`, it goes after that step in the list, and otherwise no step leads to it yet. */
export function addStep(flow: Flow, kind: Kind, position: Point, follows?: string): Step {
  const { name } = KINDS[kind];
  const step: Step = { id: freeId(flow, idFromTitle(name)), kind, title: name, position };
  complete(flow, step);
  const index = flow.steps.findIndex(({ id }) => id === follows);
  if (index < 0) append(flow, step);
  else flow.steps.splice(index + 1, 0, step);
  return step;
}

/** Puts a new step in the middle of a path, or with no index, of the move to the next step. */
export function insertStep(flow: Flow, kind: Kind, position: Point, place: Partial<PathPlace>): Step {
  const before = flow.steps.findIndex((step) => step.id === place.from);
  const path = findPath(flow, { from: place.from ?? null, index: place.index ?? -1 });
  const onward = path?.to ?? flow.steps[before + 1]?.id;
  const step = addStep(flow, kind, position, path ? undefined : (place.from ?? undefined));
  if (path) redirect(path, step.id);
  const { listens, movesOn } = KINDS[kind];
  const needsPath = movesOn ? path || kind === "branch" : listens;
  if (onward && needsPath) addPath(flow, step.id, onward, "always");
  return step;
}

export function duplicateStep(flow: Flow, original: Step, position: Point): Step {
  const next = fallsThrough(original) ? following(flow, original) : undefined;
  const id = freeId(flow, `${original.id.slice(0, 43)}_copy`);
  const step: Step = { ...copy(original), id, title: `${titleOf(original)} (copy)`, position };
  append(flow, step);
  for (const path of step.paths ?? []) path.id = newPathId(flow, id, path.to);
  if (next && original.kind !== "branch") addPath(flow, id, next.id, "always");
  for (const tool of flow.tools ?? []) if (tool.steps?.includes(original.id)) tool.steps.push(id);
  return step;
}

/** Where what leads to a step will lead without it: on, if it has one way out, and otherwise nowhere. */
export function wayOn(flow: Flow, step: Step): string {
  const ways = new Set([...(step.paths ?? []).map((path) => path.to), nextByList(flow, step)]);
  const [only, another] = [...ways].filter((to) => to && to !== step.id);
  return only && !another ? only : LOOSE;
}

export function deleteStep(flow: Flow, id: string): void {
  const gone = findStep(flow, id);
  if (!gone) return;
  const onward = wayOn(flow, gone);
  const before = flow.steps.find((step) => nextByList(flow, step) === id);
  const wasFirst = firstStep(flow) === id;
  flow.steps = flow.steps.filter((step) => step.id !== id);
  if (wasFirst) set(flow, ["start"], flow.steps.length > 1 ? onward : undefined);
  for (const path of allPaths(flow)) if (path.to === id) redirect(path, onward);
  keepNext(flow, before, onward);
  for (const [request, to] of Object.entries(flow.on_request ?? {})) {
    if (to === id) set(flow, ["on_request", request], onward);
  }
  releasePart(flow, gone.part);
  for (const step of flow.steps) drop(step, "reads", (read) => read === id);
  // A tool with no limit runs anywhere, so its last limit stays for Check to raise.
  for (const tool of flow.tools ?? [])
    if (tool.steps?.length !== 1) drop(tool, "steps", (limit) => limit === id);
}

function drop<T>(owner: object, key: string, unwanted: (item: T) => boolean): void {
  const items = (get(owner, [key]) ?? []) as T[];
  const kept = items.filter((item) => !unwanted(item));
  if (kept.length < items.length) set(owner, [key], kept.length ? kept : undefined);
}

export function renameStep(flow: Flow, old: string, id: string): void {
  // A step inside a part is named after the step that runs it.
  const swap = (name: string) =>
    name === old || name.startsWith(`${old}.`) ? id + name.slice(old.length) : name;
  const swapAny = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(swapAny)
      : typeof value === "string"
        ? value.replace(/[^\s,]+/g, swap)
        : value;
  const swapQuoted = (quoted: string) => quoted[0] + swap(quoted.slice(1, -1)) + quoted.at(-1);
  for (const step of flow.steps) {
    step.id = swap(step.id);
    if (step.reads?.includes(old)) step.reads = step.reads.map(swap);
    for (const [name, written] of Object.entries(step.values ?? {})) {
      if (typeof written === "string" && written.includes("_global_from"))
        set(step, ["values", name], written.replace(new RegExp(QUOTED, "g"), swapQuoted));
    }
  }
  for (const rule of allPaths(flow).flatMap((path) => path.rules ?? []))
    if (rule.field === "_global_from" && rule.value !== undefined) rule.value = swapAny(rule.value);
  for (const path of allPaths(flow)) if (path.to === old) redirect(path, id);
  for (const tool of flow.tools ?? []) if (tool.steps?.includes(old)) tool.steps = tool.steps.map(swap);
  for (const [request, to] of Object.entries(flow.on_request ?? {}))
    set(flow, ["on_request", request], swap(to));
  if (flow.start === old) flow.start = id;
}

/** `chosen` is one of the flow's parts, or an agent that becomes one. */
export function choosePart(flow: Flow, id: string, chosen: string | { agent: string }): void {
  const step = findStep(flow, id);
  if (!step) return;
  const was = step.part;
  step.part = typeof chosen === "string" ? chosen : unused(chosen.agent, Object.keys(flow.parts ?? {}), 128);
  if (typeof chosen !== "string") set(flow, ["parts", step.part], chosen);
  releasePart(flow, was);
}

/** A part that no step runs would still have to be published. One written in place is someone's work, and stays. */
function releasePart(flow: Flow, name: string | undefined): void {
  const isRun = flow.steps.some((step) => step.part === name);
  if (name && !isRun && flow.parts?.[name]?.agent) set(flow, ["parts", name], undefined);
}

export function changeKind(flow: Flow, step: Step, kind: Kind): void {
  const [was, part, next] = [step.kind, step.part, nextByList(flow, step)];
  const words = step.line ?? step.samples;
  const field = step.answer ?? step.extract?.[0] ?? (was === "keypad" ? { name: step.save_as } : undefined);
  const carried: Partial<Step> = { line: words, samples: words, answer: field };
  if (kind === "keypad") carried.save_as = field?.name;
  if (was === "ask" && field) carried.extract = [field];
  if (was === "ask" || was === "keypad") carried.instructions = `Ask: ${wording(flow, words)}`;
  if (was === "end") carried.uses = "end_call";
  if (was === "transfer") carried.uses = "transfer";
  if (was === "action") carried.uses = step.tool;
  if (flow.tools?.some((tool) => tool.name === step.uses)) carried.tool = step.uses;

  if (step.title === KINDS[was].name) step.title = KINDS[kind].name;
  step.kind = kind;
  const keys = Object.keys(KINDS[kind].keys);
  for (const key of Object.keys(step))
    if (![...COMMON_KEYS, ...keys].includes(key)) set(step, [key], undefined);
  for (const key of keys)
    if (get(carried, [key])) set(step, [key], get(step, [key]) ?? copy(get(carried, [key])));
  if (kind === "end") delete step.paths;
  if (kind === "branch") drop(step, "paths", (path: { when: string }) => path.when === "event");
  if (kind === "end") delete step.decision_model;
  if (was === "ask") for (const other of flow.steps) drop(other, "reads", (read) => read === step.id);
  complete(flow, step);
  releasePart(flow, part);
  keepNext(flow, step, next);
  const needsPath = kind === "branch" || (KINDS[kind].listens && !KINDS[kind].movesOn);
  if (next && next !== LOOSE && needsPath) addPath(flow, step.id, next, "always");
}
