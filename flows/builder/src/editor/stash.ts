/** Edits that the server doesn't have yet, kept in the browser. Each tab has a place of its own for them. */

import { parse } from "../flow/json";
import type { Flow } from "../flow/types";

export type Edits = { flow: Flow; saved: Flow; revision: number; raw: string | null };
/** `replaced` is the page's, and `isOpen` stays true for a tab that crashed. */
export type Stash = Edits & { replaced?: number; isOpen?: boolean; at?: number };
export type Left = { place: string; stash: Stash };

const newName = () => Math.random().toString(36).slice(2);
let tab = newName();

/** What other tabs and earlier visits have kept: this tab's own first, and then the newest. */
export function leftBehind(key: string): Left[] {
  try {
    const own = sessionStorage.getItem(key);
    return Object.keys(localStorage)
      .filter((place) => place.startsWith(key) && place !== `${key}.${tab}`)
      .map((place) => ({ place, stash: parse<Stash>(localStorage.getItem(place) ?? "") }))
      .map((left) => (left.place === own ? { ...left, stash: { ...left.stash, isOpen: false } } : left))
      .sort(
        (a, b) => Number(b.place === own) - Number(a.place === own) || (b.stash.at ?? 0) - (a.stash.at ?? 0),
      );
  } catch {
    return [];
  }
}

/** False when the browser has no room, or forbids storage. */
export function store(place: string, stash: Stash | null): boolean {
  try {
    if (stash) localStorage.setItem(place, JSON.stringify(stash));
    else localStorage.removeItem(place);
    return true;
  } catch {
    return false;
  }
}

export function writeStash(key: string, stash: Stash | null): boolean {
  if (!store(`${key}.${tab}`, stash)) return false;
  sessionStorage.setItem(key, `${key}.${tab}`);
  return true;
}

/** What this tab has kept so far stays, as another's would. */
export function moveOn(): void {
  tab = newName();
}
