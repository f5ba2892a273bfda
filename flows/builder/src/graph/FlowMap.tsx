/** A flow to look at, with badges and weights over it. CONTRIBUTING.md describes its data. */

import { useMemo, useRef } from "react";
import { pathsOf } from "../flow/queries";
import type { Flow } from "../flow/types";
import type { Mark, Marks } from "./elements";
import { Graph } from "./Graph";
import { placed, positionOf } from "./layout";
import { useView } from "./viewport";

export type MapData = {
  flow: Flow;
  steps?: Record<string, Mark>;
  paths?: (Mark & { from: string | null; path: string | null })[];
  dim?: boolean;
};

// Below this the labels can't be read, so a larger flow opens at its beginning.
const LEAST_ZOOM = 0.7;

/** Weights come as any numbers, such as counts, and are drawn as shares of the largest. */
function scaled(marks: [string, Mark][]): Map<string, Mark> {
  const most = Math.max(0, ...marks.map(([, mark]) => mark.weight ?? 0)) || 1;
  return new Map(marks.map(([key, mark]) => [key, { ...mark, weight: (mark.weight ?? 0) / most }]));
}

/** Steps were placed with room between them for labels, and here each label has a badge too. */
const spread = (flow: Flow): Flow => ({
  ...flow,
  steps: flow.steps.map((step) => {
    const { x, y } = positionOf(step) ?? { x: 0, y: 0 };
    return { ...step, position: { x: x * 1.15, y: y * 1.05 } };
  }),
});

export function FlowMap({ data }: { data: MapData }) {
  const frame = useRef<HTMLDivElement>(null);
  const view = useView(frame);
  const flow = useMemo(() => spread(placed(data.flow)), [data]);
  const marks = useMemo((): Marks => {
    const key = (from?: string | null, path?: string | null) => `${from ?? ""}/${path ?? ""}`;
    // A global path is one tag, whichever step the call was on.
    const isGlobal = (id: string | null) => flow.global_paths?.some((path) => path.id === id);
    const steps = scaled(Object.entries(data.steps ?? {}));
    const paths = scaled(
      (data.paths ?? []).map((mark) => [key(isGlobal(mark.path) ? null : mark.from, mark.path), mark]),
    );
    return {
      step: (id) => steps.get(id),
      path: (from, index) =>
        paths.get(key(from, index === undefined ? null : (pathsOf(flow, from)[index]?.id ?? "?"))),
    };
  }, [data, flow]);
  return (
    <div ref={frame} className={`cv cv-graph cv-map ${data.dim ? "is-dimmed" : ""}`}>
      <Graph
        flow={flow}
        marks={marks}
        minimap={flow.steps.length > 8}
        roomForBadges
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        onInit={() => view.open(flow, LEAST_ZOOM)}
      />
    </div>
  );
}
