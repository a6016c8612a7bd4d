// Questions and passing messages.

import { html } from "/figures/dom.js";
import { button } from "./widgets.js";

const DOUBLE_CLICK = { ms: 600, pixels: 6 };

/** Resolves to the `value` of the answer chosen, or to undefined if the dialog is dismissed. The last is the default. */
export function ask(title, content, answers, kind = "") {
  return new Promise((resolve) => {
    const buttons = answers.map(({ label, value, enabled }, index) => {
      const onclick = (click) => (ignoreSecond(click), resolve(value), dialog.close());
      return button(label, onclick, { enabled, kind: index === answers.length - 1 ? "primary" : "" });
    });
    buttons.at(-1).autofocus = true;
    const onclose = () => (dialog.remove(), resolve());
    const parts = [html("h2", {}, title), content, html("footer", {}, buttons)];
    const dialog = html("dialog", { class: kind, "aria-label": title, onclose }, parts);
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** The second half of a double click would land on whatever the dialog had covered. */
function ignoreSecond(click) {
  const ignore = (event) => {
    if (!click.detail || Math.hypot(event.x - click.x, event.y - click.y) > DOUBLE_CLICK.pixels) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const options = { capture: true, signal: AbortSignal.timeout(DOUBLE_CLICK.ms) };
  for (const type of ["pointerdown", "click"]) addEventListener(type, ignore, options);
}

export const tell = (title, content, kind) => ask(title, content, [{ label: "Close" }], kind);

export function toast(message, { tone = "" } = {}) {
  const place = document.getElementById("toasts");
  [...place.children].find((shown) => shown.textContent === message)?.remove();
  const element = html("div", { class: `toast ${tone}` }, message);
  place.append(element);
  setTimeout(() => element.remove(), 2500 + 50 * message.length);
}

/** A message with a bar, for as long as `work` takes. That is given a function to report its share, if it knows it. */
export async function withProgress(message, work) {
  const bar = html("progress", { "aria-label": message });
  const element = html("div", { class: "toast" }, message, bar);
  document.getElementById("toasts").append(element);
  const report = (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value"));
  return work(report).finally(() => element.remove());
}
