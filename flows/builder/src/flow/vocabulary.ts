/** The format's kinds, ops, types of value, phrases and requests, which `flows/canvas/schema.py` puts in the page. */

import type { Kind, Rule, When } from "./types";

/** One key's JSON Schema. */
export type Shape = {
  title?: string;
  description?: string;
  default?: unknown;
  type?: string;
  enum?: string[];
  items?: Shape;
  anyOf?: Shape[];
  $ref?: string;
};
type Named = { name: string; icon: string };
type Vocabulary = {
  KINDS: Record<
    Kind,
    Named & { about: string; listens: boolean; movesOn: boolean; keys: Record<string, Shape> }
  >;
  COMMON_KEYS: string[];
  PATH_KEYS: Record<When, string[]>;
  OPS: Record<Rule["op"], { name: string; needsValue: boolean }>;
  VALUE_TYPES: Record<
    string,
    { name: string; json: string; field: boolean; variable: boolean; ordered: boolean }
  >;
  PHRASES: Record<string, string>;
  REQUESTS: Record<string, [label: string, about: string]>;
  /** The requests that a step can handle. */
  HANDLED: Record<string, [label: string, tag: string]>;
  FUNCTIONS: string[];
  RESERVED_NAMES: string[];
  COUNTRIES: string[];
};

export const {
  KINDS,
  COMMON_KEYS,
  PATH_KEYS,
  OPS,
  VALUE_TYPES,
  PHRASES,
  REQUESTS,
  HANDLED,
  FUNCTIONS,
  RESERVED_NAMES,
  COUNTRIES,
}: Vocabulary = JSON.parse(document.getElementById("canvas-vocabulary")?.textContent ?? "");
export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export const WHENS: Record<When, Named> = {
  ai: { name: "AI decides", icon: "auto_awesome" },
  rule: { name: "Rule", icon: "rule" },
  always: { name: "Always", icon: "arrow_forward" },
  event: { name: "Event", icon: "notifications" },
};

export const typesFor = (use: "field" | "variable") =>
  Object.entries(VALUE_TYPES).flatMap(([type, own]) => (own[use] ? [[type, own.name] as const] : []));

export function countries(): [code: string, name: string][] {
  const names = new Intl.DisplayNames("en", { type: "region" });
  return COUNTRIES.map((code) => [code, names.of(code) ?? code]);
}

/** What a key holds, such as "string", "Field[]" or "string|object". */
export function holds(shape: Shape): string {
  if (shape.anyOf) return shape.anyOf.flatMap((each) => (each.type === "null" ? [] : holds(each))).join("|");
  if (shape.items) return `${holds(shape.items)}[]`;
  return shape.enum ? "enum" : (shape.$ref?.split("/").at(-1) ?? shape.type ?? "");
}
