// Work that waits until the hand rests, and is dropped by the next edit, so that it never delays drawing.

import { pause } from "../connection.js";
import { wishOf } from "./answers.js";
import { isDrawn } from "./store.js";

/**
 * Calls `work(wish, isCurrent)` for the drawing as it is after each edit, one call at a time, or `idle(reason)` if there
 * is no sketch or the server refuses it. `work` should return soon after `isCurrent()` turns false.
 */
export function whenResting(store, signal, { seconds, work, idle, paused = () => false }) {
  let [done, working] = [{}, false];
  const isLike = ({ mission, answers }) => mission === store.mission && answers === store.answers;
  const blocked = () => signal.aborted || store.busy || paused();

  async function catchUp() {
    if (working || blocked() || isLike(done)) return;
    working = true;
    const state = { mission: store.mission, answers: store.answers };
    const isCurrent = () => !blocked() && isLike(state);
    await pause(seconds);
    const drawn = state.mission.demonstrations.some(isDrawn);
    const error = isCurrent() && drawn && (await work(wishOf(state), isCurrent).catch((failure) => failure));
    if (isCurrent() && (error || !drawn)) idle(error?.status === 0 ? "The studio cannot be reached." : error?.message);
    done = isCurrent() ? { ...state, unreached: error?.status === 0 } : {};
    working = false;
    catchUp();
  }
  store.addEventListener("change", catchUp, { signal });
  addEventListener("reconnected", () => done.unreached && ((done = {}), catchUp()), { signal });
  catchUp();
}
