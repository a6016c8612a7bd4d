// The two outcomes of a design with cues, side by side. Each leads to its own page.

import { overlaid, picture } from "/figures/arena.js";
import { html, put } from "/figures/dom.js";
import { api, runPath } from "../api.js";
import { badge, distanceOf, sketchOf } from "./cards.js";

export async function outcomeCard(id, current) {
  const { mission, origin } = await api.get(runPath(id));
  const [figure, finding] = [html("div", {}, sketchOf(mission)), html("span")];
  const title = html("b", {}, origin.changes.length ? "With the arena changed" : "As you drew it");
  const changes = html("small", {}, origin.changes.join(" ") || "The arena unchanged.");
  const attributes = { class: "card outcome", href: `#/${runPath(id)}`, "aria-current": id === current };
  let state;

  async function update(status) {
    if (status.state === state) return;
    state = status.state;
    put(finding, badge(status), " ", distanceOf(status));
    if (state !== "finished") return;
    const { scene } = await api.get(`${runPath(id)}/result`);
    put(figure, picture(mission, "Where robots end", overlaid("robots", scene.stages.at(-1).runs.slice(0, 12))));
  }
  return {
    id,
    update,
    element: html("a", attributes, figure, html("div", {}, html("p", {}, title, finding), changes)),
  };
}
