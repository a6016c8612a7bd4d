// Dropped files: demonstrations join the drawing, a mission opens, and a controller plays in the arena.

import { drawDemonstration, picture } from "/figures/arena.js";
import { html, plural, put } from "/figures/dom.js";
import { api, drawingPath, go } from "../api.js";
import { ask, tell, toast } from "../dialogs.js";
import { isMissionFile, isPicture, upload } from "../files.js";
import { playback } from "../pages/playback.js";
import { saved, startDrawing } from "../sessions.js";
import { choice, sync } from "../widgets.js";
import { addDemonstrations } from "./demonstrations.js";
import { demonstration, isDrawn, isPainted, storable } from "./store.js";

const ROTATIONS = [
  [null, "Work it out"],
  [0, "Upright"],
  [90, "90° left"],
  [180, "180°"],
  [270, "90° right"],
];

/** A mission comes first, since the other files are read in its arena. Every file that fails is named. */
export async function importFiles(session, files) {
  const [found, failures] = [[], []];
  let target = session;
  for (const [index, file] of files.toSorted((a, b) => isMissionFile(b) - isMissionFile(a)).entries()) {
    const count = files.length > 1 ? ` (${index + 1} of ${files.length})` : "";
    try {
      const content =
        isPicture(file) && files.length === 1
          ? await readPicture(target.store, file)
          : await upload(file, target.store.mission, { count });
      if (content.mission) Object.assign(content, await placeMission(target.store, file, content.mission));
      target = content.opened ?? target;
      found.push(...(content.demonstrations ?? []));
      await apply(target.store, file, content);
    } catch (error) {
      failures.push(error.message);
    }
  }
  if (found.length)
    addDemonstrations(
      target.store,
      found.map((one) => atShownStep(target.store, one)),
    );
  if (found.length) toast(`Added ${plural(found.length, "demonstration")}.`);
  if (failures.length)
    await tell(
      `${plural(failures.length, "file")} could not be read`,
      failures.map((why) => html("p", {}, why)),
    );
  if (target !== session || target.store.past.length) go(drawingPath(await saved(target)));
}

/** What has no time of its own joins the step that is being drawn. */
const atShownStep = (store, one) => ({ ...one, time: one.time ?? store.demonstration.time });

async function apply(store, file, { noise, floor_image, gap, playback: played }) {
  if (floor_image) store.commit({ ...store.mission, floor_image });
  if (noise) store.commit({ ...store.mission, noise });
  if (noise) toast(`The robots now have the noise in ${file.name}.`);
  if (gap) await tell("Part of the arena may be missing", html("p", {}, gap));
  if (!played) return;
  const { arena, machine, show } = playback(played.mission ?? storable(store.mission));
  const shown = tell(
    `${file.name} in ${played.mission ? "its" : "this"} arena`,
    html("div", { class: "controller" }, arena, machine),
    "wide",
  );
  show(played);
  await shown;
}

async function placeMission(store, file, mission) {
  const { demonstrations } = mission;
  const untouched = !store.past.length && !isDrawn(store.mission.demonstrations[0]) && !store.mission.patches.length;
  const answers = [
    { label: "Cancel" },
    { label: "Add its demonstrations here", value: "take" },
    { label: "Open as a new drawing", value: "open" },
  ];
  const note = html(
    "p",
    {},
    `It holds an arena and ${plural(demonstrations.length, "demonstration")}. This drawing stays saved either way.`,
  );
  const answer = untouched || !demonstrations.length ? "open" : await ask(file.name, note, answers);
  if (answer !== "open") return answer ? { demonstrations } : {};
  const opened = await startDrawing(api.post("drawings", { mission }));
  await saved(opened);
  return { opened };
}

/** Show what was understood before it is added, since a top view may be turned, or may be a floor. */
async function readPicture(store, file) {
  let [rotation, content] = [null, null];
  const [figure, note] = [html("div", { class: "understood" }), html("p", { class: "muted" })];
  const body = html(
    "div",
    { class: "stack" },
    figure,
    note,
    choice("The picture is turned", ROTATIONS, () => rotation, read),
  );
  async function read(turned) {
    [rotation, content] = [turned, null];
    sync(body.parentElement ?? body);
    const outcome = await upload(file, store.mission, { rotation }).catch((error) => ({ error }));
    if (turned !== rotation) return;
    const shown = demonstration(outcome.demonstrations?.[0]);
    const things = [isPainted(shown) && "Paint", shown.points.length && plural(shown.points.length, "mark")];
    content = outcome.error ? null : outcome;
    put(figure, picture(store.mission, "What was understood", drawDemonstration(store.mission, shown)));
    put(
      note,
      outcome.error?.message ??
        `${things.filter(Boolean).join(" and ")} found. If that looks turned, say how the picture is.`,
    );
    sync(body.parentElement ?? body);
  }
  await read(null);
  const add = { label: "Add as a demonstration", value: "marks", enabled: () => Boolean(content) };
  const answer = await ask(file.name, body, [{ label: "Cancel" }, { label: "Use as the floor", value: "floor" }, add]);
  if (answer === "floor") return { floor_image: await upload(file, store.mission, { path: "upload-floor" }) };
  return answer ? content : {};
}
