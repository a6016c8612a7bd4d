// Fills the places that sections.html leaves for pictures of the arena.

import { overlaid, picture, swarm } from "./arena.js";
import { plural, put } from "./dom.js";
import { Player } from "./player.js";

export function showFigures(root, { mission, stages, replay }) {
  const pictures = {
    demonstrations: (stage) => picture(mission, "Demonstrations", overlaid("marks", stage.demonstrations)),
    runs: (stage) => picture(mission, "Robots over many runs", overlaid("robots", stage.runs)),
    samples: (stage) => stage.runs.slice(0, 4).map((run) => picture(mission, "One run", swarm("robots", run))),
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

/** Light each state of the diagram by how many robots are in it. */
export function lightStates(root, robots) {
  for (const card of root.querySelectorAll(".diagram .state")) {
    const count = robots.filter((robot) => robot.state === Number(card.dataset.state)).length;
    card.querySelector(".glow").setAttribute("opacity", count / robots.length);
    card.querySelector(".count").textContent = plural(count, "robot");
  }
}
