// The first page: an empty arena, the examples, and all that the workspace holds.

import { html, plural } from "/figures/dom.js";
import { about, api, drawingPath, refresh, runPath } from "../api.js";
import { ask } from "../dialogs.js";
import { importFiles } from "../editor/importing.js";
import { acceptDrops, chooseFiles, isMissionFile, isPicture } from "../files.js";
import { icon } from "../icons.js";
import { openDrawing, startDrawing } from "../sessions.js";
import { button, iconButton, link, spacer, topBar } from "../widgets.js";
import { badge, card, runNote, sketchOf } from "./cards.js";
import { chooser } from "./comparison.js";

const STEPS = [
  ["Draw", "Paint where the robots should end up."],
  ["Design", "Watch the swarm learn to get there."],
  ["Take it away", "Export to ARGoS and e-puck robots."],
];

export async function galleryPage(signal) {
  const [examples, drawings, runs, removed] = await Promise.all(
    ["examples", "drawings", "runs", "removed"].map(api.get),
  );
  const { tick, compare } = chooser();
  async function open(files) {
    const picture = !files.some(isMissionFile) && files.find(isPicture);
    const session = await (picture ? arenaOf(picture, drawings, examples) : emptyArena());
    if (session) await importFiles(session, files);
  }
  acceptDrops(open, signal);
  document.title = "democho studio";
  const empty = card(
    "new",
    [sketchOf(about.blank), html("span", { class: "new" }, icon("plus"))],
    "Empty arena",
    "Draw anything on a bare floor.",
  );
  const example = ({ id, mission }) => card(`examples/${id}`, sketchOf(mission), mission.name, mission.description);
  return [
    topBar(
      spacer(),
      button("Open a file", () => chooseFiles(open), { symbol: "upload" }),
      link("New drawing", "#/new", "plus", "primary"),
    ),
    html(
      "main",
      { class: "gallery" },
      html(
        "div",
        { class: "welcome" },
        html("h1", {}, "Draw where a robot swarm should end up."),
        html(
          "ol",
          {},
          STEPS.map(([title, text]) => html("li", {}, html("b", {}, title), html("span", {}, text))),
        ),
      ),
      shelf("Your drawings", drawings.map(drawingCard)),
      shelf("Start from", [empty, ...examples.map(example)]),
      shelf(
        "Earlier designs",
        runs.map((run) => runCard(run, tick)),
        runs.length > 1 && compare,
      ),
      trash(removed),
      html("p", { class: "muted" }, `Everything is saved as files in ${about.folder}`),
    ),
  ];
}

const emptyArena = () => startDrawing(api.post("drawings", { mission: about.blank }));

/** A picture does not say which arena it shows. A template's name does, unless it has been changed. */
async function arenaOf(picture, drawings, examples) {
  const named = drawings.find(({ id }) => picture.name.startsWith(`${id}-template`));
  if (named) return openDrawing(named.id);
  const arenas = [
    ...drawings.filter(({ mission }) => mission).map(({ id }) => [`Your drawing ${id}`, () => openDrawing(id)]),
    ["An empty arena", emptyArena],
    ...examples.map(({ id }) => [`The example ${id}`, () => startDrawing(api.get(`examples/${id}`))]),
  ];
  const options = arenas.map(([label]) => html("option", {}, label));
  const list = html("select", { "aria-label": "Arena" }, options);
  const content = [
    html("p", {}, `${picture.name} is read against the walls and the floor that it was drawn on.`),
    list,
  ];
  const chosen = await ask("Which arena does it show?", content, [{ label: "Cancel" }, { label: "Open", value: true }]);
  return chosen && arenas[list.selectedIndex][1]();
}

const shelf = (title, cards, action) =>
  cards.length > 0 &&
  html("section", { "aria-label": title }, html("h2", {}, title, action), html("ul", { class: "shelf" }, cards));

const corner = (...buttons) => html("div", { class: "corner" }, buttons);

function drawingCard({ id, mission, error }) {
  const path = drawingPath(id);
  if (error) return card(path, icon("warning"), id, error, corner(remover(path, id)));
  const note = `${plural(mission.robots, "robot")} · ${id}.toml`;
  const copier = iconButton("copy", `Duplicate ${mission.name}`, () => api.post(`${path}/duplicate`).then(refresh));
  return card(path, sketchOf(mission), mission.name, note, corner(copier, remover(path, mission.name)));
}

function runCard(run, tick) {
  const [{ id, mission, error }, path] = [run, runPath(run.id)];
  if (error) return card(path, icon("warning"), id, error, corner(remover(path, id)));
  const cover = [sketchOf(mission), badge(run)];
  return card(path, cover, mission.name, runNote(run), tick(run), corner(remover(path, mission.name)));
}

function remover(path, name) {
  return iconButton("bin", `Remove ${name}`, async () => {
    const note = html("p", {}, "You can bring it back from “Removed”, at the foot of this page.");
    if (!(await ask(`Remove “${name}”?`, note, [{ label: "Keep" }, { label: "Remove", value: true }]))) return;
    await api.delete(path).then(refresh);
  });
}

function trash({ drawings, runs }) {
  const row = (path, name, figure) => {
    const restore = button("Restore", () => api.post(`${path}/restore`).then(refresh), { kind: "small" });
    return html("li", {}, html("div", {}, figure), html("span", {}, name), restore);
  };
  const rows = [
    ...drawings.map(({ id, mission }) => row(drawingPath(id), `The drawing ${id}`, mission && sketchOf(mission))),
    ...runs.map((id) => row(runPath(id), `The design ${id}`)),
  ];
  const title = html("summary", {}, `Removed (${rows.length})`);
  return rows.length > 0 && html("details", { class: "trash" }, title, html("ul", {}, rows));
}
