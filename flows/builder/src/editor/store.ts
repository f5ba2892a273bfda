/** The editor's state. The flow is the one truth: panels and the graph only show it, and `edit` alone changes it. */

import { produce } from "immer";
import { create } from "zustand";
import { get, set } from "../flow/json";
import type { At, Flow, Outline, PathPlace } from "../flow/types";
import type { Left } from "./stash";

/** A step, and how the call leaves it for the next hop's. */
export type Hop = { step: string; path_index: number | null; is_global: boolean; words: string };
export type Finding = {
  step: string | null;
  message: string;
  path_index: number | null;
  route?: Hop[] | null;
};
export type Decision = {
  from: string;
  to: string | null;
  path: string | null;
  by: string;
  reason: string;
  confidence: number | null;
};

/** What the tests that pass on one revision of the draft reach. */
export type Coverage = Record<"revision" | "not_run" | "running" | "paths" | "covered", number> &
  Record<"uncovered_steps" | "uncovered_paths", string[]>;

/** What the server puts in the page. */
export type Page = {
  key: string;
  flow: Flow;
  revision: number;
  errors: Finding[];
  warnings: Finding[];
  outlines: Record<string, Outline>;
  slug: string;
  /** Rises each time that this user restores or imports over the draft. */
  replaced: number;
  canChange: boolean;
  csrf: string;
  published: number | null;
  notices: string[];
  imported: string[];
  /** For those who may see the agent's tests. `run` and `callers` are for those who may use them. */
  coverage?: { url: string; run?: string; callers?: string } | null;
  links: { label: string; icon: string; url: string }[];
  urls: Record<
    | "agents"
    | "save"
    | "merge"
    | "read"
    | "testTool"
    | "playground"
    | "publish"
    | "versions"
    | "import"
    | "schema",
    string
  >;
  install: Record<"knowledge" | "credentials" | "providers" | "speech" | "values", string[]> & {
    agents: { slug: string; name: string }[];
    sop: Record<string, string>;
    phrases: Record<string, Record<string, string>>;
  };
};

type Selection = { picked: string[]; path: PathPlace | null };
export type Moment = Selection & { flow: Flow };

export type State = Moment & {
  page: Page;
  past: Moment[];
  future: Moment[];
  /** The flow as it was at `revision`. */
  saved: Flow;
  revision: number;
  status: "saved" | "saving" | "errors" | "failed" | "conflict";
  failure: string;
  errors: Finding[];
  warnings: Finding[];
  outlines: Record<string, Outline>;
  /** "check", or a section of the settings. It covers the selection's panel. */
  panel: string | null;
  /** A step just added, whose id still follows its title. */
  fresh: string | null;
  /** Text in the raw editor that hasn't been applied. */
  raw: string | null;
  left: Left[];
  language: string;
  dialog: "delete" | "conflict" | "keys" | null;
  playing: boolean;
  showsCoverage: boolean;
  coverage: Coverage | null;
  /** The finding whose route is drawn, for as long as Check still finds it. */
  lit: Finding | null;
  /** The route that the playground was last asked to play. `nth` makes it start again. */
  played: { route: Hop[]; nth: number } | null;
  trial: { step: string; decisions: Decision[] } | null;
  notice: string;
  /** The flow as the edit that the notice tells of left it. */
  noticed?: Flow;
};

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 1500;

export const useEditor = create<State>(() => ({}) as State);
export const { getState: state, setState: update } = useEditor;
export const useFlow = () => useEditor((now) => now.flow);
export const useValue = <T>(at: At) => useEditor((now) => get(now.flow, at)) as T | undefined;

const moment = ({ flow, picked, path }: Moment): Moment => ({ flow, picked, path });
let lastEdit = { run: "", at: 0 };

/** Edits that name the same `run` in quick succession, such as typing in one box, undo together. */
export function replace(flow: Flow, run = ""): void {
  const now = state();
  if (flow === now.flow || !now.page.canChange) return;
  const continues = run && run === lastEdit.run && Date.now() - lastEdit.at < TYPING_PAUSE_MS;
  lastEdit = { run, at: Date.now() };
  update({ flow, past: continues ? now.past : [...now.past.slice(-MOST_UNDOS), moment(now)], future: [] });
}

export function edit(change: (flow: Flow) => unknown, run = ""): void {
  replace(
    produce(state().flow, (draft) => void change(draft)),
    run,
  );
}

/** An edit that does more than meets the eye. It answers with a notice of that, which comes with Undo. */
export function editAndTell(change: (flow: Flow) => string): void {
  let notice = "";
  edit((flow) => {
    notice = change(flow);
  });
  if (notice) update({ notice, noticed: state().flow });
}

export const put = (at: At, value: unknown) => edit((flow) => set(flow, at, value));
export const type = (at: At, value: unknown) => edit((flow) => set(flow, at, value), at.join("/"));

function travel(from: "past" | "future", to: "past" | "future"): void {
  const now = state();
  const then = now[from].at(-1);
  lastEdit = { run: "", at: 0 };
  if (then)
    update({
      ...then,
      fresh: null,
      notice: "",
      [from]: now[from].slice(0, -1),
      [to]: [...now[to], moment(now)],
    });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

export const pick = (...picked: string[]) => update({ picked, path: null, panel: null, fresh: null });
export const openPath = (path: PathPlace) => update({ picked: [], path, panel: null, fresh: null });
export const openPanel = (panel: string) => update({ picked: [], path: null, panel, fresh: null });

/** The names that the flow can read and doesn't itself hold. */
export const beyondTheFlow = () => ({ workspace: state().page.install.values, outlines: state().outlines });
