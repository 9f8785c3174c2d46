// Draws the boards that are grids of cells: a frame for dropped discs, squares, or hexagons.
import { svg } from "./dom.js";

const UNIT = 100; // The distance between neighbouring cells, in SVG units.
export const GRID_MARGIN = 72; // The room round the cells, for the rim and the labels.

/**
 * A hexagon's corner, counted clockwise from the top, as "x,y".
 * @param {{x: number, y: number}} centre
 * @param {number} corner
 */
function hexagonCorner(centre, corner) {
  const [radius, angle] = [UNIT / Math.sqrt(3), (corner * Math.PI) / 3];
  return `${centre.x * UNIT + radius * Math.sin(angle)},${centre.y * UNIT - radius * Math.cos(angle)}`;
}

/**
 * A disc is marked x or o, as in the position notation, so that colour is not the only sign.
 * @param {Place} place
 */
function disc(place) {
  const mark =
    place.owner === 1
      ? svg("path", { d: "M-9-9L9 9M9-9L-9 9", class: "mark" })
      : svg("circle", { r: 11, class: "mark" });
  const body = svg("circle", { r: 40, class: "body" });
  const element = svg("g", { class: `disc player${place.owner}` }, body, mark);
  element.style.setProperty("--fall", `${-(place.y + 0.5) * UNIT}px`);
  return element;
}

/**
 * @param {Place} place
 * @param {Diagram["style"]} style
 */
export function cellElements(place, style) {
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => hexagonCorner({ x: 0, y: 0 }, corner));
  // As in chess, a1 is dark.
  const dark = (place.name.charCodeAt(0) + Number(place.name.slice(1))) % 2 === 0;
  const square = { x: -UNIT / 2, y: -UNIT / 2, width: UNIT, height: UNIT };
  let cell = [svg("rect", { ...square, class: dark ? "cell dark" : "cell" })];
  if (style === "hexagons") cell = [svg("polygon", { points: corners.join(" "), class: "cell" })];
  if (style === "dropped_discs")
    cell = [svg("rect", { ...square, fill: "transparent" }), svg("circle", { r: 40, class: "cell" })];
  return [...cell, place.count > 0 && disc(place)];
}

/**
 * The four rims of a rhombus of hexagons, each in its owner's colour.
 * @param {Place[][]} rows
 */
function hexagonEdges(rows) {
  const edge = (/** @type {number} */ player, /** @type {Place[]} */ cells, /** @type {number[]} */ corners) => {
    const points = cells.flatMap((cell) => corners.map((corner) => hexagonCorner(cell, corner)));
    return svg("polyline", { points: points.join(" "), class: `edge player${player}` });
  };
  const last = rows.length - 1;
  return [
    edge(2, rows.map((row) => row[0]), [5, 4, 3]),
    edge(2, rows.map((row) => row[row.length - 1]), [0, 1, 2]),
    edge(1, rows[0], [5, 0, 1]),
    edge(1, rows[last], [4, 3, 2]),
  ];
}

/**
 * What lies behind the cells: the frame or the coloured edges, and the files' and ranks' labels.
 * @param {Diagram} diagram
 */
export function gridBackdrop({ places, style }) {
  const sorted = [...places].sort((a, b) => a.y - b.y || a.x - b.x);
  const rows = [...new Set(sorted.map(({ y }) => y))].map((y) => sorted.filter((p) => p.y === y));
  const label = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string | number} */ text) =>
    svg("text", { x: x * UNIT, y: y * UNIT, class: "label", "aria-hidden": "true" }, text);
  const hexagons = style === "hexagons";
  const dropped = style === "dropped_discs";
  const filesY = style === "chequered" ? rows.length - 0.1 : hexagons ? -0.98 : -0.9;
  const files = rows[0].map(({ x, name }) => label(x, filesY, dropped ? x + 1 : name[0]));
  const ranks = dropped ? [] : rows.map(([{ x, y, name }]) => label(x - 0.95, y, name.slice(1)));
  if (hexagons) return [...hexagonEdges(rows), ...files, ...ranks];
  const [width, height] = [rows[0].length * UNIT + 24, rows.length * UNIT + 24];
  const frame = svg("rect", { x: -62, y: -62, width, height, rx: 14, class: "frame" });
  return [frame, ...files, ...ranks];
}

/**
 * The indices of the places that hold a new piece, or one of another colour.
 * @param {Diagram} before
 * @param {Diagram} after
 */
export function changedCells(before, after) {
  return after.places.flatMap(({ owner }, i) => (owner && owner !== before.places[i].owner ? [i] : []));
}
