// A swarm that follows the brush: the best machine at hand plays in the side panel, and improves for a while.

import { html, put } from "/figures/dom.js";
import { api } from "../api.js";
import { playerFor } from "../pages/playback.js";
import { checkbox, synced } from "../widgets.js";
import { prefer } from "./preferences.js";
import { whenResting } from "./resting.js";

const REST_SECONDS = 0.05;
const PACE = { lasts: 2, rests: 1.5 };

export function previewPanel(store, signal) {
  const [screen, note] = [html("div", { class: "screen" }), html("p", { class: "muted" })];
  let shown = {}; // the mission and the answers that the screen is for

  async function work(wish, isCurrent) {
    let [player, controller, found] = [];
    if (!screen.children.length) put(note, "Getting a swarm ready. The very first takes a while.");
    do {
      found = await api.post("preview", wish);
      if (!isCurrent()) return;
      shown = { mission: store.mission, answers: store.answers };
      if (!player) put(screen, (player = playerFor(found.mission, PACE)).element);
      if (found.controller !== controller) player.queue(found.replay);
      controller = found.controller;
      put(note, captionOf(found, wish.answers));
      screen.sync();
    } while (!found.last);
  }

  function idle(reason) {
    put(screen);
    put(note, reason ? "There is no preview of the drawing as it is now." : "Paint, and a swarm will try it here.");
  }

  const paused = () => !store.preview || store.designing;
  whenResting(store, signal, { seconds: REST_SECONDS, work, idle, paused });
  synced(screen, () => {
    screen.classList.toggle("stale", store.busy || shown.mission !== store.mission || shown.answers !== store.answers);
  });
  const toggle = checkbox(
    "Show a preview",
    () => store.preview,
    (preview) => prefer(store, { preview }),
  );
  const body = synced(html("div", { class: "stack" }, screen, note), (own) => (own.hidden = !store.preview));
  return html("section", { class: "preview", "aria-label": "Preview" }, html("h2", {}, "Preview", toggle), body);
}

function captionOf({ cued, last }, { floor_fixed }) {
  const cues = cued ? `, with a guess at ${floor_fixed ? "lamps" : "cues"}` : "";
  return `A quick try${cues}. ${last ? "Design goes on from it." : "Still improving…"}`;
}
