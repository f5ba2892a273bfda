import type { At } from "./types";

type Box = Record<string | number, unknown>;
const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

/** A whole number too long for JavaScript, such as an account's, keeps its digits. */
export function parse<T>(text: string): T {
  return JSON.parse(text, (_key, value, context?: { source?: string }) =>
    rawJSON && context?.source && Number.isInteger(value) && !Number.isSafeInteger(value)
      ? rawJSON(context.source)
      : value,
  );
}

export const copy = <T>(value: T): T => parse(JSON.stringify(value));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function get(root: unknown, at: At): unknown {
  let here = root;
  for (const key of at) {
    if (typeof here !== "object" || here === null || !Object.hasOwn(here, key)) return undefined;
    here = (here as Box)[key];
  }
  return here ?? undefined;
}

/** Sets a value. `undefined` removes it, and with it any object or list that held nothing else. */
export function set(root: object, at: At, value: unknown): void {
  const above = at.slice(0, -1);
  const key = at.at(-1) ?? "";
  const parent = get(root, above);
  if (typeof parent !== "object") {
    if (value !== undefined) set(root, above, typeof key === "number" ? [value] : { [key]: value });
  } else if (value !== undefined) {
    (parent as Box)[key] = value;
  } else {
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete (parent as Box)[key];
    // A row of a list, a variable, a parameter or a schedule is there even while nothing is said about it.
    const isRow =
      typeof above.at(-1) === "number" ||
      ["variables", "properties", "schedules"].includes(String(above.at(-2)));
    if (above.length && !isRow && !Object.keys(parent as Box).length) set(root, above, undefined);
  }
}

export const renamed = <T>(object: Record<string, T>, old: string, name: string) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key === old ? name : key, value]));

export const showValue = (value: unknown): string =>
  value === undefined || value === null ? "" : typeof value === "string" ? value : JSON.stringify(value);

/** 50, true and a bracketed list are what they look like. Anything else, 007 and 1.10 included, is text. */
export function readValue(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (typeof value === "object") return value === null ? text : parse(text);
    return String(value) === text ? value : text;
  } catch {
    return text;
  }
}

export const commaList = (text: string) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

export function unused(name: string, taken: Iterable<string | undefined>, longest = 48): string {
  const used = new Set(taken);
  let candidate = name.slice(0, longest);
  for (let n = 2; used.has(candidate); n++)
    candidate = `${name.slice(0, longest - 1 - String(n).length)}_${n}`;
  return candidate;
}
