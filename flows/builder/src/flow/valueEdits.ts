/** Renaming a value, wherever the flow reads it. Each works on an Immer draft of the flow. */

import { renamed, unused } from "./json";
import { findStep, nextByList } from "./queries";
import type { Flow, Step, Tool } from "./types";
import { fieldsOf, SENT, WORD } from "./variables";
import { RESERVED_NAMES } from "./vocabulary";

export const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|“[^”]*”|‘[^’]*’`;
const EXPRESSION_WORDS = "today and or not if else in true false True False".split(" ");
// Where braces are no variable of this flow's.
const UNREAD = ["parts", "examples", "pattern", "parameters"];

/** What was typed, as a line and an expression can both read it. */
export const asValueName = (text: string) =>
  text.replace(/[\s-]/g, "_").replace(/[^\p{L}\p{M}\p{N}_]|^[\d_]+/gu, "");

export const freeValueName = (name: string, taken: string[] = []) =>
  unused(name, [...RESERVED_NAMES, ...EXPRESSION_WORDS, ...taken], 128);

/** A name for each place that stores one. */
export const storedNames = (flow: Flow) => [
  ...fieldsOf(flow).map((field) => field.name),
  ...flow.steps.flatMap((step) => [step.save_as, ...Object.keys(step.values ?? {})]),
];

function argumentsOf(flow: Flow, tool: Tool): string[] {
  const sent = flow.steps.map((step) => (step.tool === tool.name ? step.arguments : undefined));
  return [tool.parameters?.properties, tool.fixed, ...sent].flatMap((each) => Object.keys(each ?? {}));
}

/** Also renames the keys under it, as in `old.id`. Answers with how many texts, rules and expressions changed. */
export function renameUses(flow: Flow, old: string, name: string, within: object = flow, inText = false) {
  const literal = old.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const braced = new RegExp(String.raw`(?<=(?<!\\[pP])\{)${literal}(?=(?:\.[^\s{}]+)?\})`, "gu");
  const whole = new RegExp(String.raw`(?<=^\s*)${literal}(?=\.|\s*$)`, "u");
  const bare = new RegExp(String.raw`${QUOTED}|(?<!${WORD}|\.)${literal}(?!${WORD}|\s*\()`, "gu");
  const inBraces = (text: string) => text.replace(braced, () => name);
  const asName = (text: string) => inBraces(inText ? text : text.replace(whole, () => name));
  const inExpression = (text: string) =>
    text.replace(bare, (found) => (found === old && !inText ? name : found));
  let count = 0;

  function walk(owner: object, read: (text: string) => string, isFormat: boolean, place = ""): void {
    for (const [key, value] of Object.entries(owner)) {
      if (isFormat && (UNREAD.includes(key) || (key === "label" && old === "item"))) continue;
      // An address and headers read the tool's own arguments first.
      if (
        place === "tools" &&
        ["url", "headers"].includes(key) &&
        argumentsOf(flow, owner as Tool).includes(old)
      )
        continue;
      if (typeof value === "string") {
        const next = (isFormat && ["field", "choices_from"].includes(key) ? asName : read)(value);
        if (next === value) continue;
        Object.assign(owner, { [key]: next });
        count++;
      } else if (value && typeof value === "object") {
        const holdsOwnKeys = ["values", "arguments", "inputs", "fixed", "headers", "variables"].includes(key);
        const inner = isFormat && key === "values" ? inExpression : read;
        walk(value, inner, isFormat && !holdsOwnKeys, Array.isArray(owner) ? place : key);
      }
    }
  }
  walk(within, inBraces, true);
  return count;
}

/** The steps that a call can reach once it has left this one. */
function stepsAfter(flow: Flow, step: Step): Step[] {
  const ways = (from?: Step) => [...(from?.paths ?? []).map((path) => path.to), nextByList(flow, from)];
  const anywhere = [
    ...(flow.global_paths ?? []).map((path) => path.to),
    ...Object.values(flow.on_request ?? {}),
  ];
  const found = new Set([...ways(step), ...anywhere]);
  for (const id of found) for (const to of ways(findStep(flow, id))) found.add(to);
  return flow.steps.filter(({ id }) => found.has(id));
}

/** After the place that stored `old` has taken its new name. If others still store it, they keep its uses. */
export function followValue(flow: Flow, old: string, name: string, step?: Step): string {
  if (storedNames(flow).includes(old)) {
    if (step?.paths) renameUses(flow, old, name, step.paths);
    return `Another step also sets ${old}, so what reads it elsewhere still reads ${old}.`;
  }
  const { variables } = flow;
  if (variables && Object.hasOwn(variables, old) && !Object.hasOwn(variables, name))
    flow.variables = renamed(variables, old, name);
  // Until the step has stored it, {old} reads what the call was sent under that name.
  const isAlsoSent = step && JSON.stringify(flow).includes(SENT + old);
  const { global_paths, tools } = flow;
  const later = isAlsoSent
    ? { global_paths, tools, steps: [{ paths: step.paths }, ...stepsAfter(flow, step)] }
    : flow;
  return told(renameUses(flow, old, name, later), old, name);
}

export function renameVariable(flow: Flow, old: string, name: string): string {
  flow.variables = renamed(flow.variables ?? {}, old, name);
  const [was = "", now = ""] = [old, name].map((full) => full.replace(SENT, ""));
  const stored = storedNames(flow);
  // It only described an answer, whose own name stays.
  if (stored.includes(old)) return "";
  // Only a text reads what the call was sent by its short name.
  const isShort = was !== old && was !== now && !stored.includes(was);
  const short = isShort ? renameUses(flow, was, stored.includes(now) ? name : now, flow, true) : 0;
  return told(short + renameUses(flow, old, name), was, now);
}

export function renameSchedule(flow: Flow, old: string, name: string): string {
  flow.schedules = renamed(flow.schedules ?? {}, old, name);
  if (flow.settings?.handover_schedule === old) flow.settings.handover_schedule = name;
  return told(renameUses(flow, `_schedule.${old}`, `_schedule.${name}`), old, name);
}

const told = (count: number, old: string, name: string) =>
  count && old !== name
    ? `${old} is renamed to ${name} in ${count} other place${count > 1 ? "s" : ""} too.`
    : "";
