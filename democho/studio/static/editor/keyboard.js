// Shortcuts, and drawing without a pointer: the arrows move a pen, and Space puts it down or lifts it.

import { html } from "/figures/dom.js";
import { plus, span, times } from "/figures/geometry.js";
import { tell } from "../dialogs.js";
import { duplicateDemonstration, stepDemonstration } from "./demonstrations.js";
import { begin, cancel, end, move } from "./gestures.js";
import { duplicate, nudge, remove, selectMarks, selectNext } from "./selection.js";
import { TOOLS, useTool } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HELP = [
  [
    "Tools",
    Object.values(TOOLS)
      .map(({ label, key }) => `${key.toUpperCase()}\u00a0${label}`)
      .join(", "),
  ],
  ["Ctrl Z, Ctrl Shift Z", "Undo, redo"],
  ["Ctrl Enter", "Design"],
  ["Arrows", "Move the selection, or else the pen. Shift goes farther."],
  ["Space, Enter", "Put the pen down or lift it; click with it"],
  ["N, Ctrl A", "Select the next part of the arena or the paint; all single robots"],
  ["Delete, Ctrl D", "Delete; duplicate the selection or the demonstration"],
  ["[ and ]", "The demonstration before and after"],
  ["+, −, 0", "Zoom in, out and to fit. The wheel and a pinch zoom too."],
  ["Escape", "Abandon a stroke, or select nothing"],
];

export function showShortcuts() {
  const rows = HELP.map(([keys, action]) =>
    html("tr", {}, html("td", {}, html("b", {}, keys)), html("td", {}, action)),
  );
  return tell("Keyboard", html("table", {}, rows));
}

export function listenToKeys({ store, viewport, design }, signal) {
  const hand = () => ({ shift: false, pixel: viewport.pixel, reach: 8 * viewport.pixel });
  const pen = () => store.cursor ?? viewport.view.centre;
  const press = () => (store.gesture ? end(store, pen()) : begin(store, pen(), hand()));
  const arrow = (direction, far) => {
    viewport.element.focus({ preventScroll: true });
    if (store.selection && !store.gesture) nudge(store, times(direction, far ? 0.1 : 0.01));
    else move(store, plus(pen(), times(direction, span(store.mission) / (far ? 12 : 60))), hand());
    if (!store.selection) viewport.reveal(pen());
  };
  const always = {
    "Ctrl z": () => store.undo(),
    "Ctrl Shift z": () => store.redo(),
    "Ctrl y": () => store.redo(),
    "Ctrl a": () => selectMarks(store),
    "Ctrl d": () => (store.selection ? duplicate(store) : duplicateDemonstration(store)),
    Delete: () => remove(store),
    Backspace: () => remove(store),
    n: () => selectNext(store),
    "[": () => stepDemonstration(store, -1),
    "]": () => stepDemonstration(store, 1),
    "+": () => viewport.zoom(1.25),
    "=": () => viewport.zoom(1.25),
    "-": () => viewport.zoom(0.8),
    0: () => viewport.fit(),
    "?": showShortcuts,
    ...Object.fromEntries(Object.entries(TOOLS).map(([name, { key }]) => [key, () => useTool(store, name)])),
  };

  /** Escape drops what is being typed and leaves the field. Undo drops it too, or else undoes the last step. */
  function inField(field, name) {
    const revert = () => (field.value = field.defaultValue);
    if (name === "Escape") return () => (revert(), field.blur());
    if (!["Ctrl z", "Ctrl Shift z", "Ctrl y"].includes(name)) return null;
    return field.value === field.defaultValue ? always[name] : revert;
  }

  function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
    const control = ctrlKey || metaKey;
    if (document.querySelector("dialog, :popover-open") || altKey) return null;
    if (control && key === "Enter") return () => (target.blur(), design());
    const name = `${control ? `Ctrl ${shiftKey ? "Shift " : ""}` : ""}${key.length === 1 ? key.toLowerCase() : key}`;
    if (target.matches("input:not([type=checkbox], [type=range])")) return inField(target, name);
    if (ARROWS[key] && target.type === "range") return null;
    if (key === "Escape") return () => (store.gesture ? cancel(store) : store.set({ selection: null }));
    if (ARROWS[key] && !control) return () => arrow(ARROWS[key], shiftKey);
    if (target === viewport.element && key === " ") return press;
    if (target === viewport.element && key === "Enter") return () => (store.gesture || press(), press());
    return store.gesture ? null : always[name];
  }

  const keydown = (event) => {
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  };
  addEventListener("keydown", keydown, { signal });
}
