// What the user has said about a drawing: whether its floor may change, the robots' software, and each term's emphasis.

import { api, drawingPath } from "../api.js";
import { saved } from "../sessions.js";
import { storable } from "./store.js";

const pathOf = (id) => `${drawingPath(id)}/answers`;

export async function loadAnswers({ store, saver }) {
  const { format, ...answers } = await api.get(pathOf(saver.id));
  store.set({ answers });
}

/** An answer that cannot be saved is taken back. They are saved one after another, so that the last one stays. */
export async function answer(session, changes) {
  const { store } = session;
  const before = store.answers;
  store.set({ answers: { ...before, ...changes } });
  const save = async () => api.put(pathOf(await saved(session)), store.answers);
  try {
    await (session.answering = (session.answering ?? Promise.resolve()).then(save, save));
  } catch (error) {
    store.set({ answers: before });
    throw error;
  }
}

/** All that decides a design. */
export const wishOf = ({ mission, answers }) => ({ mission: storable(mission), answers });
