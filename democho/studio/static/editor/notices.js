// The strip under the canvas: what is wrong, too few robots, and the offer to take the drawing along.

import { html } from "/figures/dom.js";
import { icon } from "../icons.js";
import { button, synced } from "../widgets.js";
import { standingOffer, takeAlong } from "./following.js";
import { problemOf, showProblem } from "./problems.js";
import { setRobots } from "./settings.js";

function notice(kind, message, action) {
  const text = html("span");
  const element = html("div", { class: `strip ${kind}`, role: "alert" }, icon("warning"), text, action);
  return synced(element, () => {
    const now = message() ?? "";
    element.hidden = !now;
    if (text.textContent !== now) text.textContent = now;
  });
}

export function notices(store, viewport) {
  const small = { kind: "small" };
  const few = () => (store.check.mission?.robots === store.mission.robots ? store.check.few : null);
  const more = synced(
    button("", () => setRobots(store, few().robots), small),
    (own) => {
      own.hidden = !few()?.robots;
      if (own.textContent !== `Use ${few()?.robots} robots`) own.textContent = `Use ${few()?.robots} robots`;
    },
  );
  const show = button("Show me", () => showProblem(store, viewport), small);
  const along = button("Take the drawing along", () => takeAlong(store), small);
  const all = [
    notice("problem", () => problemOf(store), show),
    notice("offer", () => standingOffer(store) && "What was drawn on this patch has stayed behind.", along),
    notice("few", () => few()?.message, more),
  ];
  return html("div", { class: "strips" }, all);
}
