// The list of demonstrations. Several at one time show what may vary; at different times they are a sequence.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html, plural, put } from "/figures/dom.js";
import { api } from "../api.js";
import { icon } from "../icons.js";
import { button, checkbox, numberField, synced } from "../widgets.js";
import { arenaParts, redrawing } from "./canvas.js";
import { heldBy, isFaulty } from "./problems.js";
import { demonstration, isDrawn, isPainted, storable, withDemonstration } from "./store.js";

const MOST_THUMBNAILS = 30;

const inOrder = ({ demonstrations, seconds }) =>
  demonstrations.toSorted((a, b) => (a.time ?? seconds) - (b.time ?? seconds));

const show = (store, { key }) => store.set({ current: key, selection: null });

export function stepDemonstration(store, step) {
  const all = inOrder(store.mission);
  show(store, all.at((all.indexOf(store.demonstration) + step) % all.length));
}

/** Add after the others, in place of any that is still empty at the same time. */
export function addDemonstrations(store, added, changes) {
  const fresh = added.map(demonstration);
  const blank = (one) =>
    !isDrawn(one) &&
    !store.mission.wet.some(({ key }) => key === one.key) &&
    fresh.some(({ time }) => time === one.time);
  const demonstrations = [...store.mission.demonstrations.filter((one) => !blank(one)), ...fresh];
  store.commit({ ...store.mission, demonstrations }, { current: fresh[0].key, selection: null, ...changes });
}

export function duplicateDemonstration(store) {
  if (isDrawn(store.demonstration)) addDemonstrations(store, [store.demonstration]);
}

async function vary(store) {
  const { mission, demonstration: shown } = store;
  const arena = storable({ ...mission, demonstrations: [] });
  const points = await api.post("vary", { mission: arena, marks: shown.points, seed: Math.floor(Math.random() * 1e9) });
  addDemonstrations(store, [{ ...shown, points }]);
}

function discard(store) {
  const others = store.mission.demonstrations.filter((one) => one !== store.demonstration);
  const demonstrations = others.length ? others : [demonstration()];
  const next = demonstrations.at(
    Math.min(store.mission.demonstrations.indexOf(store.demonstration), others.length - 1),
  );
  store.commit({ ...store.mission, demonstrations }, { current: next.key, selection: null });
}

function addMoment(store) {
  const earliest = inOrder(store.mission)[0].time ?? store.mission.seconds;
  addDemonstrations(store, [{ time: Math.max(0.1, Math.round(5 * earliest) / 10) }], { tool: "paint" });
}

function timeField(store) {
  const set = (time) => {
    const changes = { time: time < store.mission.seconds ? time : null };
    store.commit(withDemonstration(store.mission, store.demonstration.key, changes));
  };
  return numberField("Reached by", {
    unit: "s",
    min: 0.1,
    max: () => store.mission.seconds,
    step: 1,
    set,
    get: () => store.demonstration.time ?? store.mission.seconds,
  });
}

export function demonstrationsPanel(store) {
  const drawn = () => isDrawn(store.demonstration);
  const edit = (changes, options) =>
    store.commit(withDemonstration(store.mission, store.demonstration.key, changes), options);
  const flag = (label, field, title) =>
    Object.assign(
      checkbox(
        label,
        () => store.demonstration[field],
        (checked) => edit({ [field]: checked }),
      ),
      { title },
    );
  const action = (label, symbol, title, act, enabled = drawn) =>
    button(label, act, { symbol, title, enabled, kind: "tile" });
  return html(
    "section",
    { "aria-label": "Demonstrations" },
    html(
      "h2",
      {},
      "Demonstrations",
      synced(html("small"), (note) => put(note, tally(store))),
    ),
    thumbnailList(store),
    html(
      "div",
      { class: "tiles" },
      action("Copy", "copy", "Duplicate this demonstration", () => duplicateDemonstration(store)),
      action(
        "Vary",
        "vary",
        "Add the same marks arranged afresh",
        () => vary(store),
        () => drawn() && !isPainted(store.demonstration),
      ),
      action("Clear", "erase", "Take all the paint and marks off this demonstration", () =>
        edit({ points: [], strokes: [], areas: [] }, { selection: null, tool: "paint" }),
      ),
      action(
        "Remove",
        "bin",
        "Remove this demonstration",
        () => discard(store),
        () => drawn() || store.mission.demonstrations.length > 1,
      ),
    ),
    html(
      "div",
      { class: "pair" },
      flag("Anywhere", "anywhere", "The shape matters, and its place does not"),
      flag("Not like this", "avoid", "It shows what the swarm should not do"),
      timeField(store),
      button("Earlier step", () => addMoment(store), {
        symbol: "clock",
        kind: "small",
        title: "Show where the robots should be on the way",
      }),
    ),
  );
}

function tally({ demonstration: shown, mission: { robots } }) {
  const { points } = shown;
  if (isPainted(shown) && points.length < robots) return `${robots - points.length} of ${robots} on paint`;
  return points.length > robots
    ? `${points.length} marks, ${plural(robots, "robot")}`
    : `${points.length} of ${robots} placed`;
}

function thumbnailList(store) {
  const list = html("div", { class: "thumbnails" });
  const made = new Map(); // kept from one edit to the next, so that neither a click nor the focus is lost
  const onclick = () => addDemonstrations(store, [{ time: store.demonstration.time }], { tool: "paint" });
  const title = "New demonstration";
  const adder = html(
    "button",
    { class: "thumbnail more", type: "button", "aria-label": title, title, onclick },
    icon("plus"),
  );
  let [all, first, page] = [[], 0, []];
  const turnPage = (label, to) => all[to] && button(label, () => show(store, all[to]), { kind: "thumbnail more" });
  const arrange = redrawing(list, () => [
    turnPage(`${first} before`, first - 1),
    page,
    turnPage(`${all.length - first - page.length} more`, first + page.length),
    adder,
  ]);
  return synced(list, () => {
    if (store.draft) return;
    all = inOrder(store.mission);
    first = MOST_THUMBNAILS * Math.floor(all.indexOf(store.demonstration) / MOST_THUMBNAILS);
    const timed = all.some(({ time }) => time);
    page = all.slice(first, first + MOST_THUMBNAILS).map((one, k) => {
      if (!made.has(one.key)) made.set(one.key, thumbnail(store));
      return made.get(one.key)(one, first + k + 1, timed);
    });
    arrange(all.length, ...page);
  });
}

/** Returns a function that brings the thumbnail up to date and gives its element. */
function thumbnail(store) {
  let [shown, when] = [null, null];
  const element = html("button", { class: "thumbnail", type: "button", onclick: () => show(store, shown) });
  const draw = redrawing(element, () => [
    picture(store.mission, "", drawDemonstration(store.mission, shown, heldBy(store, shown)?.held)),
    when && html("small", {}, when),
  ]);
  return (one, number, timed) => {
    const notes = [timed && (one.time ? `${one.time} s` : "end"), one.avoid && "not this", one.anywhere && "anywhere"];
    [shown, when] = [one, notes.filter(Boolean).join(", ") || null];
    Object.assign(element, { ariaLabel: `Demonstration ${number}`, ariaPressed: one === store.demonstration });
    element.classList.toggle("faulty", isFaulty(store, one));
    draw(one, when, String(heldBy(store, one)?.held), ...arenaParts(store.mission));
    return element;
  };
}
