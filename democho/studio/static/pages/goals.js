// The objective in sentences.

import { html } from "/figures/dom.js";

export const capitalised = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

export const goalSentence = ({ heading, sentence }) => html("p", {}, html("b", {}, `${heading}: `), `${sentence}.`);

/** With each term's share of the weight, as far as that has been learned. */
export function weighedGoal(goal) {
  const share = ({ share, emphasis }) => (emphasis ? `${Math.round(100 * share)}%` : "off");
  const terms = goal.terms.map((term) => `${capitalised(term.text)}: ${share(term)}`);
  return [goalSentence(goal), html("p", { class: "muted" }, terms.join(" · "))];
}
