// The editor: tools on the left, the canvas in the middle, demonstrations and settings on the right.

import { html, put } from "/figures/dom.js";
import { about, api, drawingPath, go } from "../api.js";
import { ask } from "../dialogs.js";
import { loadAnswers } from "../editor/answers.js";
import { createCanvas } from "../editor/canvas.js";
import { demonstrationsPanel } from "../editor/demonstrations.js";
import { design } from "../editor/designing.js";
import { importFiles } from "../editor/importing.js";
import { inspector } from "../editor/inspector.js";
import { listenToKeys, showShortcuts } from "../editor/keyboard.js";
import { notices } from "../editor/notices.js";
import { objectivePanel } from "../editor/objective.js";
import { listenToPointers } from "../editor/pointer.js";
import { previewPanel } from "../editor/preview.js";
import { keepChecking } from "../editor/problems.js";
import { settingsPanel } from "../editor/settings.js";
import { isDrawn } from "../editor/store.js";
import { toolbar } from "../editor/tools.js";
import { Viewport } from "../editor/viewport.js";
import { acceptDrops, chooseFiles, download } from "../files.js";
import { icon } from "../icons.js";
import { catchUp, saved } from "../sessions.js";
import { button, iconButton, menu, menuItem, spacer, sync, synced, topBar } from "../widgets.js";
import { designsOf } from "./comparison.js";

const STATUS = { saved: "Saved", saving: "Saving…", offline: "Kept in this browser" };

export async function editorPage(session, signal) {
  const { store, saver } = session;
  await loadAnswers(session);
  const canvas = createCanvas(store);
  const viewport = new Viewport(canvas.element, store);
  const designButton = button("Design", startDesign, {
    symbol: "play",
    kind: "primary",
    title: "Design a controller (Ctrl+Enter)",
    enabled: () => !store.designing,
  });
  const panels = [
    previewPanel(store, signal),
    demonstrationsPanel(store),
    objectivePanel(session, signal),
    settingsPanel(session),
    designsOf(saver.id),
  ];
  const page = html(
    "div",
    { class: "editor" },
    header(session, designButton),
    toolbar(store),
    html(
      "main",
      {},
      inspector(store),
      html("div", { class: "stage" }, canvas.element, overlays(store, viewport)),
      notices(store, viewport),
    ),
    html("aside", {}, panels),
  );

  async function startDesign() {
    if (store.designing) return;
    store.set({ designing: true });
    await design(session).finally(() => store.set({ designing: false }));
  }

  let frame = null;
  const render = () => {
    frame ??= requestAnimationFrame(() => {
      frame = null;
      viewport.followArena();
      canvas.render(viewport.pixel);
      sync(page);
    });
  };
  store.addEventListener("change", render, { signal });
  saver.addEventListener("status", render, { signal });
  new ResizeObserver(render).observe(canvas.element);
  listenToPointers(canvas.element, store, viewport);
  listenToKeys({ store, viewport, design: startDesign }, signal);
  keepChecking(store, signal);
  acceptDrops((files) => importFiles(session, files), signal);
  followFile(session, signal);
  return page;
}

/** The address names the drawing's file as soon as it has one, so that a reload comes back to it. */
function followFile(session, signal) {
  const { saver } = session;
  saver.addEventListener("status", () => history.replaceState(null, "", `#/${drawingPath(saver.id)}`), { signal });
  addEventListener("focus", () => catchUp(session), { signal });
  const forked = async ({ detail: former }) => {
    const note = `Both versions are kept. The other stays in ${former}.toml, and yours is now ${saver.id}.toml.`;
    const answers = [{ label: "Open the other", value: true }, { label: "Carry on with mine" }];
    if (await ask("This drawing was also changed elsewhere", html("p", {}, note), answers)) go(drawingPath(former));
  };
  saver.addEventListener("forked", forked, { signal });
}

function header(session, designButton) {
  const { store, saver } = session;
  const rename = () =>
    name.value.trim() &&
    name.value !== name.defaultValue &&
    store.commit({ ...store.mission, name: (name.value = name.defaultValue = name.value.trim()) });
  const onkeydown = ({ key }) => key === "Enter" && name.blur();
  const name = html("input", {
    class: "name",
    maxlength: 200,
    "aria-label": "Name",
    onchange: rename,
    onkeydown,
    onblur: () => name.sync(),
  });
  const status = synced(html("span", { class: "saved", role: "status" }), (own) => {
    const shown = store.mission.wet.length && saver.status === "saved" ? "saving" : saver.status;
    own.dataset.status = shown;
    own.title = saver.reason ?? `${about.folder}/missions/${saver.id}.toml`;
    own.textContent = saver.revision === null && shown === "saved" ? "" : STATUS[shown];
  });
  const fetchFile = (file) => () => download(saved(session).then((id) => `${drawingPath(id)}/${file}`));
  const duplicate = async () => go(drawingPath(await api.post(`${drawingPath(await saved(session))}/duplicate`)));
  const files = [
    menuItem("Add from files…", "Tables, pictures, missions, ARGoS files. Or drop them here.", () =>
      chooseFiles((chosen) => importFiles(session, chosen)),
    ),
    menuItem("Duplicate this drawing", "Carry on in a copy, and leave this one as it is", duplicate),
    menuItem("Download the mission", "The TOML file that the command line reads", fetchFile("mission.toml")),
    menuItem(
      "Download a template",
      "The arena as a picture, to draw on in any paint program",
      fetchFile("template.png"),
    ),
  ];
  return topBar(
    synced(name, () => {
      const typing = document.activeElement === name && name.value !== name.defaultValue;
      if (!typing) name.value = name.defaultValue = store.mission.name;
      document.title = `${store.mission.name} · democho`;
    }),
    status,
    spacer(),
    iconButton(
      "undo",
      "Undo",
      () => store.undo(),
      () => store.past.length,
    ),
    iconButton(
      "redo",
      "Redo",
      () => store.redo(),
      () => store.future.length,
    ),
    menu("Files", files, { symbol: "folder" }),
    designButton,
  );
}

function overlays(store, viewport) {
  const blank = () => !isDrawn(store.demonstration) && !store.busy && store.tool === "paint";
  const invitation = synced(html("div", { class: "invitation" }), (own) => {
    own.hidden = !blank();
    const { time } = store.demonstration;
    put(own, icon("paint"), `Paint where the robots should ${time ? `be at ${time} s` : "end up"}`);
  });
  const place = synced(html("span", { class: "place" }), (own) => {
    own.textContent = store.cursor
      ? `${store.cursor.map((length) => (Math.round(100 * length) / 100).toFixed(2)).join(", ")} m`
      : "";
  });
  const zoom = html(
    "div",
    { class: "zoom" },
    iconButton("plus", "Zoom in", () => viewport.zoom(1.4)),
    iconButton("minus", "Zoom out", () => viewport.zoom(1 / 1.4)),
    iconButton("fit", "Fit the arena", () => viewport.fit()),
    iconButton("help", "Keyboard shortcuts", showShortcuts),
  );
  return [invitation, place, zoom];
}
