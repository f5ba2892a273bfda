/** A caller's words may be erased while this browser still has them: in the flow, the undo list or the stash. */

import { produce } from "immer";
import type { Flow } from "../flow/types";
import { store } from "./stash";
import { state, update } from "./store";

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

const allPaths = (flow: Flow) => [
  ...(flow.global_paths ?? []),
  ...flow.steps.flatMap((step) => step.paths ?? []),
];

function unquoted(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return "";
  }
}

/** For the server to look through. Raw text needn't be JSON yet, so anything in quotes counts. */
export function heldExamples(): string[] {
  const { flow, saved, past, future, raw, left } = state();
  const raws = [raw, ...left.map(({ stash }) => stash.raw)].join("\n");
  const flows = [
    flow,
    saved,
    ...left.flatMap(({ stash }) => [stash.flow, stash.saved]),
    ...[...past, ...future].map((moment) => moment.flow),
  ];
  const examples = [...new Set(flows.flatMap(allPaths))].flatMap((path) => path.examples ?? []);
  return [...new Set([...examples, ...(raws.match(QUOTED) ?? []).map(unquoted)])];
}

export function forget(erased: string[]): void {
  if (!erased.length) return;
  const strike = (flow: Flow) =>
    produce(flow, (draft) => {
      for (const path of allPaths(draft)) {
        if (!path.examples?.some((text) => erased.includes(text))) continue;
        path.examples = path.examples.filter((text) => !erased.includes(text));
        if (!path.examples.length) delete path.examples;
      }
    });
  const now = state();
  const flow = strike(now.flow);
  const [past, future] = [now.past, now.future].map((moments) =>
    moments.map((moment) => ({ ...moment, flow: strike(moment.flow) })),
  );
  const left = now.left.map(({ place, stash }) => ({
    place,
    stash: {
      ...stash,
      flow: strike(stash.flow),
      saved: strike(stash.saved),
      raw: stash.raw && withoutQuoted(stash.raw, erased),
    },
  }));
  for (const { place, stash } of left) store(place, stash);
  update({
    left,
    flow,
    saved: now.saved === now.flow ? flow : strike(now.saved),
    past,
    future,
    raw: now.raw && withoutQuoted(now.raw, erased),
    notice: "An example was taken out, because its words were erased with the call that they came from.",
  });
}

function withoutQuoted(raw: string, erased: string[]): string {
  const marked = raw.replace(QUOTED, (literal) => (erased.includes(unquoted(literal)) ? "\0" : literal));
  // Each goes with the comma after it, or else the one before.
  return marked.replace(/\0\s*,\s*/g, "").replace(/(,\s*)?\0/g, "");
}
