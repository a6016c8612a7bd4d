// A design in progress: the best swarm so far replays beside the sketch.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html, plural, put } from "/figures/dom.js";
import { api, runPath, sentence } from "../api.js";
import { button } from "../widgets.js";
import { weighedGoal } from "./goals.js";
import { playback, stagesOf } from "./playback.js";

const PACE = { lasts: 2.6, rests: 0.7 };
const MOST_OVERLAID = 8;
const WAITS = {
  waiting: "Waiting for the other design to finish",
  compiling: "Preparing the simulator, which takes a while only the first time",
  designing: "Trying the first controllers",
};

const tally = ({ episodes, budget }) =>
  `${plural(episodes, "trial run")} so far. It ends by itself when it stops gaining, ` +
  `and at the latest after ${budget.toLocaleString("en-GB")}.`;

export function progressView(id, mission) {
  const { arena, machine, show } = playback(mission, PACE);
  const [stage, count, goals] = [html("h2"), html("span", { class: "muted" }), html("div", { class: "goals" })];
  const bar = html("progress", { "aria-label": "Progress" }); // with no share, as the search decides when it ends
  const stop = button("Stop and keep the best", () => api.post(`${runPath(id)}/stop`), { symbol: "stop" });
  const sketches = stagesOf(mission).map(({ time, drawn }, _, all) => {
    const layers = drawn.slice(0, MOST_OVERLAID).map((one) => drawDemonstration(mission, one));
    const figure = picture(mission, "Your sketch", layers);
    return html("figure", {}, figure, all.length > 1 && html("figcaption", {}, `At ${time} s`));
  });
  const column = (title, content) => html("div", {}, html("h2", {}, title), content);
  const element = [
    html("section", { class: "card progress" }, html("div", {}, stage, count, bar), stop),
    html(
      "section",
      { class: "card live" },
      column("Your sketch", html("div", { class: "sketches" }, sketches)),
      column("The best swarm so far", arena),
      column("Its controller", machine),
    ),
    html("section", { class: "card" }, html("h2", {}, "What it is aiming for"), goals),
  ];

  let [shown, fetching] = [null, false];
  async function fetchBest(best) {
    [shown, fetching] = [best, true];
    await api.get(`${runPath(id)}/best`).then(show, () => (shown = null));
    fetching = false;
  }

  function update(status) {
    put(
      stage,
      status.stopping ? "Stopping, and checking the best so far" : sentence(status.stage ?? WAITS[status.state]),
    );
    put(count, status.budget && tally(status), status.kept && " The earlier result is kept until there is a new one.");
    put(goals, status.goals?.map(weighedGoal)).parentElement.hidden = !status.goals?.length;
    stop.disabled = status.stopping;
    if (status.best && status.best !== shown && !fetching) fetchBest(status.best);
  }
  return { element, update };
}
