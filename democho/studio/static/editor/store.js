// The state of the editor. A mission is never changed in place, so undo is a list of earlier ones.

import { preferences } from "./preferences.js";

const MOST_UNDOS = 500;
const MERGE_MS = 800;

const BLANK = { points: [], strokes: [], areas: [], time: null, anywhere: false, avoid: false };

/** In the editor a demonstration also has a `key`, and a mission its `wet` strokes. */
export const demonstration = (fields) => ({ ...BLANK, ...fields, key: crypto.randomUUID() });

export const isPainted = ({ strokes, areas }) => strokes.length + areas.length > 0;
export const isDrawn = (one) => one.points.length > 0 || isPainted(one);

export function storable({ wet, ...mission }) {
  const stored = (one) => Object.fromEntries(Object.keys(BLANK).map((field) => [field, one[field]]));
  return { ...mission, demonstrations: mission.demonstrations.filter(isDrawn).map(stored) };
}

function editable(mission) {
  const demonstrations = mission.demonstrations.length ? mission.demonstrations : [{}];
  return { ...mission, wet: [], demonstrations: demonstrations.map(demonstration) };
}

export const withDemonstration = (mission, key, changes) => ({
  ...mission,
  demonstrations: mission.demonstrations.map((one) => (one.key === key ? { ...one, ...changes } : one)),
});

/** An objective's regions lie on patches, and cannot be seen. They would stay behind when one is moved or deleted. */
const strandsObjective = (before, after) =>
  after.objective?.regions.length > 0 &&
  after.objective === before.objective &&
  before.patches.some((patch) => !after.patches.includes(patch));

/**
 * Announces "change" for anything that shows, and as well "edit" when there is something to save, and "stranded" when an
 * edit takes the objective with it.
 */
export class Store extends EventTarget {
  tool = "paint";
  selection = null; // { kind, index }, or { kind: "marks", indices }
  draft = null; // what a gesture shows until it ends: a mission, a stroke or a marquee
  gesture = null;
  cursor = null;
  offer = null; // to take the drawing along with a patch that has moved
  check = { fault: null, marks: new Map(), paint: new Map() };
  answers = null; // see answers.js
  designing = false; // from the press of Design until its page opens
  past = [];
  future = [];
  settled = Promise.resolve(); // when no stroke is wet
  #merging = {};

  constructor(mission) {
    super();
    Object.assign(this, preferences());
    this.mission = editable(mission);
    this.current = this.mission.demonstrations[0].key;
    if (mission.demonstrations.length) this.tool = "select";
  }

  get shown() {
    return this.draft?.mission ?? this.mission;
  }

  get demonstration() {
    const all = this.shown.demonstrations;
    return all.find(({ key }) => key === this.current) ?? all[0];
  }

  get busy() {
    return Boolean(this.gesture || this.mission.wet.length);
  }

  set(changes) {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }

  /** One step to undo. Steps in quick succession with the same `merge` count as one. */
  commit(mission, { merge, ...changes } = {}) {
    const again = merge && merge === this.#merging.merge && performance.now() - this.#merging.at < MERGE_MS;
    this.#merging = { merge, at: performance.now() };
    const past = again ? this.past : [...this.past.slice(-MOST_UNDOS), this.#step()];
    const stranded = strandsObjective(this.mission, mission);
    if (stranded) mission = { ...mission, objective: null };
    this.#edit({ mission, past, future: [], draft: null, offer: null, ...changes });
    if (stranded) this.dispatchEvent(new Event("stranded"));
  }

  /** Finish the last step, and add none. */
  amend(mission, changes) {
    this.#edit({ mission, ...changes });
  }

  /** Show another version of the file, which needs no saving. */
  load(mission) {
    this.set({ mission: editable(mission), past: [...this.past, this.#step()], future: [], selection: null });
  }

  undo() {
    if (this.past.length) this.#return(this.past.at(-1), this.past.slice(0, -1), [...this.future, this.#step()]);
  }

  redo() {
    if (this.future.length) this.#return(this.future.at(-1), [...this.past, this.#step()], this.future.slice(0, -1));
  }

  #step() {
    return { mission: this.mission, current: this.current };
  }

  #return(step, past, future) {
    this.#merging = {};
    this.#edit({ ...step, past, future, selection: null, draft: null, gesture: null });
  }

  #edit(changes) {
    this.set(changes);
    this.dispatchEvent(new Event("edit"));
  }
}
