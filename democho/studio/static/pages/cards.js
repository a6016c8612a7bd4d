// Missions and designs in brief.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html } from "/figures/dom.js";
import { runPath } from "../api.js";

const STATES = { waiting: "Waiting", compiling: "Starting", designing: "Designing…", unfinished: "Unfinished" };

export function badge({ state, verdict }) {
  const label = STATES[state] ?? (verdict ?? "no sketch").replace(/^./, (letter) => letter.toUpperCase());
  return html("span", { class: "badge", "data-verdict": verdict ?? "none" }, label);
}

export const when = (seconds) =>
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

export const runRow = (run) =>
  html(
    "a",
    { class: "run-row", href: `#/${runPath(run.id)}` },
    html("span", {}, when(run.began), run.cues && ", with cues"),
    badge(run),
  );
