// What the drawing is taken to mean, in sentences. Each term can be switched off, or made to count more.

import { html, put } from "/figures/dom.js";
import { api } from "../api.js";
import { capitalised, goalSentence } from "../pages/goals.js";
import { choice } from "../widgets.js";
import { answer } from "./answers.js";
import { whenResting } from "./resting.js";

const REST_SECONDS = 0.5; // the preview goes first
const EMPHASES = [
  [0, "Off"],
  [1, "On"],
  [3, "More"],
];

export function objectivePanel(session, signal) {
  const { store } = session;
  const [sentences, terms] = [html("div", { class: "stack", role: "status" }), html("div", { class: "stack" })];
  let listed = "";

  function termRow([landmark, some]) {
    const text = capitalised([...new Set(some.map((term) => term.text))].join("; "));
    const set = (factor) => {
      const emphasis = Object.entries({ ...store.answers.emphasis, [landmark]: factor });
      return answer(session, { emphasis: Object.fromEntries(emphasis.filter(([, own]) => own !== 1)) });
    };
    const get = () => store.answers.emphasis[landmark] ?? 1;
    return html("div", { class: "term" }, html("span", {}, text), choice(text, EMPHASES, get, set));
  }

  function show({ goals, problem }) {
    put(sentences, problem ? html("p", { class: "wrong" }, problem) : goals.map(goalSentence));
    const all = goals.flatMap((goal) => goal.terms);
    const texts = JSON.stringify(all.map(({ landmark, text }) => [landmark, text]));
    // Rows that are the same stay, or the keyboard would lose its place.
    if (texts !== listed) put(terms, [...Map.groupBy(all, (term) => term.landmark)].map(termRow));
    listed = texts;
  }

  function idle(reason) {
    show({ goals: [] });
    put(sentences, html("p", { class: "muted" }, reason ?? "Once you have drawn, this says what the drawing means."));
  }

  async function work(wish, isCurrent) {
    const found = await api.post("objective", wish);
    if (isCurrent()) show(found);
  }
  whenResting(store, signal, { seconds: REST_SECONDS, work, idle });
  return html(
    "section",
    { "aria-label": "Objective" },
    html("h2", {}, "What the swarm will aim for"),
    sentences,
    terms,
  );
}
