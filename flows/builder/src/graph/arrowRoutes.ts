/** Picks each arrow's curve, and its label's place, to cover as few steps and labels as it can. */

import type { Point } from "../flow/types";
import { along, type Curve, curves } from "./curves";
import { HEIGHT, WIDTH } from "./layout";
import { LABEL_HEIGHT } from "./links";

export type Wanted = { from: string; to: string; source: Point; target: Point; width: number };
export type Route = { source: Point; target: Point; curve: Curve; label: Point; nth: number; count: number };
type Box = Point & { width: number; height: number };

const CELL = 256;
const SAMPLES = 24;
const LABEL_PLACES = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.88, 0.12];
// Where no place on the curve is free, a label steps aside by as little as it can.
const ASIDE = [0, 1, -1, 2, -2, 3, -3, 4, -4]
  .flatMap((x) => [0, 1, -1, 2, -2].map((y) => ({ x: x * 40, y: y * 28 })))
  .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

/** Boxes, filed by grid cell so that a large flow isn't searched whole for each point. */
class Ground {
  private cells = new Map<number, Box[]>();

  private keys({ x, y, width, height }: Box): number[] {
    const [left, top] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    const [right, bottom] = [Math.floor((x + width) / CELL), Math.floor((y + height) / CELL)];
    return [left * 4096 + top, right * 4096 + top, left * 4096 + bottom, right * 4096 + bottom];
  }

  add(box: Box): void {
    for (const key of new Set(this.keys(box))) this.cells.set(key, [...(this.cells.get(key) ?? []), box]);
  }

  covers(box: Box): boolean {
    const meets = (other: Box) =>
      box.x < other.x + other.width &&
      other.x < box.x + box.width &&
      box.y < other.y + other.height &&
      other.y < box.y + box.height;
    return this.keys(box).some((key) => this.cells.get(key)?.some(meets));
  }
}

const around = ({ x, y }: Point, width: number, height: number): Box => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

export function route(positions: Point[], wanted: Wanted[]): Route[] {
  const [steps, labels] = [new Ground(), new Ground()];
  for (const position of positions) steps.add({ ...position, width: WIDTH, height: HEIGHT });
  const pairOf = ({ from, to }: Wanted) => [from, to].sort().join(" ");
  const [counts, seen] = [new Map<string, number>(), new Map<string, number>()];
  for (const arrow of wanted) counts.set(pairOf(arrow), (counts.get(pairOf(arrow)) ?? 0) + 1);

  return wanted.map((arrow) => {
    const { source, target, width } = arrow;
    const [nth, count] = [seen.get(pairOf(arrow)) ?? 0, counts.get(pairOf(arrow)) ?? 1];
    seen.set(pairOf(arrow), nth + 1);
    const isLoop = arrow.from === arrow.to;
    const isFree = (box: Box) => !steps.covers(box) && !labels.covers(box);
    let best = { cost: Infinity, curve: [source, source, target, target] as Curve, label: source };
    let detour = 0;
    for (const curve of curves(source, target, isLoop, nth, count)) {
      let cost = detour;
      detour += 0.15;
      if (cost >= best.cost) break;
      for (let n = 1; n < SAMPLES; n++) if (steps.covers(around(along(curve, n / SAMPLES), 1, 1))) cost++;
      const middle = along(curve, 0.5);
      const places = isLoop
        ? [loopLabel(curve, nth, count, width)]
        : LABEL_PLACES.map((t) => along(curve, t));
      const label = places.find((place) => isLoop || isFree(around(place, width, LABEL_HEIGHT + 4)));
      if (!label) cost += 4;
      if (cost < best.cost) best = { cost, curve, label: label ?? middle };
    }
    const near = ({ x, y }: Point) => ({ x: best.label.x + x, y: best.label.y + y });
    const aside = ASIDE.find((by) => isFree(around(near(by), width, LABEL_HEIGHT)));
    const label = aside ? near(aside) : best.label;
    labels.add(around(label, width, LABEL_HEIGHT));
    return { source, target, curve: best.curve, label, nth, count };
  });
}

/** A step's loops nest, so their labels stack beside them. */
export function loopLabel(curve: Curve, nth: number, count: number, width: number): Point {
  const tip = along(curve, 0.5);
  return { x: tip.x + width / 2 - 14, y: tip.y + ((count - 1) / 2 - nth) * (LABEL_HEIGHT + 2) };
}
