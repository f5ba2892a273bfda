/** Each pause in editing sends the flow to the server, which checks it and, with no errors, saves it. */

import { pathsOf } from "../flow/queries";
import type { Flow } from "../flow/types";
import { placed } from "../graph/layout";
import { forget, heldExamples } from "./erased";
import { post } from "./server";
import { readStash, writeStash } from "./stash";
import { type Finding, type Page, replace, state, update, useEditor } from "./store";

type Answer = {
  status: "saved" | "errors" | "conflict";
  revision: number;
  errors: Finding[];
  warnings: Finding[];
  erased: string[];
  outlines: Page["outlines"];
};

const PAUSE_MS = 500;
const RETRY_MS = 5000;

let timer: ReturnType<typeof setTimeout> | undefined;
let queue: Promise<void> = Promise.resolve();

function later(ms: number): void {
  clearTimeout(timer);
  timer = setTimeout(save, ms);
}

/** One request at a time, since each must carry the revision that the last one made. */
export function save(): Promise<void> {
  clearTimeout(timer);
  queue = queue.then(send);
  return queue;
}

async function send(): Promise<void> {
  const { flow, revision, page, status: before } = state();
  if (!page.canChange) return;
  try {
    const held = heldExamples();
    const { status, errors, warnings, ...answer } = await post<Answer>("save", { flow, revision, held });
    // A merge has moved the revision on meanwhile, and sends the flow again.
    if (state().revision !== revision) return;
    if (status === "saved") update({ saved: flow, revision: answer.revision });
    if (status === "conflict" && before !== "conflict") update({ dialog: "conflict" });
    const isBehind = state().flow !== flow && status !== "conflict";
    update({ status: isBehind ? "saving" : status, errors, warnings, outlines: answer.outlines });
    forget(answer.erased);
  } catch (error) {
    update({ status: "failed", failure: (error as Error).message });
    later(RETRY_MS);
  }
  keep();
}

function keep(): boolean {
  const { page, flow, saved, revision, raw } = state();
  return writeStash(page.key, flow === saved && raw === null ? null : { flow, saved, revision, raw });
}

/** Carries on from a newer revision, with `flow` as an edit of it that can be undone. */
export function rebase(saved: Flow, revision: number, flow: Flow): void {
  update({ saved, revision, status: "saving", dialog: null, path: null });
  replace(flow);
  void save();
}

export function discard(): void {
  replace(state().saved);
  update({ picked: [], path: null, notice: "Back at the last saved draft. Undo brings your edits back." });
}

export function download(): void {
  const { flow } = state();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(flow, null, 2)], { type: "application/json" }));
  link.download = `${flow.name || "flow"}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Other pages link to #step=ID, #step=ID&path=ID, or for a global path, #path=ID. */
function linkedTo(flow: Flow) {
  const link = new URLSearchParams(location.hash.slice(1));
  const from = link.get("step");
  const index = pathsOf(flow, from).findIndex((path) => path.id === link.get("path"));
  return index < 0 ? { picked: from ? [from] : [], path: null } : { picked: [], path: { from, index } };
}

export function begin(page: Page): void {
  const stash = page.canChange ? readStash(page.key) : null;
  const hasEdits = stash && JSON.stringify(stash.flow) !== JSON.stringify(stash.saved);
  // Opening saves nothing. Positions made here go with the first edit.
  const opened = placed(page.flow);
  update({
    page,
    ...(hasEdits ? stash : { flow: opened, saved: opened, revision: page.revision }),
    raw: stash?.raw ?? null,
    past: [],
    future: [],
    ...linkedTo(hasEdits ? stash.flow : opened),
    status: hasEdits ? "saving" : "saved",
    failure: "",
    errors: page.errors,
    warnings: page.warnings,
    outlines: page.outlines,
    panel: location.hash === "#check" ? "check" : null,
    fresh: null,
    language: "",
    dialog: null,
    playing: page.canChange && location.hash === "#playground",
    trial: null,
    notice: [...page.notices, ...(hasEdits ? ["The edits that you hadn't saved are back."] : [])].join(" "),
  });
  if (hasEdits || stash?.raw) void save();
  else if (stash) keep();

  useEditor.subscribe((now, before) => {
    if (now.flow === before.flow && now.raw === before.raw) return;
    if (now.status === "saved") update({ status: "saving" });
    later(PAUSE_MS);
  });
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", (event) => keep() || state().status === "saved" || event.preventDefault());
}
