// The tools. `begin(store, point, hand)` starts a gesture, which may have a `move` and an `end`.

import { html } from "/figures/dom.js";
import { icon } from "../icons.js";
import { synced } from "../widgets.js";
import { disc, freePatch, light, rectangle, startRegion, wall } from "./building.js";
import { erase, eraserRadius } from "./erasing.js";
import { select } from "./selecting.js";
import { brushRadius, place, sketch } from "./sketching.js";

export const TOOLS = {
  select: {
    label: "Select",
    key: "v",
    begin: select,
    hint: "Click anything to move, resize or delete it. Drag over robots to take several.",
  },
  paint: {
    label: "Paint",
    key: "b",
    group: "Robots",
    begin: (store, point) => sketch(store, point, { kind: "line", radius: brushRadius(store) }),
    radius: brushRadius,
    hint: "Paint where the robots should end up.",
  },
  line: {
    label: "Line",
    key: "l",
    group: "Robots",
    begin: (store, point) => sketch(store, point, { kind: "line" }),
    hint: "Draw a line for the robots to stand along. Shift keeps it straight.",
  },
  outline: {
    label: "Area",
    key: "a",
    group: "Robots",
    begin: (store, point) => sketch(store, point, { kind: "outline" }),
    hint: "Draw around an area, and it fills with robots.",
  },
  place: { label: "Place", key: "p", group: "Robots", begin: place, hint: "Click to place robots one by one." },
  erase: {
    label: "Erase",
    key: "e",
    group: "Robots",
    begin: erase,
    radius: eraserRadius,
    hint: "Rub out paint and single robots.",
  },
  disc: {
    label: "Disc",
    key: "d",
    group: "Arena",
    begin: disc,
    coloured: true,
    hint: "Drag out a disc. Robots sense the colour under them.",
  },
  rectangle: {
    label: "Box",
    key: "r",
    group: "Arena",
    begin: rectangle,
    coloured: true,
    hint: "Drag out a rectangle. Robots sense the colour under them.",
  },
  patch: {
    label: "Shape",
    key: "f",
    group: "Arena",
    begin: freePatch,
    coloured: true,
    hint: "Draw around a patch of floor of any shape.",
  },
  wall: { label: "Wall", key: "w", group: "Arena", begin: wall, hint: "Drag from one end of the wall to the other." },
  light: {
    label: "Light",
    key: "i",
    group: "Arena",
    begin: light,
    hint: "Click to add a light, inside the walls or outside.",
  },
  start: {
    label: "Start",
    key: "s",
    group: "Arena",
    begin: startRegion,
    hint: "Drag out where the robots start. Without one, they start anywhere.",
  },
};

export const useTool = (store, tool) => store.set({ tool, selection: null, draft: null, gesture: null });

export function toolbar(store) {
  const toolButton = ([name, { label, key }]) => {
    const attributes = { type: "button", title: `${label} (${key.toUpperCase()})`, "aria-keyshortcuts": key };
    const element = html("button", { ...attributes, onclick: () => useTool(store, name) }, icon(name), label);
    return synced(element, () => (element.ariaPressed = store.tool === name));
  };
  const groups = [...Map.groupBy(Object.entries(TOOLS), ([, tool]) => tool.group)];
  const sections = groups.map(([group, tools]) =>
    html(
      "div",
      { role: "group", "aria-label": group ?? "Selecting" },
      group && html("h3", {}, group),
      tools.map(toolButton),
    ),
  );
  return html("nav", { class: "tools", "aria-label": "Tools" }, sections);
}
