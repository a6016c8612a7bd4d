// What is under the pointer, and what can be done to the selection.

import { ROBOT_RADIUS, bounds, distance, lightSpot, outline, span } from "/figures/geometry.js";
import { offerAfter } from "./following.js";
import { contains, distanceToEdge, distanceToLine, moved, tidy } from "./shapes.js";
import { withDemonstration } from "./store.js";

const LISTS = ["patches", "walls", "lights", "start_regions"];
export const PAINT = ["strokes", "areas"];

const listOf = ({ mission, demonstration }, kind) => (PAINT.includes(kind) ? demonstration : mission)[kind];

const withList = ({ mission, demonstration }, kind, list) =>
  PAINT.includes(kind) ? withDemonstration(mission, demonstration.key, { [kind]: list }) : { ...mission, [kind]: list };

/** The topmost thing within `reach` of a point. */
export function pick({ mission, demonstration }, point, reach) {
  const gaps = demonstration.points.map((mark) => distance(mark, point));
  const least = Math.min(...gaps);
  if (least < Math.max(ROBOT_RADIUS, reach)) return { kind: "marks", indices: [gaps.indexOf(least)] };
  const nearEdge = (shape) => distanceToEdge(shape, point) < reach;
  const tests = [
    ["lights", (light) => distance(lightSpot(mission, light.position), point) < Math.max(reach, 0.04 * span(mission))],
    ["walls", (wall) => contains(wall, point) || nearEdge(wall)],
    [
      "start_regions",
      (region) => distanceToEdge(region, point) < Math.min(reach, distanceToEdge(mission.arena, point)),
    ],
    ["patches", (patch) => nearEdge(patch) && !nearEdge(mission.arena)], // or one under paint could not be taken
    ["strokes", ({ points, width }) => distanceToLine(points, point) < Math.max(width / 2, ROBOT_RADIUS, reach)],
    ["areas", (area) => contains(area, point)],
    ["patches", (patch) => contains(patch, point) && !nearEdge(mission.arena)],
    // A start region as wide as the arena is taken by its edge only, or the floor could never be.
    [
      "start_regions",
      (region) => contains(region, point) && Math.min(...bounds(outline(region)).size) < 0.6 * span(mission),
    ],
  ];
  for (const [kind, test] of tests) {
    const index = listOf({ mission, demonstration }, kind).findLastIndex(test);
    if (index >= 0) return { kind, index };
  }
  return nearEdge(mission.arena) ? { kind: "arena" } : null;
}

export function selected({ shown, demonstration, selection }) {
  if (!selection) return null;
  if (selection.kind === "marks") return { points: selection.indices.map((index) => demonstration.points[index]) };
  return selection.kind === "arena"
    ? shown.arena
    : listOf({ mission: shown, demonstration }, selection.kind)[selection.index];
}

/** The mission with `item` in place of the selection. */
export function withSelected(store, item) {
  const { mission, selection } = store;
  if (selection.kind === "arena") return { ...mission, arena: tidy(item) };
  if (selection.kind !== "marks")
    return withList(store, selection.kind, listOf(store, selection.kind).with(selection.index, tidy(item)));
  const points = [...store.demonstration.points];
  tidy(item).points.forEach((point, k) => (points[selection.indices[k]] = point));
  return withMarks(store, points);
}

export const withMarks = (store, points) => withDemonstration(store.mission, store.demonstration.key, { points });

/** A mission has start regions or fixed starts, not both. */
export const withAdded = (mission, kind, ...items) => ({
  ...mission,
  [kind]: [...mission[kind], ...tidy(items)],
  fixed_starts: kind === "start_regions" ? [] : mission.fixed_starts,
});

/** Commit a change to the selection. If that moves a patch, what was drawn on it is offered the same move. */
export function commitSelected(store, mission, options) {
  const { kind, index } = store.selection;
  const offer = kind === "patches" ? offerAfter(store, store.mission.patches[index], mission, index) : null;
  store.commit(mission, { ...options, offer });
}

export const change = (store, fields) => commitSelected(store, withSelected(store, { ...selected(store), ...fields }));

export function nudge(store, offset) {
  if (store.selection.kind !== "arena")
    commitSelected(store, withSelected(store, moved(selected(store), offset)), { merge: "nudge" });
}

export function remove(store) {
  const { kind, index, indices } = store.selection ?? {};
  if (index !== undefined)
    store.commit(withList(store, kind, listOf(store, kind).toSpliced(index, 1)), { selection: null });
  if (kind !== "marks") return;
  const doomed = new Set(indices);
  store.commit(
    withMarks(
      store,
      store.demonstration.points.filter((_, k) => !doomed.has(k)),
    ),
    { selection: null },
  );
}

export function duplicate(store) {
  const { kind } = store.selection;
  if (kind === "arena") return;
  const copy = tidy(moved(selected(store), [0.1, -0.1]));
  if (kind !== "marks")
    return store.commit(withList(store, kind, [...listOf(store, kind), copy]), {
      selection: { kind, index: listOf(store, kind).length },
    });
  const { points } = store.demonstration;
  const indices = copy.points.map((_, k) => points.length + k);
  store.commit(withMarks(store, [...points, ...copy.points]), { selection: { kind, indices } });
}

export function selectMarks(store, test = () => true) {
  const indices = store.demonstration.points.flatMap((point, index) => (test(point) ? [index] : []));
  store.set({ tool: "select", selection: indices.length ? { kind: "marks", indices } : null, draft: null });
}

/** For the keyboard: each part of the arena and of the paint in turn. */
export function selectNext(store) {
  const parts = [...LISTS, ...PAINT].flatMap((kind) => listOf(store, kind).map((_, index) => ({ kind, index })));
  const all = [...parts, { kind: "arena" }];
  const at = all.findIndex(({ kind, index }) => kind === store.selection?.kind && index === store.selection.index);
  store.set({ tool: "select", selection: all[(at + 1) % all.length] });
}

/** The new thing is selected, ready to be adjusted. */
export function addAndSelect(store, kind, ...items) {
  const mission = withAdded(store.mission, kind, ...items);
  store.commit(mission, { tool: "select", selection: { kind, index: mission[kind].length - 1 } });
}
