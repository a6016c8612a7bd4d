// What is wrong with a drawing. A robot in a wall shows as it moves; the server then has the last word.

import { plural } from "/figures/dom.js";
import { ROBOT_RADIUS, bounds, outline } from "/figures/geometry.js";
import { api, sentence } from "../api.js";
import { pause } from "../connection.js";
import { contains, distanceToEdge } from "./shapes.js";
import { selected } from "./selection.js";
import { isDrawn, storable } from "./store.js";

const MOST_PAIRS = 20_000; // of marks and walls, to test at every move

const wallsToTest = ({ walls }, points) => (points.length * walls.length > MOST_PAIRS ? [] : walls);

/** These may stay, since only a centre in a wall is a fault, but no robot could stand there. */
export function overlappingMarks(mission, { points }) {
  const walls = [mission.arena, ...wallsToTest(mission, points)];
  return points.filter((point) => walls.some((wall) => distanceToEdge(wall, point) < 0.6 * ROBOT_RADIUS));
}

/** The reason against each bad mark of a demonstration, by index. */
export function badMarks({ shown, check }, { points }) {
  const walls = wallsToTest(shown, points);
  const reason = (point) => {
    if (!contains(shown.arena, point)) return "is outside the arena";
    if (walls.some((wall) => contains(wall, point))) return "is inside a wall";
    return (
      check.mission?.walls === shown.walls && check.mission.arena === shown.arena && check.marks.get(String(point))
    );
  };
  return new Map(points.map((point, index) => [index, reason(point)]).filter(([, why]) => why));
}

/** One sentence, or null if nothing stands in the way of a design. */
export function problemOf(store) {
  const reasons = [...badMarks(store, store.demonstration).values()];
  const count = reasons.filter((reason) => reason === reasons[0]).length;
  if (count) return `${plural(count, "robot")} ${count > 1 ? reasons[0].replace("is", "are") : reasons[0]}.`;
  if (store.check.fault) return sentence(store.check.fault);
  const problem = heldBy(store, store.demonstration)?.problem;
  if (problem) return sentence(problem[1]);
  return faultyDemonstration(store) && !store.draft ? "Another demonstration has a problem." : null;
}

/** What the server made of a demonstration's paint, if that is still the same: robots `held`, `shares`, a `problem`. */
export function heldBy({ check, shown }, one) {
  const known = check.paint.get(one.key);
  const same = known?.of.strokes === one.strokes && known.of.areas === one.areas;
  return same && known.of.points.length === one.points.length && check.mission.robots === shown.robots ? known : null;
}

/** Select what the problem is about, and bring it into view. */
export function showProblem(store, viewport) {
  if (!badMarks(store, store.demonstration).size && !isFaulty(store, store.demonstration))
    store.current = (faultyDemonstration(store) ?? store.demonstration).key;
  store.set({ tool: "select", selection: culprit(store) });
  const item = selected(store);
  if (item) viewport.reveal(item.position ?? item.points?.[0] ?? bounds(outline(item)).centre);
}

function culprit(store) {
  const indices = [...badMarks(store, store.demonstration).keys()];
  if (indices.length) return { kind: "marks", indices };
  if (store.check.fault) return store.check.mission === store.mission ? store.check.culprit : null;
  const [index] = heldBy(store, store.demonstration)?.problem ?? [];
  const strokes = store.demonstration.strokes.length;
  if (index === undefined) return null;
  return index < strokes ? { kind: "strokes", index } : { kind: "areas", index: index - strokes };
}

export const isFaulty = (store, one) =>
  Boolean(heldBy(store, one)?.problem) ||
  (store.check.marks.size > 0 && one.points.some((point) => store.check.marks.has(String(point))));

export const faultyDemonstration = (store) => store.mission.demonstrations.find((one) => isFaulty(store, one));

export async function checkNow(store) {
  const { mission } = store;
  const { marks, paint, ...found } = await api.post("check", { mission: storable(mission) });
  const reasons = new Map(marks.map(([point, reason]) => [String(point), reason]));
  const drawn = mission.demonstrations.filter(isDrawn);
  const held = new Map(paint.map((one, k) => [drawn[k].key, { ...one, of: drawn[k] }]));
  if (mission === store.mission) store.set({ check: { ...found, mission, marks: reasons, paint: held } });
}

/** Check after each change, with one request at a time. */
export function keepChecking(store, signal) {
  let [checked, waiting] = [null, false];
  const check = async () => {
    if (signal.aborted || waiting || checked === store.mission) return;
    [checked, waiting] = [store.mission, true];
    const error = await checkNow(store).catch((failure) => failure); // the saver reports it
    if (error?.status === 0) await pause(1).then(() => (checked = null));
    waiting = false;
    check();
  };
  store.addEventListener("change", check, { signal });
  check();
}
