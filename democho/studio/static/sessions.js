// A drawing that is open: its store and its saver. It outlives the editor's page, so that undo does too.

import { api, drawingPath } from "./api.js";
import { pause } from "./connection.js";
import { toast } from "./dialogs.js";
import { Store, demonstration, storable } from "./editor/store.js";
import { keepDrying, withStroke } from "./editor/strokes.js";
import { Saver, abandonedDrafts } from "./saving.js";

const STRANDED = "The mission's objective was for the floor as it was, so it is removed. Undo brings both back.";
const sessions = [];

function begin({ mission, ...file }) {
  const [store, saver] = [new Store(mission), new Saver({ name: mission.name, ...file })];
  const hold = () =>
    saver.hold(store.mission.wet.length ? { mission: store.mission, strokes: store.mission.wet } : null);
  const save = () => saver.save(storable(store.mission));
  store.addEventListener("edit", () => (hold(), save()));
  keepDrying(store);
  store.addEventListener("stranded", () => toast(STRANDED));
  saver.addEventListener("refused", ({ detail }) => {
    toast(detail.message, { tone: "bad" });
    store.undo();
  });
  sessions.unshift({ store, saver });
  return sessions[0];
}

/** Save what a closed tab or a stopped server left unsaved. */
export async function recoverDrafts() {
  for (const draft of await abandonedDrafts()) {
    const { mission, strokes } = draft.unfilled ?? { mission: draft.queue.at(-1), strokes: [] };
    const { store, saver } = begin({ ...draft, mission });
    saver.addEventListener("forked", () => toast(`Edits that had not been saved are in a copy, ${saver.id}.toml.`), {
      once: true,
    });
    if (draft.unfilled) {
      const demonstrations = mission.demonstrations.map((one) => ({ ...demonstration(one), key: one.key }));
      store.amend(strokes.reduce(withStroke, { ...mission, demonstrations, wet: [] }));
    }
    await Promise.race([store.settled.then(() => saver.flush()), pause(3)]);
  }
}

export const startDrawing = async (request) => begin(await request);

export async function openDrawing(id) {
  const known = sessions.find(({ saver }) => saver.id === id);
  if (known?.saver.queue.length || known?.store.mission.wet.length) return known;
  const drawing = await api.get(drawingPath(id));
  return known?.saver.revision === drawing.revision ? known : begin(drawing);
}

/** Wait until the file holds all that has been drawn, or fail as soon as it cannot be saved. */
export async function saved({ store, saver }) {
  const listening = new AbortController();
  const failure = new Promise((_, reject) => {
    const check = () => saver.status === "offline" && reject(new Error(saver.reason));
    saver.addEventListener("status", check, { signal: listening.signal });
    check();
  });
  const save = () => (saver.revision === null ? saver.save(storable(store.mission)) : saver.flush());
  await Promise.race([failure, store.settled.then(save)]).finally(() => listening.abort());
  return saver.id;
}

/** Take up what another tab or an editor has saved, if nothing here is unsaved or under way. */
export async function catchUp({ store, saver }) {
  const { revision } = saver;
  const drawing = revision && (await api.get(drawingPath(saver.id)).catch(() => null));
  const quiet = !saver.queue.length && saver.revision === revision && !store.busy;
  if (!drawing || !quiet || drawing.revision === revision) return;
  Object.assign(saver, { revision: drawing.revision, name: drawing.mission.name });
  store.load(drawing.mission);
  toast("This drawing was changed elsewhere, and now shows those changes.");
}
