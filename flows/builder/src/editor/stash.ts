/** Edits that the server doesn't have yet, kept in the browser: for this tab, and in case it is closed. */

import { parse } from "../flow/json";
import type { Flow } from "../flow/types";

export type Stash = { flow: Flow; saved: Flow; revision: number; raw: string | null };

let own: string | null = null;

export function readStash(key: string): Stash | null {
  try {
    own = sessionStorage.getItem(key) ?? localStorage.getItem(key);
    return own ? parse(own) : null;
  } catch {
    return null;
  }
}

/** False when the browser has no room, or forbids storage. */
export function writeStash(key: string, stash: Stash | null): boolean {
  const text = stash && JSON.stringify(stash);
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (text) storage.setItem(key, text);
      // What another tab has left there is still that tab's.
      else if (storage.getItem(key) === own) storage.removeItem(key);
    }
    own = text;
    return true;
  } catch {
    return false;
  }
}
