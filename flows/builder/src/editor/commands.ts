/** What menus, buttons and keys do to the flow and the selection together. */

import { addPath, changeWhen, deletePath } from "../flow/pathEdits";
import {
  allowedRequests,
  findPath,
  findStep,
  following,
  isLooseEnd,
  LOOSE,
  nextByList,
  stepName,
} from "../flow/queries";
import { keepRequests, looseEnds, lostWithKind } from "../flow/sideEffects";
import {
  addStep,
  changeKind,
  deleteStep,
  duplicateStep,
  freeId,
  idFromTitle,
  insertStep,
  renameStep,
} from "../flow/stepEdits";
import type { Flow, Kind, PathPlace, Point, Step, When } from "../flow/types";
import { below, freeSpot, positionOf, ROW } from "../graph/layout";
import { edit, editAndTell, openPath, pick, state, update } from "./store";

// The path last drawn in place of a move to the next step, which comes back if that path goes or gets a condition.
let displaced: { path?: string; from: string | null; next?: string } | undefined;

const otherwise = (place: PathPlace) =>
  displaced?.from === place.from && displaced.path === findPath(state().flow, place)?.id
    ? displaced.next
    : undefined;

/** An edit of the steps or the routes. `change` may answer with a notice of its own. */
function reshape(change: (flow: Flow) => string): void {
  const before = state().flow;
  editAndTell((flow) => {
    const notices = [change(flow), keepRequests(flow, allowedRequests(before))];
    if (looseEnds(flow) > looseEnds(before)) notices.push("That leaves a loose end. Check shows where.");
    return notices.filter(Boolean).join(" ");
  });
}

function create(make: (flow: Flow) => [step: Step, notice?: string]): void {
  let id = "";
  reshape((flow) => {
    const [step, notice = ""] = make(flow);
    id = step.id;
    return notice;
  });
  pick(id);
  update({ fresh: id });
}

/** A step on its own. It carries on from the selected step, or with none the last, if that leads nowhere yet. */
export function add(kind: Kind, near: Point): void {
  const { flow: before, picked } = state();
  const end = findStep(before, picked[0]) ?? before.steps.at(-1);
  const follows = nextByList(before, end) === LOOSE ? end?.id : undefined;
  const isUnasked = follows && !picked[0];
  create((flow) => {
    const step = addStep(flow, kind, freeSpot(flow, near), follows);
    if (picked[0] && end?.paths?.some(isLooseEnd)) addPath(flow, end.id, step.id);
    return [
      step,
      isUnasked ? `The new step follows “${stepName(flow, follows)}”, which led nowhere yet.` : "",
    ];
  });
}

/** Draws a path, and tells of the move to the next step that it takes the place of. */
function draw(flow: Flow, from: string | null, to: string): [PathPlace, string] {
  const next = nextByList(flow, findStep(flow, from));
  const place = addPath(flow, from, to);
  displaced = { from, next, path: findPath(flow, place)?.id };
  const isCut = from && next && next !== LOOSE && next !== to;
  return [
    place,
    isCut
      ? `“${stepName(flow, from)}” goes here in place of “${stepName(flow, next)}”, unless you make this a Rule.`
      : "",
  ];
}

export function addFrom(from: string, kind: Kind, near: Point): void {
  create((flow) => {
    const step = addStep(flow, kind, freeSpot(flow, near));
    return [step, draw(flow, from, step.id)[1]];
  });
}

export function insert(kind: Kind, place: Partial<PathPlace>): void {
  create((flow) => {
    const source = findStep(flow, place.from);
    const path = findPath(flow, { from: place.from ?? null, index: place.index ?? -1 });
    const target = path ? findStep(flow, path.to) : source && following(flow, source);
    const [from, to] = [source && positionOf(source), target && positionOf(target)];
    // Everything from the target's row down makes room, when the two are in neighbouring rows.
    if (from && to && to.y > from.y && to.y - from.y < 1.9 * ROW) {
      for (const step of flow.steps) {
        const at = positionOf(step);
        if (at && at.y >= to.y) step.position = { x: at.x, y: at.y + ROW };
      }
      return [insertStep(flow, kind, freeSpot(flow, to), place)];
    }
    return [insertStep(flow, kind, source ? below(flow, source) : below(flow, target, -1), place)];
  });
}

export function duplicate(id: string): void {
  const original = findStep(state().flow, id);
  if (original) create((flow) => [duplicateStep(flow, original, below(flow, original, 0))]);
  update({ fresh: null });
}

export function join(from: string | null, to: string): void {
  let place: PathPlace | undefined;
  reshape((flow) => {
    const [drawn, notice] = draw(flow, from, to);
    place = drawn;
    return notice;
  });
  if (place) openPath(place);
}

export function takeWhen(place: PathPlace, when: When): void {
  const next = otherwise(place);
  update({ notice: "" });
  reshape((flow) => {
    const path = findPath(flow, place);
    const hadWords =
      path?.when !== when &&
      (path?.condition || path?.event || path?.rules?.some((rule) => rule.value != null));
    changeWhen(flow, place, when, next);
    return hadWords ? "The path has lost its condition." : "";
  });
}

export function switchKind(id: string, kind: Kind): void {
  const was = findStep(state().flow, id);
  reshape((flow) => {
    const step = findStep(flow, id);
    if (!was || !step) return "";
    changeKind(flow, step, kind);
    return lostWithKind(was, step);
  });
}

export function rename(old: string, wanted: string, run = ""): void {
  const id = freeId(state().flow, wanted, old);
  if (!wanted || id === old) return;
  edit((flow) => renameStep(flow, old, id), run);
  update({ picked: state().picked.map((each) => (each === old ? id : each)), fresh: run ? id : null });
}

/** A new step's id follows its title until the step is left. */
export function retitle(id: string, title: string, run: string): void {
  if (state().fresh === id) rename(id, idFromTitle(title), run);
}

export function removePath(place: PathPlace): void {
  const next = otherwise(place);
  reshape((flow) => {
    deletePath(flow, place, next);
    return "The path is deleted.";
  });
  if (state().path) pick(...(place.from === null ? [] : [place.from]));
}

export function askToDelete(): void {
  const { picked, path, flow, page } = state();
  if (!page.canChange) return;
  if (path) removePath(path);
  else if (picked.length >= flow.steps.length) update({ notice: "A flow needs at least one step." });
  else if (picked.length) update({ dialog: "delete" });
}

export function removeSteps(): void {
  const { picked, flow: before } = state();
  reshape((flow) => {
    for (const id of picked) deleteStep(flow, id);
    return picked.length > 1
      ? "The steps are deleted."
      : `“${stepName(before, picked[0] ?? "")}” is deleted.`;
  });
  update({ picked: [], dialog: null });
}

export function move(positions: Map<string, Point>): void {
  edit(
    (flow) => {
      for (const step of flow.steps) {
        const to = positions.get(step.id);
        if (to) step.position = { x: Math.round(to.x), y: Math.round(to.y) };
      }
    },
    `move ${[...positions.keys()]}`,
  );
}
