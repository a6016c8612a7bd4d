// Geometry of the things in a mission: circles, boxes, polygons, lights and sets of marks.

import { between, distance, minus, outline, plus, turn } from "/figures/geometry.js";

export const SMALLEST = 0.01;

/** Without the noise of arithmetic, but with every digit that anyone types. */
export const tidy = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) => (typeof part === "number" ? Number(part.toFixed(6)) : part));

export const toMillimetres = (point) => point.map((length) => Number(length.toFixed(3)));

/** Without the points that lie within a millimetre of the line through their neighbours (Douglas and Peucker). */
export function simplified(points) {
  if (points.length < 3) return points;
  const ends = [points[0], points.at(-1)];
  const gaps = points.map((point) => distanceToSegment(point, ends));
  const k = gaps.indexOf(Math.max(...gaps));
  return gaps[k] < 0.001 ? ends : [...simplified(points.slice(0, k + 1)).slice(0, -1), ...simplified(points.slice(k))];
}

export const distanceToLine = (points, point) =>
  Math.min(...points.map((from, k) => distanceToSegment(point, [from, points[k + 1] ?? from])));

/** The item with `map` applied to each point that places it. */
export function mapPoints(item, map) {
  const changed = { ...item };
  for (const key of ["centre", "position"]) if (item[key]) changed[key] = map(item[key]);
  for (const key of ["corners", "points"]) if (item[key]) changed[key] = item[key].map(map);
  if (item.holes) changed.holes = item.holes.map((hole) => hole.map(map));
  return changed;
}

export const moved = (item, offset) => mapPoints(item, (point) => plus(point, offset));

/** Scaled about a point by `[across, up]`. A circle stays a circle, and a box a box. */
export function stretched(item, anchor, [across, up]) {
  const scale = ([x, y]) => [x * across, y * up];
  const changed = mapPoints(item, (point) => plus(anchor, scale(minus(point, anchor))));
  if (item.radius) changed.radius = Math.max(SMALLEST, item.radius * Math.sqrt(across * up));
  if (item.width) changed.width = item.width * Math.sqrt(across * up);
  if (item.size) {
    const [along, beside] = [
      [item.size[0], 0],
      [0, item.size[1]],
    ].map((side) => scale(turn(side, item.angle ?? 0)));
    changed.size = [along, beside].map((side) => Math.max(SMALLEST, Math.hypot(...side)));
    if ("angle" in item) changed.angle = bearing(along);
  }
  return changed;
}

export const bearing = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;

/** An angle near a multiple of 45° becomes that, and with `strict` any becomes a multiple of 15°. */
export function snapped(angle, strict) {
  const nearest = (step) => Math.round(angle / step) * step;
  if (strict) return nearest(15);
  return Math.abs(angle - nearest(45)) < 3 ? nearest(45) : Math.round(angle);
}

export const sides = (ring) => ring.map((corner, k) => [corner, ring[(k + 1) % ring.length]]);

function encloses(ring, [x, y]) {
  const crossed = sides(ring).filter(([[a, b], [c, d]]) => b > y !== d > y && x < a + ((y - b) * (c - a)) / (d - b));
  return crossed.length % 2 === 1;
}

export const contains = (shape, point) =>
  encloses(outline(shape), point) && !shape.holes?.some((hole) => encloses(hole, point));

export function distanceToSegment(point, [from, to]) {
  const [[x, y], [u, v]] = [minus(point, from), minus(to, from)];
  return distance(point, between(from, to, Math.min(1, Math.max(0, (x * u + y * v) / (u * u + v * v || 1)))));
}

export const distanceToEdge = (shape, point) =>
  Math.min(...sides(outline(shape)).map((side) => distanceToSegment(point, side)));

export function crossesItself(ring) {
  const leftOf = ([[a, b], [c, d]], [x, y]) => Math.sign((c - a) * (y - b) - (d - b) * (x - a));
  const splits = (side, other) => leftOf(side, other[0]) * leftOf(side, other[1]) < 0;
  const all = sides(ring);
  return all.some((side, k) => all.slice(k + 2).some((other) => splits(side, other) && splits(other, side)));
}
