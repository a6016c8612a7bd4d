// The grips of a selection. Each is `at` a point, and `drag(point, shift)` gives the item as it would then be.

import { CORNERS, between, bounds, distance, minus, onBox, plus, times, turn } from "/figures/geometry.js";
import { SMALLEST, bearing, sides, snapped, stretched } from "./shapes.js";

const EDGES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const MOST_CORNER_GRIPS = 48;

/** `pixel` is the length of a screen pixel in metres. */
export function handles(kind, item, pixel) {
  if (kind === "arena") return item.corners.length > MOST_CORNER_GRIPS ? [] : cornerGrips(item);
  if (kind === "walls") return wallGrips(item);
  if (item.radius) return circleGrips(item);
  if (item.size) return [...boxGrips(item), turnGrip(item, pixel)];
  const points = item.corners ?? item.points ?? [];
  return points.length > 1 ? scaleGrips(item, points, item.points ? 0.05 + (item.width ?? 0) / 2 : 0) : [];
}

const circleGrips = (circle) =>
  EDGES.map((edge) => ({
    at: plus(circle.centre, times(edge, circle.radius)),
    drag: (point) => ({ ...circle, radius: Math.max(SMALLEST, distance(point, circle.centre)) }),
  }));

const boxGrips = (box) =>
  [...CORNERS, ...EDGES].map((grip) => ({
    at: onBox(box, grip),
    drag(point) {
      const anchor = onBox(box, times(grip, -1));
      const reach = turn(minus(point, anchor), -box.angle);
      const size = box.size.map((length, axis) => (grip[axis] ? Math.max(SMALLEST, reach[axis] * grip[axis]) : length));
      return { ...box, size, centre: onBox({ centre: anchor, size, angle: box.angle }, grip) };
    },
  }));

const turnGrip = (box, pixel) => ({
  at: plus(box.centre, turn([0, box.size[1] / 2 + 26 * pixel], box.angle)),
  look: "turn",
  drag: (point, shift) => ({ ...box, angle: snapped(bearing(minus(point, box.centre)) - 90, shift) }),
});

export function wallBetween(from, to, thickness, strict) {
  const [angle, length] = [snapped(bearing(minus(to, from)), strict), Math.max(SMALLEST, distance(from, to))];
  return { centre: plus(from, turn([length / 2, 0], angle)), size: [length, thickness], angle };
}

function wallGrips(wall) {
  const ends =
    wall.size[0] >= wall.size[1]
      ? [
          [1, 0],
          [-1, 0],
        ]
      : [
          [0, 1],
          [0, -1],
        ];
  return ends.map((end) => ({
    at: onBox(wall, end),
    drag: (point, shift) => ({
      ...wall,
      ...wallBetween(onBox(wall, times(end, -1)), point, Math.min(...wall.size), shift),
    }),
  }));
}

function scaleGrips(item, points, margin) {
  const { centre, size } = bounds(points);
  const frame = { centre, size: plus(size, [2 * margin, 2 * margin]) };
  return CORNERS.map((corner) => {
    const [at, anchor] = [onBox(frame, corner), onBox({ centre, size }, times(corner, -1))];
    const factor = (pull, axis) => (size[axis] < SMALLEST ? 1 : Math.max(0.1, 1 + (pull * corner[axis]) / size[axis]));
    return { at, drag: (point) => stretched(item, anchor, minus(point, at).map(factor)) };
  });
}

/** A corner dropped on its neighbour goes, and the middle of a side pulls out a new one. */
function cornerGrips(arena) {
  const { corners } = arena;
  const merges = (k, point) =>
    corners.length > 3 &&
    [corners.at(k - 1), corners[(k + 1) % corners.length]].some((other) => distance(other, point) < 0.05);
  return sides(corners).flatMap(([corner, next], k) => [
    {
      at: corner,
      drag: (point) => ({ ...arena, corners: merges(k, point) ? corners.toSpliced(k, 1) : corners.with(k, point) }),
    },
    {
      at: between(corner, next),
      look: "add",
      drag: (point) => ({ ...arena, corners: corners.toSpliced(k + 1, 0, point) }),
    },
  ]);
}
