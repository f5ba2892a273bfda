import { useReactFlow } from "@xyflow/react";
import { type RefObject, useMemo } from "react";
import { findStep, firstStep } from "../flow/queries";
import type { Flow, Point } from "../flow/types";
import { HEIGHT, positionOf, WIDTH } from "./layout";

const READABLE_ZOOM = 0.75;
const MARGIN = 56;
// Room for the tools, and for the tags above the first step.
const HEADROOM = 36;

export function useView(frame: RefObject<HTMLElement | null>) {
  const { getViewport, setViewport } = useReactFlow();
  return useMemo(() => {
    const size = () => ({ width: frame.current?.clientWidth ?? 0, height: frame.current?.clientHeight ?? 0 });
    return {
      /** The whole flow if it can be read at that size, and otherwise its beginning. */
      open(flow: Flow, leastZoom: number, footroom = 0) {
        const points = flow.steps.flatMap((step) => positionOf(step) ?? []);
        const first = findStep(flow, firstStep(flow));
        const start = (first && positionOf(first)) ?? { x: 0, y: 0 };
        const extent = (axis: "x" | "y", step: number) => {
          const low = Math.min(...points.map((point) => point[axis]));
          return { low, length: Math.max(...points.map((point) => point[axis])) + step - low };
        };
        const [across, down] = [extent("x", WIDTH), extent("y", HEIGHT)];
        const [width, height] = [size().width, size().height - HEADROOM - footroom];
        const fitting = Math.min(
          1,
          (width - 2 * MARGIN) / across.length,
          (height - 2 * MARGIN) / down.length,
        );
        const zoom = fitting >= leastZoom ? fitting : READABLE_ZOOM;
        const offset = ({ low, length }: typeof across, room: number, middle: number) => {
          if (length * zoom <= room - 2 * MARGIN + 1) return (room - length * zoom) / 2 - low * zoom;
          return Math.min(
            MARGIN - low * zoom,
            Math.max(room - MARGIN - (low + length) * zoom, room / 2 - middle * zoom),
          );
        };
        void setViewport({
          zoom,
          x: offset(across, width, start.x + WIDTH / 2),
          y: HEADROOM + offset(down, height, start.y),
        });
      },

      /** Whether some step is wholly in sight. */
      showsAny(flow: Flow): boolean {
        const [{ x, y, zoom }, { width, height }] = [getViewport(), size()];
        const fits = (start: number, length: number, room: number) =>
          start >= 0 && start + length * zoom <= room;
        return flow.steps
          .flatMap((step) => positionOf(step) ?? [])
          .some((at) => fits(x + at.x * zoom, WIDTH, width) && fits(y + at.y * zoom, HEIGHT, height));
      },

      /** Pans no further than it takes to bring a step into sight. */
      reveal(point: Point, footroom = 0) {
        const [{ x, y, zoom }, { width, height }] = [getViewport(), size()];
        const shift = (start: number, length: number, room: number) => {
          if (start >= 0 && start + length <= room) return 0;
          const isFar = start < -room / 2 || start > 1.5 * room;
          return (isFar ? (room - length) / 2 : start < 0 ? MARGIN : room - length - MARGIN) - start;
        };
        const dx = shift(x + point.x * zoom, WIDTH * zoom, width);
        const dy = shift(y + point.y * zoom, HEIGHT * zoom, height - footroom);
        if (dx || dy)
          void setViewport({ x: x + dx, y: y + dy, zoom }, { duration: 200, interpolate: "linear" });
      },

      middle(): Point {
        const [{ x, y, zoom }, { width, height }] = [getViewport(), size()];
        return { x: (width / 2 - x) / zoom - WIDTH / 2, y: (height / 2 - y) / zoom - HEIGHT / 2 };
      },
    };
  }, [frame, getViewport, setViewport]);
}
