// The bar above the canvas: the selection's figures, or else the tool's hint and options.

import { html, plural } from "/figures/dom.js";
import { about } from "../api.js";
import { button, choice, iconButton, numberField, spacer, synced } from "../widgets.js";
import { redrawing } from "./canvas.js";
import { prefer } from "./preferences.js";
import { heldBy } from "./problems.js";
import { PAINT, change, duplicate, remove, selected } from "./selection.js";
import { SMALLEST } from "./shapes.js";
import { TOOLS } from "./tools.js";

const NAMES = {
  patches: "Patch",
  walls: "Wall",
  lights: "Light",
  start_regions: "Start",
  arena: "Outer wall",
  strokes: "Stroke",
  areas: "Area",
};
const COLOURS = ["black", "white"].map((colour) => [colour, colour === "black" ? "Black" : "White"]);

export function inspector(store) {
  const element = html("div", { class: "inspector" });
  const update = redrawing(element, () => (store.selection ? selectionFields(store) : toolOptions(store)));
  return synced(element, () => update(store.tool, store.selection));
}

function toolOptions(store) {
  const { hint, coloured } = TOOLS[store.tool];
  const oninput = ({ target }) => prefer(store, { brush: target.valueAsNumber });
  const slider = html("input", { type: "range", min: 0.04, max: 0.5, step: 0.01, value: store.brush, oninput });
  return [
    html("span", { class: "hint" }, hint),
    spacer(),
    store.tool === "paint" && html("label", { class: "field" }, html("span", {}, "Brush"), slider),
    coloured &&
      choice(
        "Colour",
        COLOURS,
        () => store.colour,
        (colour) => prefer(store, { colour }),
      ),
  ];
}

function selectionFields(store) {
  const { selection } = store;
  const { kind, indices } = selection;
  const first = selected(store);
  // The fields outlive their selection until the next frame.
  const item = () => (store.selection === selection ? selected(store) : first);
  const edit = (fields) => store.selection === selection && change(store, fields);
  const place = { unit: "m", min: -about.limits.metres, max: about.limits.metres };
  const length = { ...place, min: SMALLEST };
  const single = (label, key, range) =>
    key in first && numberField(label, { ...range, get: () => item()[key], set: (value) => edit({ [key]: value }) });
  const pair = (labels, key, range) =>
    key in first &&
    labels.map((label, axis) =>
      numberField(label, {
        ...range,
        get: () => item()[key][axis],
        set: (value) => edit({ [key]: item()[key].with(axis, value) }),
      }),
    );
  const actions = [
    iconButton("copy", "Duplicate", () => duplicate(store)),
    iconButton("bin", "Delete", () => remove(store)),
  ];
  return [
    html("b", {}, indices ? plural(indices.length, "robot") : NAMES[kind]),
    "colour" in first &&
      choice(
        "Colour",
        COLOURS,
        () => item().colour,
        (colour) => edit({ colour }),
      ),
    single("Width", "width", { ...length, min: 0 }),
    PAINT.includes(kind) && shareFields(store, selection, item, edit),
    pair(["x", "y"], "centre", place),
    pair(["x", "y"], "position", { unit: "m", min: -4 * place.max, max: 4 * place.max }),
    single("Radius", "radius", length),
    pair(["Length", "Width"], "size", length),
    single("Angle", "angle", { unit: "°", min: -360, max: 360, step: 1 }),
    single("Height", "height", length),
    single("Height", "wall_height", length),
    single("Strength", "intensity", { min: 0.1, max: 1000, step: 0.5 }),
    kind === "start_regions" && first.shape !== "polygon" && otherShape(store, first),
    kind === "arena" && html("span", { class: "hint" }, "Drag a corner, or the middle of a side for a new one."),
    spacer(),
    kind !== "arena" && html("span", { class: "ends" }, actions),
  ];
}

/** Paint without a share of its own shows the one that its area gives it. */
function shareFields(store, { kind, index }, item, edit) {
  const place = () => index + (kind === "areas" ? store.demonstration.strokes.length : 0);
  const byArea = () => Math.round(100 * heldBy(store, store.demonstration)?.shares[place()]);
  const get = () => (item().share ? 100 * item().share : byArea());
  const set = (percent) => edit({ share: percent / 100 });
  return [
    numberField("Share", { unit: "%", min: 0.1, max: 100, step: 5, get, set }),
    button("Share by area", () => edit({ share: null }), { kind: "small", enabled: () => Boolean(item().share) }),
  ];
}

function otherShape(store, { shape }) {
  const reshape = () => {
    const { centre, radius, size } = selected(store);
    const region = radius
      ? { shape: "rectangle", centre, size: [2 * radius, 2 * radius], angle: 0 }
      : { shape: "circle", centre, radius: (size[0] + size[1]) / 4 };
    const start_regions = store.mission.start_regions.with(store.selection.index, region);
    store.commit({ ...store.mission, start_regions }, { selection: { ...store.selection } });
  };
  return button(shape === "circle" ? "Make square" : "Make round", reshape, { kind: "small" });
}
