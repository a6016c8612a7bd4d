// A finished design: its figures, its files, and the ways to go on from it.

import { html } from "/figures/dom.js";
import { showFigures } from "/figures/figures.js";
import { api, drawingPath, go, runPath } from "../api.js";
import { toast } from "../dialogs.js";
import { addDemonstrations } from "../editor/demonstrations.js";
import { download } from "../files.js";
import { openDrawing, saved, startDrawing } from "../sessions.js";
import { button, menu, menuItem, once } from "../widgets.js";

const FILES = [
  ["ARGoS export", "The experiment, and the files for robots (.zip)", "export.zip"],
  ["Report", "All these figures in one page (.html)", "report.html"],
  ["Mission", "The arena and the sketch (.toml)", "mission.toml"],
  ["Controller", "The state machine (.fsm), or a learned policy", "controller.fsm"],
  ["Objective", "What it learned to want, to edit or use elsewhere (.toml)", "objective.toml"],
  ["Floor for a plotter", "The arena's floor at full size (.pdf)", "floor-plotter.pdf"],
  ["Floor on A4 sheets", "The same, to print and join (.pdf)", "floor-a4.pdf"],
  ["Floor on Letter sheets", "The same, on US paper (.pdf)", "floor-letter.pdf"],
];

/** Fills `body`, and gives the buttons for the top bar. */
export async function showResult(id, origin, body) {
  const result = await api.get(`${runPath(id)}/result`);
  body.innerHTML = result.html; // the server's templates escape what users wrote
  showFigures(body, result.scene);
  offerToReject(id, origin, body, result.scene);
  const longer = once(async () => go(runPath(await api.post(`${runPath(id)}/longer`))));
  const title = "A new design that goes on from this one, with longer rounds";
  return [result.can_go_on && button("Search longer", longer, { symbol: "clock", title }), downloads(id, result)];
}

/** With no `result`, of one that was kept while its design carries on. */
export function downloads(id, { runs_on, has_objective } = {}) {
  const items = FILES.filter(([, , name]) => has_objective || name !== "objective.toml").map(([label, note, name]) =>
    menuItem(label, note, () => download(`${runPath(id)}/files/${name}`)),
  );
  return menu("Download", [items, runs_on && html("p", {}, runs_on)], { symbol: "download", kind: "primary" });
}

export const copyOfArena = (id) => startDrawing(api.get(`${runPath(id)}/drawing`));

function offerToReject(id, origin, body, { mission, stages }) {
  async function reject({ time }, { on, off }) {
    const session = await (origin.drawing ? openDrawing(origin.drawing) : copyOfArena(id));
    const added = { points: [...on, ...off], time: time < mission.seconds ? time : null, avoid: true };
    addDemonstrations(session.store, [added], { tool: "select" });
    go(drawingPath(await saved(session)));
    toast("That run is now in the drawing, as something to avoid. Design again to use it.");
  }
  for (const place of body.querySelectorAll("[data-picture=samples]")) {
    const stage = stages[place.dataset.stage];
    const look = { kind: "small", title: "Add this run to the drawing, as something to avoid" };
    for (const [index, run] of stage.drawn ? stage.samples.entries() : [])
      place.children[index].append(
        button(
          "Not like this",
          once(() => reject(stage, run)),
          look,
        ),
      );
  }
}
