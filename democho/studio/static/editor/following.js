// When a patch moves, what was drawn on it can follow.

import { ROBOT_RADIUS, bounds, distance, minus, outline, plus } from "/figures/geometry.js";
import { contains, distanceToEdge, moved, tidy } from "./shapes.js";

const centreOf = (patch) => bounds(outline(patch)).centre;
const sizeOf = (patch) => bounds(outline(patch)).size;

/** The offer that stands after a patch has been changed from `before`. Moves in a row count from the first. */
export function offerAfter(store, before, mission, index) {
  const after = mission.patches[index];
  const from = standingOffer(store)?.index === index ? store.offer.from : before;
  const offset = minus(centreOf(after), centreOf(from));
  if (distance(sizeOf(after), sizeOf(from)) > 0.001 || Math.hypot(...offset) < 0.001) return null;
  const carries = mission.demonstrations.some(
    ({ points, strokes, areas }) =>
      points.some((point) => isOn(from, point)) || [...strokes, ...areas].some((paint) => liesOn(from, paint)),
  );
  return carries ? { index, from, offset, patches: mission.patches } : null;
}

export const standingOffer = ({ offer, mission }) => (offer?.patches === mission.patches ? offer : null);

export function takeAlong(store) {
  const { from, offset } = store.offer;
  const follow = (paint) => (liesOn(from, paint) ? tidy(moved(paint, offset)) : paint);
  const demonstrations = store.mission.demonstrations.map((one) => ({
    ...one,
    points: one.points.map((point) => (isOn(from, point) ? tidy(plus(point, offset)) : point)),
    strokes: one.strokes.map(follow),
    areas: one.areas.map(follow),
  }));
  store.commit({ ...store.mission, demonstrations });
}

const isOn = (patch, point) => contains(patch, point) || distanceToEdge(patch, point) < 2 * ROBOT_RADIUS;

function liesOn(patch, { points, corners }) {
  const all = points ?? corners;
  return all.filter((point) => isOn(patch, point)).length > all.length / 2;
}
