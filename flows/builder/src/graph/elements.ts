/** A flow as React Flow's nodes and edges. Their data is plain, so that unchanged ones can be reused. */

import { type Edge, type Node, Position } from "@xyflow/react";
import { useMemo, useRef } from "react";
import { firstStep, pathLabel, stepWords, titleOf } from "../flow/queries";
import type { Flow, Kind, PathPlace } from "../flow/types";
import { KINDS } from "../flow/vocabulary";
import { type Route, route, type Wanted } from "./arrowRoutes";
import { HEIGHT, positionOf, WIDTH } from "./layout";
import { badgeWidth, type Link, labelWidth, linksOf } from "./links";

/** What is drawn over a step or a path. `weight` is from 0 to 1. */
export type Mark = {
  badge?: string;
  title?: string;
  weight?: number;
  link?: string;
  tone?: "live" | "taken" | "good" | "warn" | "bad";
};

export type Marks = {
  step: (id: string) => Mark | undefined;
  /** `from` is null for a global path, and `index` is absent for the move to the next step. */
  path: (from: string | null, index: number | undefined) => Mark | undefined;
};

export type Entry = { index: number; label: string; mark?: Mark; selected: boolean };
type StepData = {
  kind: Kind;
  title: string;
  words: string;
  isFirst: boolean;
  closes?: string;
  entries: Entry[];
  requests: string[];
  mark?: Mark;
};
export type StepElement = Node<StepData, "step">;
export type ArrowElement = Edge<
  { link: Link; route: Route; mark?: Mark; selected: boolean; isNear: boolean },
  "arrow"
>;

const ORIGIN = { x: 0, y: 0 };
const SIZE = { width: WIDTH, height: HEIGHT };
const HANDLES = [
  { type: "target" as const, position: Position.Top, x: WIDTH / 2, y: 0 },
  { type: "source" as const, position: Position.Bottom, x: WIDTH / 2, y: HEIGHT },
];

/** Hands back last time's object for each element that is the same, so that React leaves it alone. */
function useUnchanged<T extends { id: string }>(elements: T[]): T[] {
  const earlier = useRef(new Map<string, T>());
  return useMemo(() => {
    const now = new Map(elements.map((element) => [JSON.stringify(element), element]));
    for (const [key, element] of now) now.set(key, earlier.current.get(key) ?? element);
    earlier.current = now;
    return [...now.values()];
  }, [elements]);
}

export function useSteps(flow: Flow, marks: Marks, picked: string[], path: PathPlace | null): StepElement[] {
  const elements = useMemo(() => {
    const entries = (flow.global_paths ?? []).map((each, index) => ({
      to: each.to,
      index,
      label: pathLabel(each),
      mark: marks.path(null, index),
      selected: path?.from === null && path.index === index,
    }));
    return flow.steps.map(
      (step): StepElement => ({
        id: step.id,
        type: "step",
        position: positionOf(step) ?? ORIGIN,
        ...SIZE,
        measured: SIZE,
        handles: HANDLES,
        selected: picked.includes(step.id),
        ariaLabel: `${KINDS[step.kind].name} step: ${titleOf(step)}`,
        data: {
          kind: step.kind,
          title: titleOf(step),
          words: stepWords(flow, step).slice(0, 140),
          isFirst: step.id === firstStep(flow),
          closes: step.uses ?? undefined,
          entries: entries.filter((entry) => entry.to === step.id),
          requests: Object.keys(flow.on_request ?? {}).filter((name) => flow.on_request?.[name] === step.id),
          mark: marks.step(step.id),
        },
      }),
    );
  }, [flow, marks, picked, path]);
  return useUnchanged(elements);
}

export function useArrows(
  flow: Flow,
  marks: Marks,
  picked: string[],
  path: PathPlace | null,
  roomForBadges: boolean,
): ArrowElement[] {
  const links = useMemo(() => linksOf(flow), [flow]);
  // As text, so that typing in a panel doesn't route every arrow again.
  const geometry = useMemo(() => {
    const at = new Map(flow.steps.map((step) => [step.id, positionOf(step) ?? ORIGIN]));
    const wanted = links.map(({ from, to, label, index }) => ({
      from,
      to,
      source: at.get(from),
      target: at.get(to),
      width: labelWidth(label) + (roomForBadges ? badgeWidth(marks.path(from, index)?.badge) : 0),
    }));
    return JSON.stringify([[...at.values()], wanted]);
  }, [flow, links, marks, roomForBadges]);
  const routes = useMemo(() => route(...(JSON.parse(geometry) as [(typeof ORIGIN)[], Wanted[]])), [geometry]);
  const elements = useMemo(
    () =>
      links.map(
        (link, at): ArrowElement => ({
          id: `${link.from}/${link.index ?? "next"}`,
          type: "arrow",
          source: link.from,
          target: link.to,
          selectable: false,
          data: {
            link,
            route: routes[at] as Route,
            mark: marks.path(link.from, link.index),
            selected: path?.from === link.from && path.index === link.index,
            isNear: picked.includes(link.from) || picked.includes(link.to),
          },
        }),
      ),
    [links, routes, marks, picked, path],
  );
  return useUnchanged(elements);
}
