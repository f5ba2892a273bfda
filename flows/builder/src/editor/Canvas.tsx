import { type OnConnectEnd, Panel, useReactFlow } from "@xyflow/react";
import { useCallback, useEffect, useRef, useState } from "react";
import { Button } from "../controls/buttons";
import { kindItems, Menu, MenuList } from "../controls/Menu";
import { findPath, findStep, outermost } from "../flow/queries";
import type { Kind, Point } from "../flow/types";
import { Graph } from "../graph/Graph";
import { arrange, below, positionOf, WIDTH } from "../graph/layout";
import { useView } from "../graph/viewport";
import { add, addFrom, join, move } from "./commands";
import { useLit } from "./findings";
import { useMarks } from "./marks";
import { LatestDecision } from "./Playground";
import { LitRoute } from "./Route";
import { Search } from "./Search";
import { edit, openPath, pick, state, update, useEditor, useFlow } from "./store";

const LEAST_ZOOM = 0.6;
// For the card with the latest decision, at the foot of the canvas.
const DECISION_ROOM = 130;

export function Canvas() {
  const flow = useFlow();
  const picked = useEditor((now) => now.picked);
  const path = useEditor((now) => now.path);
  const liveStep = useEditor((now) => now.trial?.step);
  const canChange = useEditor((now) => now.page.canChange);
  const marks = useMarks(flow);
  const route = useLit()?.route;
  const frame = useRef<HTMLDivElement>(null);
  const view = useView(frame);
  const { screenToFlowPosition } = useReactFlow();
  // An arrow that was let go over nothing, and waits for the kind of its new step.
  const [loose, setLoose] = useState<{ from: string; screen: Point } | null>(null);

  const [isOpen, setOpen] = useState(false);
  const chosen = picked.length === 1 ? picked[0] : path && (path.from ?? findPath(flow, path)?.to);
  const reveal = useCallback(
    (id: string | null | undefined) => {
      const step = findStep(state().flow, outermost(id ?? ""));
      const position = step && positionOf(step);
      if (isOpen && position) view.reveal(position, state().trial ? DECISION_ROOM : 0);
    },
    [isOpen, view],
  );
  const playing = useEditor((now) => now.playing);
  useEffect(() => {
    // A trial starts at the first step, and the playground has taken part of the room.
    if (isOpen && playing) view.open(state().flow, LEAST_ZOOM, DECISION_ROOM);
  }, [isOpen, playing, view]);
  const hasPanel = useEditor((now) => now.panel !== null);
  useEffect(() => {
    if (isOpen && hasPanel && !view.showsAny(state().flow)) view.open(state().flow, LEAST_ZOOM);
  }, [isOpen, hasPanel, view]);
  useEffect(() => reveal(chosen), [chosen, reveal]);
  const stops = route?.map((hop) => outermost(hop.step)).join(" ");
  useEffect(() => {
    const now = state().flow;
    const steps = now.steps.filter(({ id }) => stops?.split(" ").includes(id));
    // All of it if that can be read, and otherwise its end, where the finding is.
    if (steps.length) view.open({ steps, start: stops?.split(" ").at(-1) }, LEAST_ZOOM, DECISION_ROOM);
  }, [stops, view]);
  useEffect(() => reveal(liveStep), [liveStep, reveal]);

  const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
    const { clientX: x, clientY: y } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
    const under = document.elementFromPoint(x, y);
    const to = under?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
    if (!fromNode || !under?.closest(".react-flow")) return;
    // After the click that ends the drag, which would close the menu.
    if (!to) setTimeout(() => setLoose({ from: fromNode.id, screen: { x, y } }));
    // Letting go on the dot that it came from is a change of mind.
    else if (to !== fromNode.id || !under.closest(".source")) join(fromNode.id, to);
  };

  function addLoose(kind: Kind) {
    if (!loose) return;
    const { x, y } = screenToFlowPosition(loose.screen);
    addFrom(loose.from, kind, { x: x - WIDTH / 2, y });
  }

  function tidy() {
    edit(arrange);
    view.open(state().flow, LEAST_ZOOM);
  }

  const selected = findStep(flow, picked[0]);
  return (
    <div ref={frame} className={`cv-graph ${route ? "is-dimmed" : ""}`}>
      <Graph
        flow={flow}
        marks={marks}
        picked={picked}
        path={path}
        minimap
        onPick={(ids) => pick(...ids)}
        onOpenPath={openPath}
        onMoved={move}
        onPaneClick={() => {
          pick();
          update({ lit: null });
        }}
        onConnectEnd={onConnectEnd}
        onInit={() => {
          view.open(flow, LEAST_ZOOM);
          setOpen(true);
        }}
        nodesDraggable={canChange}
        nodesConnectable={canChange}
        panOnScroll
      >
        {flow.steps.length === 1 && canChange && (
          <Panel position="bottom-center" className="cv-hint">
            Click the step to write what it does. Drag from the dot under it to add the next one.
          </Panel>
        )}
      </Graph>
      <div className="cv-tools">
        {canChange && (
          <Menu
            id="add-step"
            label="Add step"
            icon="add"
            items={kindItems((kind) => add(kind, selected ? below(flow, selected) : view.middle()))}
          />
        )}
        <Search />
        {canChange && (
          <Button icon="account_tree" label="Tidy up" title="Lay the steps out afresh" onClick={tidy} />
        )}
      </div>
      {route ? <LitRoute route={route} /> : <LatestDecision />}
      {loose && <MenuList at={loose.screen} items={kindItems(addLoose)} onClose={() => setLoose(null)} />}
    </div>
  );
}
