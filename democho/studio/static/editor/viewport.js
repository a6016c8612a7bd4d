// Which part of the plane the canvas shows.

import { viewBox } from "/figures/arena.js";
import { between, lightSpot, minus, plus, times, viewOf } from "/figures/geometry.js";
import { toMillimetres } from "./shapes.js";

const ZOOM = { least: 0.5, most: 40 };
const SURROUND = 1.14; // leaves room for a light outside the wall

export class Viewport {
  constructor(element, store) {
    Object.assign(this, { element, store });
    this.fit();
  }

  /** The length of a screen pixel, in metres. */
  get pixel() {
    const { width, height } = this.element.getBoundingClientRect();
    return width && height ? Math.max(this.view.size[0] / width, this.view.size[1] / height) : 0.005;
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
    return toMillimetres([x, -y]);
  }

  /** Fit again when the arena has changed, unless its corners are being dragged, or a light has left the picture. */
  followArena() {
    const { mission, selection } = this.store;
    if (mission.arena !== this.arena && selection?.kind !== "arena") this.fit();
    if (mission.lights === this.lights) return;
    this.lights = mission.lights;
    const outside = (point) => minus(point, this.home.centre).some((away, k) => Math.abs(away) > this.home.size[k] / 2);
    if (mission.lights.some((light) => outside(lightSpot(mission, light.position)))) this.fit();
  }

  fit() {
    const { mission } = this.store;
    const [arena, all] = [viewOf({ ...mission, lights: [] }), viewOf(mission)];
    const size = arena.size.map((side, axis) => Math.max(SURROUND * side, all.size[axis]));
    this.arena = mission.arena;
    this.home = { centre: all.centre, size };
    this.#show(this.home);
  }

  zoom(factor, anchor = this.view.centre) {
    const now = this.home.size[0] / this.view.size[0];
    const shrink = now / Math.min(Math.max(now * factor, ZOOM.least), ZOOM.most);
    this.#show({ centre: between(anchor, this.view.centre, shrink), size: times(this.view.size, shrink) });
  }

  /** Move the view as little as brings a point well into it. */
  reveal(point) {
    const { centre, size } = this.view;
    const within = (middle, axis) =>
      Math.min(Math.max(middle, point[axis] - 0.45 * size[axis]), point[axis] + 0.45 * size[axis]);
    this.#show({ size, centre: centre.map(within) });
  }

  /** Bring the point `held` to where the point `under` is now. */
  pan(held, under) {
    this.#show({ ...this.view, centre: plus(this.view.centre, minus(held, under)) });
  }

  #show(view) {
    this.view = view;
    this.element.setAttribute("viewBox", viewBox(view));
    this.store.set({});
  }
}
