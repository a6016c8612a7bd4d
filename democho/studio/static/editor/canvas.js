// Draws the mission being edited, with the selection and whatever the hand is doing.

import { discs, dotsPath, drawArena, drawDemonstration, paintPath, pathOf, upright } from "/figures/arena.js";
import { put, svg } from "/figures/dom.js";
import { ROBOT_RADIUS, lightSpot, span } from "/figures/geometry.js";
import { handles } from "./handles.js";
import { badMarks, heldBy, overlappingMarks } from "./problems.js";
import { PAINT, selected } from "./selection.js";
import { TOOLS } from "./tools.js";

export const arenaParts = (mission) =>
  ["arena", "walls", "patches", "floor_image", "lights", "start_regions", "fixed_starts"].map((part) => mission[part]);

/** Keeps `element` filled by `draw`, which runs only when one of the inputs is another object. */
export function redrawing(element, draw) {
  let drawn = [];
  return (...inputs) => {
    if (inputs.length !== drawn.length || inputs.some((input, k) => input !== drawn[k])) put(element, draw());
    drawn = inputs;
  };
}

export function createCanvas(store) {
  const layers = [svg("g"), svg("g"), svg("g")];
  const label = "The arena. Arrow keys move the pen, and Space puts it down or lifts it.";
  const element = svg(
    "svg",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": label },
    upright(layers),
  );
  const arena = redrawing(layers[0], () => [overhang(store.shown), drawArena(store.shown)]);
  const marks = redrawing(layers[1], () => drawMarks(store));
  const showsHere = ({ key }) => !key || key === store.demonstration.key;
  const render = (pixel) => {
    arena(...arenaParts(store.shown));
    marks(store.shown, store.demonstration, store.check);
    const strokes = [...store.mission.wet.filter(showsHere), store.draft?.stroke]
      .filter(Boolean)
      .map((stroke) => drawStroke(stroke, pixel));
    const marquee = store.draft?.marquee && svg("path", { class: "marquee", d: pathOf(store.draft.marquee) });
    put(layers[2], strokes, marquee, store.selection && drawSelection(store, pixel), drawPen(store, pixel));
  };
  return { element, render };
}

/** What reaches past the outer wall is hidden in every other picture, but here it has to be found. */
const overhang = ({ patches, start_regions }) =>
  svg("path", { class: "overhang", d: [...patches, ...start_regions].map(pathOf).join("") });

function drawMarks(store) {
  const { points, time } = store.demonstration;
  const bad = [...badMarks(store, store.demonstration).keys()].map((index) => points[index]);
  const otherTimes = Map.groupBy(
    store.shown.demonstrations.filter((one) => one.time !== time),
    (one) => one.time,
  );
  const crosses = bad.map(([x, y]) => `M${x - 0.014} ${y - 0.014}l.028 .028m0 -.028l-.028 .028`);
  return [
    [...otherTimes.values()].map(([first]) =>
      svg("g", { class: "other-times" }, drawDemonstration(store.shown, first)),
    ),
    discs("touching", dotsPath(overlappingMarks(store.shown, store.demonstration)), 1.4 * ROBOT_RADIUS),
    drawDemonstration(store.shown, store.demonstration, heldBy(store, store.demonstration)?.held),
    discs("alarm", dotsPath(bad), 1.9 * ROBOT_RADIUS),
    discs("bad", dotsPath(bad)),
    discs("rims", crosses.join(""), 0.005),
  ];
}

function drawStroke({ kind, points, radius, colour }, pixel) {
  const style = colour && `--paint: var(--${colour})`;
  return svg("path", {
    class: `stroke ${kind}`,
    style,
    d: `M${points.join("L")}h0`,
    "stroke-width": 2 * radius || 4 * pixel,
  });
}

function drawSelection(store, pixel) {
  const item = selected(store);
  const isPaint = PAINT.includes(store.selection.kind);
  const ring = (centre, radius) => pathOf({ centre, radius });
  const rings = item.points
    ?.map(([x, y]) => `M${x - 0.042} ${y}a.042 .042 0 1 0 .084 0a.042 .042 0 1 0 -.084 0`)
    .join("");
  const d =
    rings ?? (item.position ? ring(lightSpot(store.shown, item.position), 0.048 * span(store.shown)) : pathOf(item));
  const grips = handles(store.selection.kind, item, pixel).map(({ at: [cx, cy], look = "" }) =>
    svg("circle", { class: `grip ${look}`, cx, cy, r: (look === "add" ? 4 : 6) * pixel }),
  );
  return [
    isPaint ? svg("g", { class: "painted chosen" }, paintPath(item)) : svg("path", { class: "selected", d }),
    grips,
  ];
}

function drawPen({ cursor, tool, ...store }, pixel) {
  if (!cursor) return null;
  const [[x, y], arm] = [cursor, 9 * pixel];
  const radius = tool === "place" ? ROBOT_RADIUS : TOOLS[tool].radius?.(store);
  return [
    radius && svg("circle", { class: "brush", cx: x, cy: y, r: radius }),
    svg("path", { class: "pen", d: `M${x - arm} ${y}h${2 * arm}M${x} ${y - arm}v${2 * arm}` }),
  ];
}
