import { fallsThrough, pathLabel } from "../flow/queries";
import type { Flow, When } from "../flow/types";

/** One arrow. With no `index` it is the move to the next step in the list. */
export type Link = {
  from: string;
  to: string;
  when: When | "next";
  label: string;
  index?: number;
  pathId?: string;
};

export function linksOf(flow: Flow): Link[] {
  const ids = new Set(flow.steps.map((step) => step.id));
  return flow.steps.flatMap((step, at) => {
    const links: Link[] = (step.paths ?? []).map((path, index) => ({
      from: step.id,
      to: path.to,
      when: path.when,
      label: pathLabel(path).slice(0, 80),
      index,
      pathId: path.id,
    }));
    const next = flow.steps[at + 1];
    if (next && fallsThrough(step) && step.kind !== "branch") {
      links.push({ from: step.id, to: next.id, when: "next", label: links.length ? "Otherwise" : "Next" });
    }
    return links.filter((link) => ids.has(link.to));
  });
}

export const LABEL_HEIGHT = 24;
export const labelWidth = (label: string) => Math.min(170, 36 + label.length * 6.4);
export const badgeWidth = (badge = "") => (badge ? Math.min(86, 20 + badge.length * 6.2) : 0);
