// An arena and its robots as SVG, in metres.

import { svg } from "./dom.js";
import { ROBOT_RADIUS, distance, lightSpot, outline, span, turn, viewOf } from "./geometry.js";

let arenasDrawn = 0;

export const pathOf = (shape) => [outline(shape), ...(shape.holes ?? [])].map((ring) => `M${ring.join("L")}Z`).join("");

/** With round caps, one path draws any number of discs. */
export const dotsPath = (points) => points.map(([x, y]) => `M${x} ${y}h0`).join("");

export const viewBox = ({ centre: [x, y], size: [width, height] }) =>
  [x - width / 2, -y - height / 2, width, height].join(" ");

export const upright = (...layers) => svg("g", { transform: "scale(1 -1)" }, layers);

/** A whole picture: the arena, with `layers` on top. */
export const picture = (mission, label, ...layers) =>
  svg(
    "svg",
    { class: "arena", viewBox: viewBox(viewOf(mission)), role: "img", "aria-label": label },
    upright(drawArena(mission), layers),
  );

export function drawArena(mission) {
  const id = `arena-${arenasDrawn++}`;
  const edge = pathOf(mission.arena);
  return svg(
    "g",
    {},
    svg("clipPath", { id }, svg("path", { d: edge })),
    svg("path", { class: "floor", d: edge }),
    svg(
      "g",
      { "clip-path": `url(#${id})` },
      mission.floor_image && floorImage(mission.floor_image, `${id}-shades`),
      mission.patches.map((patch) => svg("path", { class: `patch ${patch.colour}`, d: pathOf(patch) })),
      mission.start_regions.map((region) => svg("path", { class: "start", d: pathOf(region) })),
      svg("path", { class: "start fixed", d: mission.fixed_starts.map(cross).join("") }),
    ),
    mission.walls.map((wall) => svg("path", { class: "wall", d: pathOf(wall) })),
    svg("path", { class: "edge", d: edge }),
    mission.lights.filter((light) => light.intensity > 0).map((light) => sun(mission, light)),
  );
}

const cross = ([x, y]) => `M${x - 0.025} ${y}h.05M${x} ${y - 0.025}v.05`;

function floorImage({ png, centre: [x, y], size: [width, height] }, id) {
  // Mid-grey is lightened to match the bare floor.
  const curves = ["R", "G", "B"].map((channel) => svg(`feFunc${channel}`, { type: "table", tableValues: ".15 .81 1" }));
  const place = { x: x - width / 2, y: -y - height / 2, width, height, preserveAspectRatio: "none" };
  return upright(
    svg("filter", { id, "color-interpolation-filters": "sRGB" }, svg("feComponentTransfer", {}, curves)),
    svg("image", { ...place, href: `data:image/png;base64,${png}`, filter: `url(#${id})` }),
  );
}

function sun(mission, light) {
  const rays = Array.from({ length: 8 }, (_, k) => `M${turn([0.75, 0], 45 * k)}L${turn([1.05, 0], 45 * k)}`);
  const transform = `translate(${lightSpot(mission, light.position)}) scale(${0.036 * span(mission)})`;
  const beyond = distance(light.position, lightSpot(mission, light.position));
  const label = { transform: "scale(0.1 -0.1)", x: 13, y: 3, "font-size": 8, fill: "var(--ink)" };
  const note = beyond > 0.05 && svg("text", label, `+${beyond.toFixed(1)} m`);
  return svg("g", { class: "light", transform }, svg("circle", { r: 0.5 }), svg("path", { d: rays.join("") }), note);
}

export const discs = (kind, d, radius = ROBOT_RADIUS) =>
  svg("path", { class: `discs ${kind}`, d, "stroke-width": 2 * radius });

/** Discs with a white rim. `kind` is "marks" or "robots". */
export const swarm = (kind, points) => [
  discs("rims", dotsPath(points)),
  discs(kind, dotsPath(points), 0.85 * ROBOT_RADIUS),
];

/** A stroke, or an area. */
export const paintPath = (paint) =>
  paint.corners
    ? svg("path", { class: "area", d: pathOf(paint) })
    : svg("path", { d: `M${paint.points.join("L")}h0`, "stroke-width": Math.max(paint.width, ROBOT_RADIUS) });

/** A demonstration's paint, with its single marks and any robots that the paint has `held` on top. */
export function drawDemonstration(mission, { points = [], strokes = [], areas = [], avoid = false }, held = []) {
  const id = `paint-${arenasDrawn++}`;
  return [
    svg("clipPath", { id }, svg("path", { d: pathOf(mission.arena) })),
    svg(
      "g",
      { class: `painted ${avoid ? "avoided" : ""}`, "clip-path": `url(#${id})` },
      [...strokes, ...areas].map(paintPath),
    ),
    swarm(avoid ? "avoided" : "marks", [...points, ...held]),
  ];
}

/** Several sets of points, laid faintly over each other. */
export function overlaid(kind, sets) {
  if (sets.length === 1) return swarm(kind, sets[0]);
  const layers = sets.map((points) => discs(kind, dotsPath(points)));
  return svg("g", { "stroke-opacity": sets.length ** -0.45 }, layers);
}
