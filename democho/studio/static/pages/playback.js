// A controller playing in an arena, with its diagram lit in step.

import { drawDemonstration } from "/figures/arena.js";
import { html, put, svg } from "/figures/dom.js";
import { lightStates } from "/figures/figures.js";
import { Player } from "/figures/player.js";

/** The demonstrations to follow, by time. */
export function stagesOf({ demonstrations, seconds }) {
  const wanted = demonstrations.filter(({ avoid }) => !avoid);
  const stages = [...Map.groupBy(wanted, ({ time }) => time ?? seconds)];
  return stages.map(([time, drawn]) => ({ time, drawn })).sort((a, b) => a.time - b.time);
}

/** A player that shows, under the robots, what was drawn for each time. */
export function playerFor(mission, { onFrame, ...pace } = {}) {
  const stages = stagesOf(mission).map((stage) => ({ ...stage, demonstrations: [] }));
  const sketch = svg("g", { class: "under" });
  let shown;
  const follow = (robots) => {
    if (player.stage !== shown) put(sketch, drawDemonstration(mission, (shown = player.stage).drawn[0] ?? {}));
    onFrame?.(robots);
  };
  const blank = { time: mission.seconds, drawn: [], demonstrations: [] };
  const player = new Player(mission, stages.length ? stages : [blank], { ...pace, onFrame: follow });
  player.swarm.before(sketch);
  return player;
}

/** `show` takes a playback from the server. Its diagram appears when its run begins. */
export function playback(mission, pace) {
  const machine = html("div", { class: "machine" });
  let [latest, playing] = ["", null];
  const onFrame = (robots) => {
    if (player.replay !== playing) [machine.innerHTML, playing] = [latest, player.replay];
    lightStates(machine, robots);
  };
  const player = playerFor(mission, { ...pace, onFrame });
  const show = ({ replay, diagram }) => {
    latest = diagram;
    player.queue(replay);
  };
  return { arena: player.element, machine, show };
}
