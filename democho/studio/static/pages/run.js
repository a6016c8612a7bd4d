// One design: its progress, and then its result.

import { html, put } from "/figures/dom.js";
import { api, drawingPath, go, refresh, runPath } from "../api.js";
import { pause } from "../connection.js";
import { toast } from "../dialogs.js";
import { icon } from "../icons.js";
import { saved } from "../sessions.js";
import { button, link, once, spacer, topBar } from "../widgets.js";
import { designsOf } from "./comparison.js";
import { outcomeCard } from "./outcomes.js";
import { progressView } from "./progress.js";
import { copyOfArena, downloads, showResult } from "./result.js";

const POLL_SECONDS = 0.25;

const isOver = ({ state }) => state === "finished" || state === "unfinished";

export async function runPage(id, signal) {
  const { mission, origin } = await api.get(runPath(id));
  document.title = `${mission.name} · democho`;
  const paired = origin.outcomes.length > 1 ? origin.outcomes : [];
  const outcomes = (await Promise.all(paired.map((other) => outcomeCard(other, id).catch(() => null)))).filter(Boolean);
  const [body, actions] = [html("div", { class: "result" }), html("span", { class: "actions" })];
  const warning = origin.warning && html("p", { class: "card caution" }, icon("warning"), origin.warning);

  const earlier = html("div", { class: "card" });
  const listEarlier = () => origin.drawing && put(earlier, designsOf(origin.drawing));

  async function follow() {
    const live = progressView(id, mission);
    const last = await watch(id, signal, (status) => {
      outcomes.find((outcome) => outcome.id === id)?.update(status);
      if (isOver(status)) return;
      if (!body.contains(live.element[0])) put(body, warning, live.element);
      if (status.kept && !actions.children.length) put(actions, downloads(id));
      live.update(status);
    });
    if (last?.state === "unfinished") put(body, unfinished(last, resume));
    if (last?.state !== "finished") return;
    if (!body.children.length) put(body, html("p", { class: "card notice muted" }, "Replaying the swarm…"));
    if (last.failure) toast(`The design could not carry on, and its result is kept: ${last.failure}`, { tone: "bad" });
    const buttons = await showResult(id, origin, body);
    put(actions, last.stopped_early && button("Carry on designing", resume, { symbol: "play" }), buttons);
    if (listEarlier()) body.append(earlier);
  }
  const resume = once(() => api.post(`${runPath(id)}/resume`).then(refresh));
  follow().catch((error) => {
    if (error.status !== 0) throw error;
    addEventListener("reconnected", refresh, { signal });
  });
  for (const outcome of outcomes) if (outcome.id !== id) watch(outcome.id, signal, outcome.update).then(listEarlier);

  const back = origin.drawing && link("Drawing", `#/${drawingPath(origin.drawing)}`, "back", "quiet");
  const edit =
    (!origin.drawing || origin.changes.length > 0) &&
    button("Edit this arena", () => editCopy(id), { symbol: "paint" });
  return [
    topBar(back, html("h1", {}, mission.name), spacer(), edit, actions),
    html(
      "main",
      { class: "run" },
      outcomes.length > 1 &&
        html(
          "nav",
          { class: "outcomes" },
          outcomes.map(({ element }) => element),
        ),
      body,
    ),
  ];
}

/** Give each status to `update` until the design is over, and return the last. A silent server is waited for. */
async function watch(id, signal, update) {
  while (!signal.aborted) {
    try {
      const status = await api.get(`${runPath(id)}/status`);
      update(status);
      if (isOver(status)) return status;
      await pause(POLL_SECONDS);
    } catch (error) {
      if (error.status !== 0) throw error;
      await pause(1);
    }
  }
}

function unfinished({ failure }, resume) {
  return html(
    "section",
    { class: "card notice" },
    html("h2", {}, failure ? "This design failed" : "This design has not finished"),
    html("p", {}, failure ?? "It was stopped or interrupted, and can carry on from where it was."),
    button(failure ? "Try again" : "Carry on", resume, { symbol: "play", kind: "primary" }),
  );
}

const editCopy = async (id) => go(drawingPath(await saved(await copyOfArena(id))));
