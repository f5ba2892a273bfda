/** The shapes that an arrow between two steps can take. */

import type { Point } from "../flow/types";
import { HEIGHT, WIDTH } from "./layout";

export type Curve = [Point, Point, Point, Point];

const TOP = { x: 0, y: -1 };
const BOTTOM = { x: 0, y: 1 };
const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };

const within = (value: number, most: number) => Math.max(-most, Math.min(most, value));

/** A point on one side of a step, `along` from that side's middle. */
const port = (step: Point, side: Point, along: number): Point => ({
  x: step.x + WIDTH / 2 + (side.x ? (side.x * WIDTH) / 2 : within(along, WIDTH / 2 - 14)),
  y: step.y + HEIGHT / 2 + (side.y ? (side.y * HEIGHT) / 2 : within(along, HEIGHT / 2 - 10)),
});

function join(from: Point, out: Point, to: Point, into: Point, shift: number, bow: number): Curve {
  // Ports lean towards the other step, so that arrows which share a side fan out.
  const lean = (side: Point) => (side.y ? within((to.x - from.x) / 7, 70) : within((to.y - from.y) / 12, 20));
  const start = port(from, out, lean(out) + shift + bow / 6);
  const end = port(to, into, -lean(into) + shift + bow / 6);
  const span = out.y ? Math.abs(end.y - start.y) : Math.abs(end.x - start.x);
  const reach = out === into ? 70 + Math.abs(bow) : Math.max(30, span / 2);
  const sway = out === into ? 0 : bow;
  const pull = (point: Point, side: Point) => ({
    x: point.x + side.x * reach + (side.y ? sway : 0),
    y: point.y + side.y * reach + (side.x ? sway : 0),
  });
  return [start, pull(start, out), pull(end, into), end];
}

function loop(step: Point, nth: number): Curve {
  const start = port(step, RIGHT, 14 + nth * 7);
  const end = port(step, RIGHT, -14 - nth * 7);
  const [reach, rise] = [70 + nth * 34, 26 + nth * 30];
  return [start, { x: start.x + reach, y: start.y + rise }, { x: end.x + reach, y: end.y - rise }, end];
}

/** The plainest first. `nth` of `count` tells apart the arrows that join the same two steps. */
export function* curves(
  from: Point,
  to: Point,
  isLoop: boolean,
  nth: number,
  count: number,
): Generator<Curve> {
  if (isLoop) return yield loop(from, nth);
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const isBeside = Math.abs(dx) > WIDTH + 20 && (dy < HEIGHT + 30 || Math.abs(dx) > 8 * Math.abs(dy));
  const [near, far] = dx < 0 ? [LEFT, RIGHT] : [RIGHT, LEFT];
  const [out, into] = isBeside ? [near, far] : dy > 0 ? [BOTTOM, TOP] : [TOP, BOTTOM];
  const lane = nth - (count - 1) / 2;
  const [shift, bow] = isBeside ? [lane * 16, lane * 34] : [lane * 56, lane * 70];
  for (const more of [0, 70, -70, 150, -150, 260, -260]) yield join(from, out, to, into, shift, bow + more);
  if (!isBeside && Math.abs(dx) > WIDTH / 2) yield join(from, near, to, into, shift / 3, 0);
  for (const more of [0, 90, 220]) {
    for (const side of Math.abs(dy) < HEIGHT ? [BOTTOM, TOP] : [RIGHT, LEFT]) {
      yield join(from, side, to, side, shift / 3, more + nth * 40);
    }
  }
}

export function along([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const mix = (key: "x" | "y") =>
    s ** 3 * a[key] + 3 * s * s * t * b[key] + 3 * s * t * t * c[key] + t ** 3 * d[key];
  return { x: mix("x"), y: mix("y") };
}

export const svgPath = ([a, b, c, d]: Curve) => `M${a.x},${a.y} C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`;
