/** The names that a text or a rule can use, for suggestions. */

import { commaList } from "./json";
import { allPaths, languagesOf, titleOf } from "./queries";
import type { Field, Flow, Outline, Step } from "./types";
import { VALUE_TYPES } from "./vocabulary";

export const SENT = "recipient_data.";
export const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
export const WORD = "[\\p{L}\\p{M}\\p{N}_]";
const VARIABLE = new RegExp(`(?<!\\\\[pP])\\{((?!\\d)${WORD}+(?:[.-]${WORD}+)*)\\}`, "gu");

const KEPT: [string, string][] = [
  ["_message", "The caller's latest words"],
  ["_result", "The last action's result or part's outcome, or error"],
  ["_status", "The last tool's HTTP status, such as 409"],
  ["_error", "What the last tool answered when it failed"],
  ["_choices", "The choices on offer, on an Ask step"],
  ["_global_from", "The step that a global path last left"],
  ["_step_turns", "Turns on this step"],
  ["_total_turns", "Turns in the call"],
  ["_silence_repeats", "Repeats after silence on this step"],
  ["_last_event", "The latest event's name"],
  ["detected_language", "The language that the call is in"],
  [`${SENT}current_date`, "Today"],
  [`${SENT}current_time`, "The time now"],
  [`${SENT}current_hour`, "The hour, from 0 to 23"],
  [`${SENT}current_minute`, "The minute"],
  [`${SENT}current_weekday`, "monday, tuesday…"],
  ["call.person", "The number of whoever the agent talks to"],
  ["call.own_number", "Your own number on this call"],
  ["call.from", "The number calling"],
  ["call.to", "The number called"],
  ["call.direction", "Which way the call goes"],
  ["call.attempt", "Which try this is, in a campaign"],
  ["call.id", "The call's id"],
];

export const namesIn = (value: unknown) => [
  ...new Set([...JSON.stringify(value ?? "").matchAll(VARIABLE)].map((found) => found[1] ?? "")),
];

export const fieldsOf = (flow: Flow): Field[] => [
  ...allPaths(flow).flatMap((path) => path.collect ?? []),
  ...flow.steps.flatMap((step) => [...(step.extract ?? []), ...(step.answer ? [step.answer] : [])]),
];

type Beyond = { workspace: string[]; outlines: Record<string, Outline> };
const NOTHING: Beyond = { workspace: [], outlines: {} };

/** Full names, each with where it comes from: the flow's own first. */
export function knownValues(flow: Flow, { workspace, outlines } = NOTHING): Map<string, string> {
  const own = new Map<string, string>();
  for (const name of Object.keys(flow.variables ?? {})) own.set(name, "In Settings › Variables");
  for (const field of fieldsOf(flow)) if (field.name) own.set(field.name, field.meaning || "From the caller");
  for (const step of flow.steps) {
    const keys = step.keep ?? outlines[step.part ?? ""]?.values ?? [];
    const saved = step.save_as ? [step.save_as, ...keys.map((key) => `${step.save_as}.${key}`)] : [];
    for (const name of [...saved, ...Object.keys(step.values ?? {})])
      own.set(name, `From “${titleOf(step)}”`);
  }
  const kept = new Map(KEPT);
  for (const name of Object.keys(flow.schedules ?? {})) {
    own.set(`_schedule.${name}.open`, "Yes or no, by the live clock");
    own.set(`_schedule.${name}.next_open`, "The day and time that it next opens");
  }
  for (const name of workspace) own.set(`workspace.${name}`, "A workspace value");
  // A tool's address can name its own arguments, which aren't call data.
  for (const name of namesIn({ ...flow, tools: null, parts: null })) {
    // A label's {item.day} is a key of each choice.
    if (/^(_|workspace\.|today$)/.test(name) || (/^item\b/.test(name) && !own.has("item"))) continue;
    const full = name.startsWith(SENT) ? name : SENT + name;
    if (own.has(name.split(".")[0] ?? "")) own.set(name, own.get(name) ?? "Part of a tool's answer");
    else if (![name, full].some((each) => own.has(each) || kept.has(each)))
      own.set(full, "Sent with the call");
  }
  return new Map([...own, ...kept]);
}

/** Names that the flow's words use, which nothing in it sets or describes. */
export const undeclared = (flow: Flow) =>
  [...knownValues(flow)].filter(([, from]) => from === "Sent with the call").map(([name]) => name);

/** `step` is the one whose rule reads the value. */
export function likelyValues(flow: Flow, name = "", step?: Step, { outlines } = NOTHING): string[] {
  if (name === "_result") return outlines[step?.part ?? ""]?.outcomes ?? ["ok", "error"];
  if (name === "_status") return ["200", "404", "409", "500"];
  if (name === "_global_from") return flow.steps.map(({ id }) => id);
  if (/^_schedule\..*\.open$/.test(name)) return ["yes", "no"];
  if (name === "detected_language") return languagesOf(flow);
  if (name === "_last_event") return allPaths(flow).flatMap((path) => path.event ?? []);
  if (name === `${SENT}current_weekday`) return WEEKDAYS;
  const field = fieldsOf(flow).find((each) => each.name === name);
  if (VALUE_TYPES[(field ?? flow.variables?.[name])?.type ?? ""]?.json === "boolean") return ["yes", "no"];
  return typeof field?.choices === "string" ? commaList(field.choices) : (field?.choices ?? []);
}
