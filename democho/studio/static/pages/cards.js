// Missions and designs in brief.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html } from "/figures/dom.js";
import { runPath } from "../api.js";
import { capitalised } from "./goals.js";

const STATES = { waiting: "Waiting", compiling: "Starting", designing: "Designing…", unfinished: "Unfinished" };

export function badge({ state, verdict }) {
  const label = STATES[state] ?? capitalised(verdict ?? "no sketch");
  return html("span", { class: "badge", "data-verdict": verdict ?? "none" }, label);
}

const when = (seconds) =>
  new Date(1000 * seconds).toLocaleString(undefined, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

export const sketchOf = (mission) =>
  picture(mission, mission.name, drawDemonstration(mission, mission.demonstrations.find(({ avoid }) => !avoid) ?? {}));

export function card(path, figure, title, note, ...extras) {
  const caption = html("div", { class: "caption" }, html("b", {}, title), html("small", {}, note));
  return html(
    "li",
    { class: "entry" },
    html("a", { href: `#/${path}` }, html("div", { class: "cover" }, figure), caption),
    extras,
  );
}

export const distanceOf = ({ distance_cm }) => distance_cm != null && `${distance_cm.toFixed(1)} cm from the sketch`;

export const runNote = (run) => [when(run.began), run.cues && ", with cues", html("br"), distanceOf(run)];

export const runRow = (run) =>
  html("a", { class: "run-row", href: `#/${runPath(run.id)}` }, html("span", {}, runNote(run)), badge(run));
