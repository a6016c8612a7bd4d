// Fills the places that sections.html leaves for pictures of the arena.

import { overlaid, picture, swarm } from "./arena.js";
import { html, plural, put, svg } from "./dom.js";
import { Player } from "./player.js";

export function showFigures(root, { mission, stages, replay }) {
  const pictures = {
    demonstrations: (stage) =>
      picture(
        mission,
        "Demonstrations",
        region("paint", stage.paint),
        overlaid("avoided", stage.avoided),
        overlaid("marks", stage.demonstrations),
      ),
    runs: (stage) => picture(mission, "Robots over many runs", overlaid("robots", stage.runs)),
    samples: (stage) => stage.samples.map((run) => markedRun(mission, run)),
    replay() {
      const player = new Player(mission, stages, { onFrame: (robots) => lightStates(root, robots) });
      player.queue(replay);
      return player.element;
    },
  };
  for (const place of root.querySelectorAll("[data-picture]")) {
    put(place, pictures[place.dataset.picture](stages[place.dataset.stage]));
  }
}

const region = (kind, d) => svg("path", { class: `region ${kind}`, d });

/** One run over the drawing, with the robots and the parts that miss. */
function markedRun(mission, { on, off, shape, misses, caption }) {
  const crosses = off.map(([x, y]) => `M${x - 0.015} ${y - 0.015}l.03 .03m0 -.03l-.03 .03`).join("");
  const layers = [region("paint", shape), region("misses", misses), swarm("robots", on), swarm("astray", off)];
  const drawn = picture(mission, "One run", layers, svg("path", { class: "crosses", d: crosses }));
  return html("figure", {}, drawn, caption && html("figcaption", {}, caption));
}

/** Light each state of the diagram by how many robots are in it. */
export function lightStates(root, robots) {
  for (const card of root.querySelectorAll(".diagram .state")) {
    const count = robots.filter((robot) => robot.state === Number(card.dataset.state)).length;
    card.querySelector(".glow").setAttribute("opacity", count / robots.length);
    card.querySelector(".count").textContent = plural(count, "robot");
  }
}
