// Two designs side by side, and the ticks that choose them.

import { html, put } from "/figures/dom.js";
import { showFigures } from "/figures/figures.js";
import { api, drawingPath, go, runPath } from "../api.js";
import { button, link, topBar } from "../widgets.js";
import { runNote, runRow } from "./cards.js";

/** A `tick` for each finished design, and the button that compares the two that were ticked last. */
export function chooser() {
  let ticked = [];
  const open = () => go(`compare/${ticked.map(({ value }) => encodeURIComponent(value)).join("/")}`);
  const compare = button("Compare two", open, {
    kind: "small",
    title: "Tick two designs to set them side by side",
    enabled: () => ticked.length === 2,
  });
  function onchange({ target }) {
    ticked = [...ticked, target].filter(({ checked }) => checked);
    if (ticked.length > 2) ticked.shift().checked = false;
    compare.sync();
  }
  const tick = ({ id, state }) =>
    state === "finished" &&
    html("input", { class: "tick", type: "checkbox", value: id, "aria-label": `Compare ${id}`, onchange });
  return { tick, compare };
}

export function designsOf(drawing) {
  const section = html("section", { class: "designs", hidden: true, "aria-label": "Earlier designs" });
  api.get(`${drawingPath(drawing)}/runs`).then((runs) => {
    const { tick, compare } = chooser();
    const rows = runs.map((run) => html("div", { class: "design" }, html("span", {}, tick(run)), runRow(run)));
    put(section, html("h2", {}, "Earlier designs", runs.length > 1 && compare), rows).hidden = !runs.length;
  });
  return section;
}

export async function comparisonPage(ids) {
  document.title = "Two designs · democho";
  const sides = await Promise.all(ids.slice(0, 2).map(side));
  const { drawing } = sides[0].origin;
  return [
    topBar(drawing && link("Drawing", `#/${drawingPath(drawing)}`, "back", "quiet"), html("h1", {}, "Two designs")),
    html(
      "main",
      { class: "comparison" },
      sides.map(({ element }) => element),
    ),
  ];
}

async function side(id) {
  const parts = ["", "/status", "/result"].map((part) => api.get(runPath(id) + part));
  const [{ mission, origin }, status, { html: sections, scene }] = await Promise.all(parts);
  const element = html("div", { class: "result" });
  element.innerHTML = sections; // the server's templates escape what users wrote
  showFigures(element, scene);
  const title = [html("h2", {}, mission.name), html("small", {}, runNote(status))];
  element.prepend(html("a", { class: "card", href: `#/${runPath(id)}` }, title));
  return { element, origin };
}
