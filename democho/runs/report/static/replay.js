// A recorded run, as scene.pack_replay writes it.

export class Replay {
  constructor({ times, robots, frames }) {
    this.times = times;
    this.robots = robots;
    this.seconds = times.at(-1);
    this.values = new Int16Array(Uint8Array.from(atob(frames), (letter) => letter.charCodeAt(0)).buffer);
  }

  /** Every robot's place, heading in degrees and state. Places move evenly between frames. */
  at(time) {
    const before = Math.max(
      0,
      this.times.findLastIndex((moment) => moment <= time),
    );
    const after = Math.min(before + 1, this.times.length - 1);
    const share =
      after > before ? Math.max(0, time - this.times[before]) / (this.times[after] - this.times[before]) : 0;
    return Array.from({ length: this.robots }, (_, robot) => {
      const [from, to] = [before, after].map((frame) => 4 * (frame * this.robots + robot));
      const along = (axis) =>
        Math.round(this.values[from + axis] * (1 - share) + this.values[to + axis] * share) / 1000;
      const heading = (this.values[from + 2] * 0.18) / Math.PI;
      return { place: [along(0), along(1)], heading, state: this.values[from + 3] };
    });
  }
}
