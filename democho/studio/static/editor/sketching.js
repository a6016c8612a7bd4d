// The gestures that make a demonstration.

import { ROBOT_RADIUS, distance, span } from "/figures/geometry.js";
import { withMarks } from "./selection.js";
import { tidy } from "./shapes.js";
import { withStroke } from "./strokes.js";

const SPACING = 2 * ROBOT_RADIUS + 0.002;

/** The brush is as wide on the screen in an arena of any size. */
export const brushRadius = (store) => (store.brush * span(store.mission)) / 2.452;

/** A gesture that follows the hand, or with Shift goes straight. */
export function trace(store, start, style) {
  const stroke = { radius: 0, ...style, points: [start] };
  store.set({ draft: { stroke } });
  return {
    move(point, { shift, pixel }) {
      if (shift && stroke.kind === "line") stroke.points = [start, point];
      else if (distance(point, stroke.points.at(-1)) > 3 * pixel) stroke.points.push(point);
      store.set({ draft: { stroke } });
    },
    end: () => store.commit(withStroke(store.mission, stroke)),
  };
}

export const sketch = (store, start, style) => trace(store, start, { ...style, key: store.demonstration.key });

/** A click places one robot, and a drag lays a trail of them. None lands on another. */
export function place(store, start) {
  let points = store.demonstration.points;
  const lay = (point, spacing) => {
    if (points.some((mark) => distance(mark, point) < spacing)) return;
    points = [...points, tidy(point)];
    store.set({ draft: { mission: withMarks(store, points) } });
  };
  lay(start, ROBOT_RADIUS);
  return { move: (point) => lay(point, 1.3 * SPACING), end: () => commitDraft(store) };
}

const commitDraft = (store) => store.draft?.mission && store.commit(store.draft.mission);
