/** Draws a flow. It knows nothing of the editor, so any page can show one. */

import { Background, Controls, MiniMap, ReactFlow, type ReactFlowProps } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Flow, PathPlace, Point } from "../flow/types";
import { Arrow } from "./Arrow";
import { type ArrowElement, type Marks, type StepElement, useArrows, useSteps } from "./elements";
import { OpenPath, StepNode } from "./StepNode";

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { arrow: Arrow };
const NONE: string[] = [];
const STILL = new Map<string, Point>();
const MOST_DRAWN_UNSEEN = 60;
const kindClass = (node: StepElement) => `kind-${node.data.kind}`;

type Props = ReactFlowProps<StepElement, ArrowElement> & {
  flow: Flow;
  marks: Marks;
  picked?: string[];
  path?: PathPlace | null;
  minimap: boolean;
  /** Where marks don't come and go, labels make room for their badges. */
  roomForBadges?: boolean;
  onPick?: (ids: string[]) => void;
  onOpenPath?: (place: PathPlace) => void;
  onMoved?: (positions: Map<string, Point>) => void;
};

export function Graph({
  flow,
  marks,
  picked = NONE,
  path = null,
  minimap,
  roomForBadges = false,
  onPick,
  onOpenPath,
  onMoved,
  children,
  ...rest
}: Props) {
  const steps = useSteps(flow, marks, picked, path);
  const arrows = useArrows(flow, marks, picked, path, roomForBadges);
  // A drag reaches the flow only when it ends, as one edit.
  const [dragged, setDragged] = useState(STILL);
  const nodes = useMemo(
    () =>
      steps.map((node) =>
        dragged.has(node.id) ? { ...node, position: dragged.get(node.id) ?? node.position } : node,
      ),
    [steps, dragged],
  );

  const onNodesChange: Props["onNodesChange"] = (changes) => {
    const moves = changes.getByType("position");
    const positions = new Map(
      moves.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])),
    );
    if (moves.some((move) => move.dragging)) setDragged(positions);
    else if (moves.length) {
      onMoved?.(positions);
      setDragged(STILL);
    }
    const picks = changes.getByType("select");
    const kept = picked.filter((id) => !picks.some((pick) => pick.id === id));
    if (picks.length) onPick?.([...kept, ...picks.filter((pick) => pick.selected).map((pick) => pick.id)]);
  };

  return (
    <OpenPath value={onOpenPath}>
      <ReactFlow
        nodes={nodes}
        edges={arrows}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodesChange}
        onEdgeClick={(_, { data, source }) =>
          data?.link.index === undefined
            ? onPick?.([source])
            : onOpenPath?.({ from: source, index: data.link.index })
        }
        onlyRenderVisibleElements={steps.length > MOST_DRAWN_UNSEEN}
        minZoom={0.05}
        maxZoom={1.75}
        deleteKeyCode={null}
        edgesFocusable={false}
        selectNodesOnDrag={false}
        zoomOnDoubleClick={false}
        connectOnClick={false}
        elevateEdgesOnSelect={false}
        elevateNodesOnSelect={false}
        {...rest}
      >
        <Background gap={20} />
        <Controls showInteractive={false} />
        {minimap && (
          <MiniMap<StepElement>
            pannable
            zoomable
            nodeClassName={kindClass}
            style={{ width: 150, height: 100 }}
          />
        )}
        {children}
      </ReactFlow>
    </OpenPath>
  );
}
