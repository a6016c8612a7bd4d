// The gestures of the Select tool: resize by a grip, move, or sweep up marks.

import { bounds, distance, minus } from "/figures/geometry.js";
import { toast } from "../dialogs.js";
import { handles } from "./handles.js";
import { commitSelected, pick, selectMarks, selected, withSelected } from "./selection.js";
import { contains, crossesItself, moved } from "./shapes.js";

export function gripAt(store, point, { pixel, reach }) {
  const grips = store.selection ? handles(store.selection.kind, selected(store), pixel) : [];
  const near = grips.filter(({ at }) => distance(at, point) < reach);
  return near.toSorted((a, b) => distance(a.at, point) - distance(b.at, point))[0];
}

export function select(store, start, hand) {
  const grip = gripAt(store, start, hand);
  if (grip) return reshape(store, grip.drag);
  const found = pick(store, start, hand.reach);
  const held = store.selection?.indices ?? [];
  if (!found || (hand.shift && found.kind !== "marks")) return sweep(store, start);
  if (found.kind === "marks" && hand.shift) found.indices = [...new Set([...held, ...found.indices])];
  else if (found.kind === "marks" && held.includes(found.indices[0])) found.indices = held;
  store.set({ selection: found });
  return found.kind === "arena" ? {} : drag(store, start);
}

function drag(store, start) {
  const item = selected(store);
  return reshape(store, (point) => moved(item, minus(point, start)));
}

function reshape(store, itemAt) {
  return {
    move: (point, { shift }) => store.set({ draft: { mission: withSelected(store, itemAt(point, shift)) } }),
    end() {
      const mission = store.draft?.mission;
      if (mission && crossesItself(mission.arena.corners)) toast("The outer wall cannot cross itself.");
      else if (mission) commitSelected(store, mission);
    },
  };
}

function sweep(store, start) {
  store.set({ selection: null });
  return {
    move: (point) => store.set({ draft: { marquee: bounds([start, point]) } }),
    end: (point) => selectMarks(store, (mark) => contains(bounds([start, point]), mark)),
  };
}
