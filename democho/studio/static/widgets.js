// Buttons and fields. A field reads its value with `get`, and shows it afresh when `sync` reaches it.

import { html } from "/figures/dom.js";
import { icon } from "./icons.js";

export function synced(element, update) {
  element.dataset.synced = "";
  element.sync = () => update(element);
  element.sync();
  return element;
}

export const sync = (root) => root.querySelectorAll("[data-synced]").forEach((element) => element.sync());

export function button(label, onclick, { symbol, kind = "", title, enabled } = {}) {
  const element = html(
    "button",
    { class: `button ${kind}`, type: "button", title, onclick },
    symbol && icon(symbol),
    label,
  );
  return enabled ? synced(element, () => (element.disabled = !enabled())) : element;
}

export function iconButton(symbol, title, onclick, enabled) {
  const element = button(null, onclick, { symbol, title, enabled, kind: "quiet square" });
  element.ariaLabel = title;
  return element;
}

export const link = (label, href, symbol, kind = "") =>
  html("a", { class: `button ${kind}`, href }, icon(symbol), label);

/** A decimal comma is read too. What cannot be taken as typed is put back, with a "complaint" on the window. */
export function numberField(label, { get, set, unit = "", step = 0.01, ...range }) {
  const input = html("input", { role: "spinbutton", autocomplete: "off", "aria-label": label });
  if (range.min >= 0) input.inputMode = "decimal"; // that keypad has no minus
  const show = () => (input.value = input.defaultValue = Number.isFinite(get()) ? Number(get().toFixed(5)) : "");
  const take = (text) => {
    const value = Number(text.replace(",", ".").replace("−", "-") || NaN);
    const complaint = complaintAbout(text, value, range);
    if (!complaint) set(value);
    if (input.isConnected) show();
    if (complaint)
      dispatchEvent(new CustomEvent("complaint", { detail: `${label} is unchanged: “${text}” ${complaint}.` }));
  };
  input.addEventListener("change", () => input.value !== input.defaultValue && take(input.value.trim()));
  input.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (sign) (event.preventDefault(), take(String(Number((get() + sign * step).toFixed(5)))));
  });
  const typing = () => document.activeElement === input && input.value !== input.defaultValue;
  synced(input, () => typing() || show());
  return html("label", { class: "field" }, html("span", {}, label), html("span", { class: "box" }, input, unit));
}

/** `max` may be a function, for a limit that changes. */
function complaintAbout(text, value, { min = -Infinity, max = Infinity, whole = false }) {
  const most = typeof max === "function" ? max() : max;
  if (!Number.isFinite(value)) return "is not a number";
  if (/^[1-9]\d*,\d{3}$/.test(text) && 1000 * value <= most) return `could be ${Math.round(1000 * value)} or ${value}`;
  if (whole && !Number.isInteger(value)) return "is not a whole number";
  return value < min || value > most ? `is not between ${min} and ${most}` : null;
}

/** `options` are pairs of a value and what to show for it. */
export function choice(label, options, get, set) {
  const buttons = options.map(([value, shown]) =>
    synced(
      html("button", { type: "button", onclick: () => set(value) }, shown),
      (own) => (own.ariaPressed = get() === value),
    ),
  );
  return html("div", { class: "choice", role: "group", "aria-label": label }, buttons);
}

export function checkbox(label, get, set) {
  const input = html("input", { type: "checkbox", onchange: () => set(input.checked) });
  return html(
    "label",
    { class: "check" },
    synced(input, () => (input.checked = get())),
    label,
  );
}

export function menu(label, items, look) {
  const list = html("div", { class: "menu", popover: true, onclick: () => list.hidePopover() }, items);
  const place = () => {
    const { right, bottom } = opener.getBoundingClientRect();
    list.style.setProperty("--right", `${innerWidth - right}px`);
    list.style.top = `${bottom + 6}px`;
  };
  const opener = button(label, place, look);
  opener.popoverTargetElement = list;
  return [opener, list];
}

export const menuItem = (label, note, onclick) =>
  html("button", { type: "button", onclick }, html("b", {}, label), html("small", {}, note));

/** An action that a second click does not start again while the first is under way. */
export function once(act) {
  let running = null;
  return () => (running ??= act().finally(() => (running = null)));
}

export function topBar(...children) {
  const logo = html("img", { src: "/logo.svg", alt: "" });
  const home = html("a", { class: "home", href: "#/", "aria-label": "Gallery" }, logo, html("b", {}, "democho"));
  return html("header", { class: "top" }, home, children);
}

export const spacer = () => html("span", { class: "spacer" });
