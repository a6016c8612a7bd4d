// The Design button. If the sketch needs cues, the user is asked first; the drawing itself is never changed.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html, put } from "/figures/dom.js";
import { api, go, runPath } from "../api.js";
import { ask, toast } from "../dialogs.js";
import { saved } from "../sessions.js";
import { sync } from "../widgets.js";
import { answer, wishOf } from "./answers.js";
import { checkNow, faultyDemonstration, problemOf } from "./problems.js";
import { isDrawn } from "./store.js";

export async function design(session) {
  const { store } = session;
  const blank = () => !store.mission.wet.length && !store.mission.demonstrations.some(isWanted);
  const drawing = !blank() && (await saved(session));
  if (blank()) return toast("First paint where the robots should end up.");
  await checkNow(store);
  store.set({ current: (faultyDemonstration(store) ?? store.demonstration).key, selection: null });
  if (problemOf(store)) return toast(`${problemOf(store)} Put that right, then design.`, { tone: "bad" });
  let { runs, lack } = await api.post("runs", { drawing, ...wishOf(store) });
  if (lack) {
    let chosen;
    while ((chosen = await askAboutCues(wishOf(store), lack)) === "fixed") await answer(session, { floor_fixed: true });
    if (!chosen) return;
    ({ runs } = await api.post("runs", { drawing, ...wishOf(store), cues: chosen === "cues" }));
  }
  go(runPath(runs[0]));
}

const isWanted = (one) => isDrawn(one) && !one.avoid;

/** The dialog opens at once, and the cues appear in it when their search has ended. */
function askAboutCues(wish, lack) {
  const lampsOnly = wish.answers.floor_fixed;
  const cues = lampsOnly ? "lamps" : "cues";
  const end = (one) => one.time ?? Infinity;
  const last = wish.mission.demonstrations.filter(isWanted).reduce((a, b) => (end(b) > end(a) ? b : a));
  const figure = (content, caption) => html("figure", {}, content, html("figcaption", {}, caption));
  const drawn = figure(
    picture(wish.mission, "As you drew it", drawDemonstration(wish.mission, last)),
    "As you drew it",
  );
  const working = html("div", { class: "working" }, html("progress", { "aria-label": "Searching" }));
  const [message, list] = [html("p", {}, lack), html("ul")];
  const pictures = html("div", { class: "pictures" }, drawn, figure(working, `Trying ${cues} in simulation…`));
  const note = html("p", { class: "muted", role: "status" }, "Your drawing stays as it is.");
  const content = html("div", { class: "stack" }, message, pictures, list, note);
  let found = false;

  function show({ message: why, changes = [], mission }) {
    found = changes.length > 0;
    const caption = `With ${cues} that robots can sense`;
    put(message, why);
    put(pictures, drawn, found && figure(picture(mission, caption), caption));
    put(
      list,
      changes.map((change) => html("li", {}, change)),
    );
    if (found) note.append(` You will see the outcome with the ${cues} and without.`);
    sync(content.parentElement);
    const buttons = [...content.parentElement.querySelectorAll("footer button:enabled")];
    if (document.activeElement === buttons[0]) buttons.at(-1).focus();
  }
  api.post("cues", wish).then(show, show);
  const answers = [
    { label: "Keep drawing" },
    !lampsOnly && { label: "The floor cannot change", value: "fixed" },
    { label: "Design as drawn", value: "as drawn" },
    { label: `Design with these ${cues}`, value: "cues", enabled: () => found },
  ];
  return ask("The robots need help to find this", content, answers.filter(Boolean), "wide cues");
}
