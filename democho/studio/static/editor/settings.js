// The mission's figures: the swarm, the duration, and the arena's size and shape.

import { pathOf } from "/figures/arena.js";
import { html, svg } from "/figures/dom.js";
import { bounds, minus, plus, turn } from "/figures/geometry.js";
import { about } from "../api.js";
import { button, checkbox, numberField, synced } from "../widgets.js";
import { answer } from "./answers.js";
import { prefer } from "./preferences.js";
import { stretched, tidy } from "./shapes.js";

const regular = (count, first) => Array.from({ length: count }, (_, k) => turn([1, 0], first + (360 * k) / count));
const OUTLINES = {
  Round: regular(12, 15),
  Rectangle: regular(4, 45),
  Hexagon: regular(6, 0),
  Triangle: regular(3, 90),
  "L shape": [
    [-1, -1],
    [1, -1],
    [1, 0],
    [0, 0],
    [0, 1],
    [-1, 1],
  ],
};

const SOFTWARE = {
  extended: "Robots get extra skills, such as following an edge. Real e-pucks need democho-host for these.",
  chocolate: "Robots keep to the skills of AutoMoDe, which some labs already use. Shapes may come out rougher.",
};

export const setRobots = (store, robots) =>
  store.commit({ ...store.mission, robots, fixed_starts: [] }, { merge: "robots" });

/** The steps of a sequence keep their places in the run. */
function setSeconds(store, seconds) {
  const scale = (time) =>
    time && Math.min(seconds, Math.max(0.1, Math.round((10 * time * seconds) / store.mission.seconds) / 10));
  const demonstrations = store.mission.demonstrations.map((one) => ({ ...one, time: scale(one.time) }));
  store.commit({ ...store.mission, seconds, demonstrations });
}

function resized(mission, factors, withContents) {
  const { centre } = bounds(mission.arena.corners);
  const scale = (item) => item && tidy(stretched(item, centre, factors));
  if (!withContents) return { ...mission, arena: scale(mission.arena) };
  const lists = ["walls", "patches", "lights", "start_regions"].map((kind) => [kind, mission[kind].map(scale)]);
  return {
    ...mission,
    ...Object.fromEntries(lists),
    arena: scale(mission.arena),
    floor_image: scale(mission.floor_image),
    objective: mission.objective && { ...mission.objective, regions: mission.objective.regions.map(scale) },
    fixed_starts: mission.fixed_starts.map(([x, y, ...heading]) => [...scale({ centre: [x, y] }).centre, ...heading]),
    demonstrations: mission.demonstrations.map(scale).map((one, k) => {
      const { strokes, areas } = mission.demonstrations[k];
      return { ...one, strokes: strokes.map(scale), areas: areas.map(scale) };
    }),
    wet: mission.wet.map(scale),
  };
}

/** The same width and depth, about the same centre. */
function withOutline(mission, corners) {
  const [now, own] = [bounds(mission.arena.corners), bounds(corners)];
  const fitted = (offset) => offset.map((length, axis) => (length * now.size[axis]) / own.size[axis]);
  const placed = corners.map((corner) => plus(now.centre, fitted(minus(corner, own.centre))));
  return { ...mission, arena: { ...mission.arena, corners: tidy(placed) } };
}

function softwareChoice(session) {
  const modules = () => session.store.answers.modules ?? about.modules;
  const set = (stock) => answer(session, { modules: stock ? "chocolate" : "extended" });
  return [
    checkbox("It must run on real e-pucks with AutoMoDe", () => modules() === "chocolate", set),
    synced(html("p", { class: "muted" }), (note) => (note.textContent = SOFTWARE[modules()])),
  ];
}

export function settingsPanel(session) {
  const [{ store }, { limits }] = [session, about];
  const reshape = (mission) => store.commit(mission, { selection: null });
  const side = (label, axis) => {
    const get = () => bounds(store.mission.arena.corners).size[axis];
    const set = (length) => reshape(resized(store.mission, [1, 1].with(axis, length / get()), store.withContents));
    return numberField(label, {
      unit: "m",
      min: 0.5,
      max: limits.metres,
      step: 0.1,
      get,
      set,
    });
  };
  const outlineButton = ([name, corners]) => {
    const figure = svg(
      "svg",
      { viewBox: "-1.2 -1.2 2.4 2.4" },
      svg("path", { d: pathOf({ corners }), transform: "scale(1 -1)" }),
    );
    const onclick = () => reshape(withOutline(store.mission, corners));
    return html("button", { type: "button", title: name, "aria-label": `${name} arena`, onclick }, figure);
  };
  const remover = (label, changes, present) =>
    synced(
      button(label, () => store.commit({ ...store.mission, ...changes }), { symbol: "bin", kind: "small" }),
      (own) => (own.hidden = !present()),
    );
  return html(
    "section",
    { "aria-label": "Mission" },
    html("h2", {}, "Mission"),
    html(
      "div",
      { class: "pair" },
      numberField("Robots", {
        min: 1,
        max: limits.robots,
        whole: true,
        step: 1,
        get: () => store.mission.robots,
        set: (n) => setRobots(store, n),
      }),
      numberField("Duration", {
        unit: "s",
        min: 1,
        max: limits.seconds,
        step: 1,
        get: () => store.mission.seconds,
        set: (s) => setSeconds(store, s),
      }),
      side("Arena width", 0),
      side("Arena depth", 1),
    ),
    html("div", { class: "outlines" }, Object.entries(OUTLINES).map(outlineButton)),
    checkbox(
      "Resize the drawing with the arena",
      () => store.withContents,
      (checked) => prefer(store, { withContents: checked }),
    ),
    checkbox(
      "The floor cannot change",
      () => store.answers.floor_fixed,
      (fixed) => answer(session, { floor_fixed: fixed }),
    ),
    softwareChoice(session),
    remover("Remove the floor picture", { floor_image: null }, () => store.mission.floor_image),
    remover("Remove the objective", { objective: null }, () => store.mission.objective),
    remover("Remove the fixed starts", { fixed_starts: [] }, () => store.mission.fixed_starts.length),
  );
}
