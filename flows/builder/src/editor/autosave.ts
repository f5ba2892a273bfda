/** Each pause in editing sends the flow to the server, which checks it and, with no errors, saves it. */

import { pathsOf } from "../flow/queries";
import type { Flow } from "../flow/types";
import { placed } from "../graph/layout";
import { forget, heldExamples } from "./erased";
import { post } from "./server";
import { type Edits, type Left, leftBehind, moveOn, store, writeStash } from "./stash";
import { type Finding, type Moment, type Page, replace, state, update, useEditor } from "./store";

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

function keep(isOpen = true): boolean {
  const { page, flow, saved, revision, raw } = state();
  const stash = { flow, saved, revision, raw, isOpen, replaced: page.replaced, at: Date.now() };
  return writeStash(page.key, flow === saved && raw === null ? null : stash);
}

export function lookForLeft(): void {
  const { key, canChange } = state().page;
  update({ left: canChange ? leftBehind(key) : [] });
}

/** Makes another tab's edits this one's. They are kept under its name before they go from the other's. */
function take({ place, stash: { flow, saved, revision, raw } }: Left): void {
  const isEdited = JSON.stringify(flow) !== JSON.stringify(saved);
  const edits: Partial<Edits> = isEdited ? { flow, saved, revision, raw } : { raw };
  update({ ...edits, past: [], future: [], status: "saving" });
  if (keep()) store(place, null);
  void save();
}

export async function bringBack(place: string): Promise<void> {
  await save();
  const left = leftBehind(state().page.key).find((each) => each.place === place);
  if (left && keep(false)) {
    moveOn();
    update({ picked: [], path: null });
    take(left);
  }
  lookForLeft();
}

/** Carries on from a newer revision. `past` is this tab's undo list, with the other's edits in each entry. */
export function rebase(saved: Flow, revision: number, flow: Flow, past: Moment[]): void {
  update({
    saved,
    revision,
    flow,
    past,
    future: [],
    status: "saving",
    dialog: null,
    path: null,
    fresh: null,
  });
  void save();
}

export function discard(): void {
  replace(state().saved);
  update({ picked: [], path: null, notice: "Back at the last saved draft. Undo brings your edits back." });
}

export function download(flow = state().flow): void {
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
  // Edits from before a restore would undo it, so those wait to be asked for.
  const mine = (page.canChange ? leftBehind(page.key) : []).find(
    ({ stash }) => !stash.isOpen && (stash.replaced ?? 0) >= page.replaced,
  );
  // Opening saves nothing. Positions made here go with the first edit.
  const opened = placed(page.flow);
  update({
    page,
    flow: opened,
    saved: opened,
    revision: page.revision,
    raw: null,
    past: [],
    future: [],
    ...linkedTo(mine?.stash.flow ?? opened),
    status: "saved",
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
    lit: null,
    showsCoverage: false,
    coverage: null,
    played: null,
    notice: [...page.notices, ...(mine ? ["The edits that you hadn't saved are back."] : [])].join(" "),
  });
  if (mine) take(mine);
  lookForLeft();

  useEditor.subscribe((now, before) => {
    if (now.flow === before.flow && now.raw === before.raw) return;
    if (now.status === "saved") update({ status: "saving" });
    later(PAUSE_MS);
  });
  addEventListener("pagehide", () => keep(false));
  addEventListener("pageshow", ({ persisted }) => persisted && keep());
  addEventListener(
    "beforeunload",
    (event) => keep(false) || state().status === "saved" || event.preventDefault(),
  );
}
