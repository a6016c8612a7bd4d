// Plays a replay, with robots coloured by state.

import { discs, dotsPath, picture } from "./arena.js";
import { html, put, svg } from "./dom.js";
import { ROBOT_RADIUS, plus, turn } from "./geometry.js";
import { Replay } from "./replay.js";

const FRAME_MS = 30; // smoother would take the processor from a design in progress
const SYMBOLS = { Play: "M8 5v14l11-7z", Pause: "M7 5h4v14H7zM14 5h4v14h-4z" };

export class Player {
  time = 0;
  playing = false;
  #rested = 0;

  /**
   * `stages` give the sketch to show under the robots. A whole run plays in `lasts` seconds, and its end stays for
   * `rests`. `onFrame` is given the robots each time they are drawn.
   */
  constructor(mission, stages, { lasts = 10, rests = 2.5, onFrame = () => {} } = {}) {
    Object.assign(this, { stages, lasts, rests, onFrame });
    this.sketch = discs("marks ghost", "");
    this.paint = svg("path", { class: "region paint" });
    this.swarm = svg("g", { class: "swarm" });
    this.button = html("button", { class: "play", onclick: () => this.play(!this.playing) });
    const oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.scrubber = html("input", { type: "range", max: mission.seconds, step: "any", "aria-label": "Time", oninput });
    this.clock = html("span", { class: "clock" });
    const controls = html("div", { class: "controls" }, this.button, this.scrubber, this.clock);
    const arena = picture(mission, "Replay", this.paint, this.sketch, this.swarm);
    this.element = html("div", { class: "player" }, arena, controls);
    this.play(false);
  }

  /** Play this next: at once if nothing is playing, else when the present run has ended. */
  queue(packed) {
    this.next = new Replay(packed);
    if (this.playing) return;
    const first = !this.replay;
    this.replay = this.next;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#draw(first && still ? this.replay.seconds : this.time);
    if (first && !still) this.play(true);
  }

  play(playing) {
    this.playing = playing && Boolean(this.replay);
    const label = this.playing ? "Pause" : "Play";
    this.button.ariaLabel = label;
    put(this.button, svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: SYMBOLS[label] })));
    cancelAnimationFrame(this.request);
    if (!this.playing) return;
    if (this.time >= this.replay.seconds) this.#restart();
    this.#wait(performance.now());
  }

  seek(time) {
    this.play(false);
    if (this.replay) this.#draw(time);
  }

  #restart() {
    this.replay = this.next;
    this.time = this.#rested = 0;
  }

  #advance(then, now) {
    const elapsed = Math.min(now - then, 250) / 1000;
    const { seconds } = this.replay;
    if (this.time < seconds) this.#draw(Math.min(seconds, this.time + (elapsed * seconds) / this.lasts));
    else if ((this.#rested += elapsed) > this.rests) this.#restart();
    this.#wait(now);
  }

  #wait(then) {
    this.request = requestAnimationFrame((now) => {
      if (!this.element.isConnected) return;
      if (now - then < FRAME_MS) this.#wait(then);
      else this.#advance(then, now);
    });
  }

  #draw(time) {
    const robots = this.replay.at(time);
    this.time = this.scrubber.value = time;
    this.clock.textContent = this.scrubber.ariaValueText = `${Math.round(time)} s`;
    const stage = this.stages.find((stage) => stage.time >= time) ?? this.stages.at(-1);
    if (stage !== this.stage) {
      this.sketch.setAttribute("d", dotsPath(stage.demonstrations[0] ?? []));
      this.paint.setAttribute("d", stage.paint ?? "");
    }
    this.stage = stage;
    put(this.swarm, drawRobots(robots));
    this.onFrame(robots);
  }
}

function drawRobots(robots) {
  const places = (some) => dotsPath(some.map((robot) => robot.place));
  const bodies = [...Map.groupBy(robots, (robot) => robot.state)].map(([state, some]) => {
    const body = discs("robots", places(some), 0.85 * ROBOT_RADIUS);
    body.style.stroke = `var(--state-${state})`;
    return body;
  });
  const noses = robots.map(({ place, heading }) => plus(place, turn([ROBOT_RADIUS / 2, 0], heading)));
  return [discs("rims", places(robots)), bodies, discs("rims", dotsPath(noses), ROBOT_RADIUS / 5)];
}
