import { parse } from "../flow/json";
import { type Page, state } from "./store";

const TIMEOUT_MS = 150_000;

/** Logging in again, in another tab, changes it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? state().page.csrf;

/** Throws an Error whose message is fit to show. */
export async function post<T>(name: keyof Page["urls"], body: unknown): Promise<T> {
  const response = await fetch(state().page.urls[name], {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("The server can't be reached.");
  });
  if (response.redirected || response.status === 403) {
    throw new Error(
      "You have been logged out, or may no longer edit this agent. Log in again in another tab.",
    );
  }
  if (response.status === 404) throw new Error("This agent has been deleted.");
  if (!response.headers.get("Content-Type")?.includes("json"))
    throw new Error(`The server answered ${response.status}.`);
  const answer = parse<T & { refused?: string }>(await response.text());
  if (answer.refused) throw new Error(answer.refused);
  return answer;
}
