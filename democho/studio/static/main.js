// Shows the page that the address names.

import { html, put } from "/figures/dom.js";
import { about, api } from "./api.js";
import { toast } from "./dialogs.js";
import { comparisonPage } from "./pages/comparison.js";
import { editorPage } from "./pages/editor.js";
import { galleryPage } from "./pages/gallery.js";
import { runPage } from "./pages/run.js";
import { openDrawing, recoverDrafts, startDrawing } from "./sessions.js";
import { topBar } from "./widgets.js";

const PAGES = {
  "": (_, signal) => galleryPage(signal),
  new: async (_, signal) => editorPage(await startDrawing(api.post("drawings", { mission: about.blank })), signal),
  examples: async (name, signal) => editorPage(await startDrawing(api.get(`examples/${name}`)), signal),
  drawings: async (id, signal) => editorPage(await openDrawing(decodeURIComponent(id)), signal),
  compare: (first, _, second) => comparisonPage([first, second].map(decodeURIComponent)),
  runs: async (id, signal) => runPage(decodeURIComponent(id), signal),
};

let visit;

/** A page is given a signal, which aborts when the user leaves it. */
async function show() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [, kind = "", name, other] = location.hash.split("/");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const page = await (Object.hasOwn(PAGES, kind) ? PAGES[kind] : PAGES[""])(name, signal, other).catch((error) =>
    errorPage(error, signal),
  );
  if (signal.aborted) return;
  put(document.getElementById("page"), page);
  scrollTo(0, 0);
}

function errorPage(error, signal) {
  if (error.status === 0) addEventListener("reconnected", show, { signal });
  const back = html("a", { class: "button", href: "#/" }, "Back to the gallery");
  return [
    topBar(),
    html("main", { class: "notice" }, html("h2", {}, "That cannot be opened"), html("p", {}, error.message), back),
  ];
}

addEventListener("unhandledrejection", ({ reason }) => toast(reason.message, { tone: "bad" }));
addEventListener("complaint", ({ detail }) => toast(detail, { tone: "bad" }));
addEventListener("hashchange", show);
await recoverDrafts();
show();
