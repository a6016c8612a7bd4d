// The plane of a mission: metres, y up, degrees counter-clockwise. A point is [x, y].

export const ROBOT_RADIUS = 0.035;
const VIEW_MARGIN = 0.03; // of the arena's longer side
const LIGHT_REACH = 0.12; // the same; a light farther out is drawn this far out, in its direction

export const plus = ([x, y], [u, v]) => [x + u, y + v];
export const minus = ([x, y], [u, v]) => [x - u, y - v];
export const times = ([x, y], factor) => [x * factor, y * factor];
export const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
export const between = (from, to, share = 0.5) => plus(from, times(minus(to, from), share));

export function turn([x, y], degrees) {
  const angle = (degrees * Math.PI) / 180;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

export const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

/** The point of a wall or a rectangle that is at `[u, v]`, each from -1 to 1, along its own axes. */
export const onBox = ({ centre, size, angle }, [u, v]) =>
  plus(centre, turn([(u * size[0]) / 2, (v * size[1]) / 2], angle ?? 0));

/** The corners of a circle, a rectangle, a wall or a polygon. */
export function outline(shape) {
  if (shape.corners) return shape.corners;
  if (shape.size) return CORNERS.map((corner) => onBox(shape, corner));
  return Array.from({ length: 72 }, (_, k) => plus(shape.centre, turn([shape.radius, 0], 5 * k)));
}

/** The upright box around some points. */
export function bounds(points) {
  const extreme = (pick) => points.reduce(([x, y], [u, v]) => [pick(x, u), pick(y, v)]);
  const [low, high] = [extreme(Math.min), extreme(Math.max)];
  return { centre: between(low, high), size: minus(high, low) };
}

export const span = (mission) => Math.max(...bounds(mission.arena.corners).size);

/** Where to draw a light, so that a distant one does not shrink the arena. */
export function lightSpot(mission, position) {
  const { centre, size } = bounds(mission.arena.corners);
  const reach = LIGHT_REACH * span(mission);
  const shares = minus(position, centre).map((offset, axis) => (size[axis] / 2 + reach) / Math.abs(offset));
  return between(centre, position, Math.min(1, ...shares));
}

/** The box that a picture of the mission shows. */
export function viewOf(mission) {
  const margin = VIEW_MARGIN * span(mission);
  const lights = mission.lights.filter((light) => light.intensity > 0);
  const rims = lights.flatMap((light) => outline({ centre: lightSpot(mission, light.position), radius: margin }));
  const { centre, size } = bounds([...mission.arena.corners, ...rims]);
  return { centre, size: plus(size, [2 * margin, 2 * margin]) };
}
