/** What an edit does beyond what was asked: holding it back where that can be done, and else putting it in words. */

import { allowedRequests, allPaths, LOOSE, titleOf } from "./queries";
import type { Flow, Step } from "./types";
import { KINDS } from "./vocabulary";

const NAMES: Record<string, string> = {
  line: "words",
  samples: "sample reply",
  text: "message",
  extract: "fields",
  save_as: "saved value",
};
const LIST = new Intl.ListFormat("en-GB");

export const counted = (count: number, name: string) => `${count} ${name}${count === 1 ? "" : "s"}`;

/** The usual requests depend on whether a flow has an Ask step, so they would come and go with it. */
export function keepRequests(flow: Flow, before: string[]): string {
  const gained = allowedRequests(flow).length - before.length;
  if (gained < 0) flow.requests = before;
  return gained > 0
    ? "With an Ask step, callers can ask for a person, a repeat or a call back on any step. See Settings › Requests."
    : "";
}

export const looseEnds = (flow: Flow) =>
  [flow.start, ...allPaths(flow).map((path) => path.to), ...Object.values(flow.on_request ?? {})].filter(
    (to) => to === LOOSE,
  ).length;

/** What a step had that its new kind has no place for. */
export function lostWithKind(was: Step, now: Step): string {
  const kept = new Set(
    [...Object.values(now), ...(now.extract ?? []), now.answer?.name].map((value) => JSON.stringify(value)),
  );
  const isKept = (value: unknown): boolean =>
    !value || kept.has(JSON.stringify(value)) || (Array.isArray(value) && value.every(isKept));
  const keys = Object.entries(was).filter(
    ([key, value]) => !(key in now) && !["paths", "skip_if_answered"].includes(key) && !isKept(value),
  );
  const paths = was.paths?.filter(
    (path) => !now.paths?.some(({ id, to }) => id === path.id && to === path.to),
  );
  const lost = [
    ...(paths?.length ? [paths.length > 1 ? counted(paths.length, "path") : "path"] : []),
    ...keys.map(([key]) =>
      key === "answer" && now.save_as ? "answer's type" : (NAMES[key] ?? key.replaceAll("_", " ")),
    ),
  ];
  return lost.length
    ? `As ${KINDS[now.kind].name}, “${titleOf(now)}” has lost its ${LIST.format(lost)}.`
    : "";
}
