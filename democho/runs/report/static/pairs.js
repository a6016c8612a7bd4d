// Plays tracked runs over their trails, each beside a run that was simulated from the same starts.

import { html, put, svg } from "./dom.js";
import { Player } from "./player.js";

export function showPairs(root, { mission, stages, pairs }) {
  for (const place of root.querySelectorAll("[data-pair]")) {
    const { tracked, simulated } = pairs[place.dataset.pair];
    const shortened = { ...mission, seconds: tracked.times.at(-1) };
    const follower = simulated && withTrails(new Player(mission, stages), simulated);
    const leader = new Player(shortened, stages, { lasts: 20, onFrame: () => follower?.seek(leader.time) });
    withTrails(leader, tracked);
    if (place.dataset.pair > 0) leader.seek(shortened.seconds); // one run at a time draws the eye enough
    const side = (player, title) => html("figure", {}, html("figcaption", {}, title), player.element.firstChild);
    put(
      place,
      side(leader, "Tracked"),
      follower && side(follower, "Simulated, from the same starts"),
      leader.element,
    );
  }
}

function withTrails(player, packed) {
  player.queue(packed);
  const frames = packed.times.map((time) => player.replay.at(time));
  const trails = frames[0].map((_, robot) => `M${frames.map((frame) => frame[robot].place).join("L")}`);
  player.swarm.before(svg("path", { class: "trails", d: trails.join("") }));
  return player;
}
