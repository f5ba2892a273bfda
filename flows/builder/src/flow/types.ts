/** The flow format's own types, loosened: a draft may lack any key but those that the canvas always writes. */

import type { CallpathFlow } from "../../generated/format";

type Keys<T> = T extends unknown ? keyof T : never;
type Under<T, K> = T extends unknown ? (K extends keyof T ? NonNullable<T[K]> : never) : never;
type Draft<T> = T extends (infer Item)[]
  ? Draft<Item>[]
  : T extends object
    ? { [K in keyof T]?: Draft<NonNullable<T[K]>> }
    : T;
/** The keys of every kind in one type, since the canvas turns one kind into another in place. */
type Part<T, Kept extends keyof T, Own = object> = Pick<T, Kept> &
  Own & { [K in Exclude<Keys<T>, Kept | keyof Own>]?: Draft<Under<T, K>> };
type Item<T, K> = Under<T, K> extends (infer Each)[] ? Each : never;

type FormatStep = Item<CallpathFlow, "steps">;
type FormatPath = Item<CallpathFlow, "global_paths">;
type Json = Record<string, unknown>;

export type Point = { x: number; y: number };
export type Spoken = Under<CallpathFlow, "welcome">;
export type Field = Draft<Under<FormatStep, "answer">>;
export type Rule = Part<Item<FormatPath, "rules">, "op", { value?: unknown }>;
export type Path = Part<FormatPath, "to" | "when", { rules?: Rule[]; check?: Spoken }>;
export type Step = Part<
  FormatStep,
  "id" | "kind",
  {
    values?: Json;
    inputs?: Json;
    paths?: Path[];
    position?: Partial<Point> | [number, number];
    line?: Spoken;
    samples?: Spoken;
    text?: Spoken;
  }
>;
export type Kind = Step["kind"];
export type When = Path["when"];

/** To the format, a tool's parameters are any JSON. */
export type Parameter = { type?: unknown; description?: string; enum?: unknown[] };
export type Tool = Part<
  Item<CallpathFlow, "tools">,
  "name" | "url",
  {
    fixed?: Json;
    parameters?: { type?: string; properties?: Record<string, Parameter>; required?: string[] };
  }
>;
export type Schedule = { hours?: Record<string, string | string[]>; holidays?: string };
export type Flow = Part<
  CallpathFlow,
  never,
  {
    steps: Step[];
    global_paths?: Path[];
    tools?: Tool[];
    on_request?: Record<string, string>;
    requests?: string[];
    schedules?: Record<string, Schedule>;
    parts?: Record<string, { agent?: string; name?: string }>;
  }
>;

/** What the server has read in a part's own flow. */
export type Outline = Record<"inputs" | "outcomes" | "values", string[]>;

/** Where a path stands. A global one is from no step. */
export type PathPlace = { from: string | null; index: number };

/** The keys that lead from the flow to one value in it. */
export type At = (string | number)[];
