// The eraser takes away single marks, and the paint that it passes over.

import { ROBOT_RADIUS, between, distance, span } from "/figures/geometry.js";
import { contains, distanceToEdge, distanceToSegment, simplified, tidy } from "./shapes.js";
import { withDemonstration } from "./store.js";
import { withStroke } from "./strokes.js";

const CUT_STEP = 0.01; // metres: how finely a stroke is cut

export const eraserRadius = (store) => Math.max(2 * ROBOT_RADIUS, 0.03 * span(store.mission));

export function erase(store, start) {
  const { key, areas } = store.demonstration;
  const rub = { kind: "rub", key, radius: eraserRadius(store), points: [start] };
  let { points, strokes } = store.demonstration;
  let [changed, overArea] = [false, false];
  const erased = () => withDemonstration(store.mission, key, { points, strokes });
  const move = (point) => {
    const path = [rub.points.at(-1), point];
    const gap = (place) => distanceToSegment(place, path) - rub.radius;
    const [marks, pieces] = [points.filter((mark) => gap(mark) > 0), strokes.flatMap((stroke) => cut(stroke, gap))];
    changed ||= marks.length < points.length || strokes.some((stroke) => !pieces.includes(stroke));
    const reaches = (area, place) => contains(area, place) || distanceToEdge(area, place) < rub.radius;
    overArea ||= areas.some((area) => stepped(path).some((place) => reaches(area, place)));
    [points, strokes] = [marks, pieces];
    rub.points.push(point);
    store.set({ draft: { mission: erased(), stroke: overArea && rub } });
  };
  move(start);
  return { move, end: () => (overArea ? store.commit(withStroke(erased(), rub)) : changed && store.commit(erased())) };
}

/** What is left of a stroke where `gap` to the eraser is over half its width. The pieces divide its share by length. */
function cut(stroke, gap) {
  const pieces = [[]];
  for (const point of stepped(stroke.points)) {
    if (gap(point) > stroke.width / 2) pieces.at(-1).push(point);
    else pieces.push([]);
  }
  if (pieces.length === 1) return stroke;
  const left = pieces.filter((piece) => piece.length > 1);
  const share = (piece) => stroke.share && (stroke.share * piece.length) / left.flat().length;
  return left.map((piece) => ({ ...stroke, points: tidy(simplified(piece)), share: share(piece) }));
}

const stepped = (points) =>
  points.flatMap((point, k) => {
    const next = points[k + 1] ?? point;
    const steps = Math.max(1, Math.ceil(distance(point, next) / CUT_STEP));
    return Array.from({ length: steps }, (_, step) => between(point, next, step / steps));
  });
