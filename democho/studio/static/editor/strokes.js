// Strokes join the drawing at once. An outline, or a rub across an area, needs the server's geometry: until that
// answers it is "wet", plain data in the mission, so that it shows, can be undone and is kept in a draft.

import { ROBOT_RADIUS } from "/figures/geometry.js";
import { about, api } from "../api.js";
import { pause } from "../connection.js";
import { toast } from "../dialogs.js";
import { withAdded } from "./selection.js";
import { simplified, tidy } from "./shapes.js";
import { isPainted, withDemonstration } from "./store.js";

const RETRY_SECONDS = 1;

/** A stroke has the `key` of the demonstration that it paints, or the `colour` of the patch that it encloses. */
export function withStroke(mission, stroke) {
  const { key, kind, points, radius } = tidy(stroke);
  const drawn = mission.demonstrations.find((one) => one.key === key);
  if (drawn && kind !== "rub") mission = withDemonstration(mission, key, leavingRoom(drawn, mission.robots));
  if (kind !== "line") return { ...mission, wet: [...mission.wet, tidy(stroke)] };
  const { strokes } = mission.demonstrations.find((one) => one.key === key);
  return withDemonstration(mission, key, {
    strokes: [...strokes, { points: simplified(points), width: 2 * radius, share: null }],
  });
}

/** Marks that take the whole swarm would leave the first paint no robot, so they become dabs of paint too. */
function leavingRoom(drawn, robots) {
  const { points } = drawn;
  if (isPainted(drawn) || points.length < robots || points.length >= about.limits.paint) return {};
  return { points: [], strokes: points.map((point) => ({ points: [point], width: 3 * ROBOT_RADIUS, share: null })) };
}

/** Has the server work out the wet strokes, oldest first, for as long as the store lives. */
export function keepDrying(store) {
  let working = false;
  store.addEventListener("edit", () => {
    if (working || !store.mission.wet.length) return;
    working = true;
    store.settled = (async () => {
      do await dryFirst(store);
      while (store.mission.wet.length);
      working = false;
    })();
  });
}

async function dryFirst(store) {
  const stroke = store.mission.wet[0];
  const { key, colour, kind, points, radius } = stroke;
  const areasNow = () => store.mission.demonstrations.find((one) => one.key === key)?.areas;
  const areas = areasNow();
  const request =
    kind === "rub"
      ? api.post("rub", { areas: areas ?? [], eraser: { points, width: 2 * radius } })
      : api.post("enclose", { points });
  const pieces = await request.catch((error) => error);
  if (pieces.status === 0 || store.gesture) return pause(pieces.status === 0 ? RETRY_SECONDS : 0.1);
  if (store.mission.wet[0] !== stroke || areasNow() !== areas) return;
  const mission = { ...store.mission, wet: store.mission.wet.slice(1) };
  if (pieces instanceof Error) {
    toast(pieces.message, { tone: "bad" });
    store.amend(mission);
  } else if (colour) {
    store.amend(withAdded(mission, "patches", ...pieces.map(({ corners, holes }) => patch(corners, holes, colour))));
  } else {
    const changes = { areas: kind === "rub" ? pieces : [...(areas ?? []), ...pieces] };
    store.amend(withDemonstration(mission, key, changes), store.selection?.kind === "areas" && { selection: null });
  }
}

const patch = (corners, holes, colour) => ({ shape: "polygon", corners, holes, colour });
