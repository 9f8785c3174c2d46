// Plots values against plies, in stacked panels that share the horizontal axis.
import { signed, svg } from "./dom.js";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {{ply: number, value: number, exact?: boolean, verdict?: string}[]} points In order of
 *   ply. The line to a point that is not exact is dashed, and one with a verdict is marked.
 * @property {boolean} centred Whether the values lie on both sides of 0.
 * @property {boolean} lowAtTop Whether low values go at the top.
 * @property {string} placeholder The text to show if there are no points.
 */

// Lengths are in SVG units. LEFT and RIGHT are a panel's edges, and its height includes its title.
const [WIDTH, LEFT, RIGHT] = [400, 44, 392];
const [PANEL_HEIGHT, TITLE_HEIGHT] = [76, 22];
// A search's value for a forced win exceeds this limit, and is ignored when the axis is scaled.
const MAX_HEURISTIC_VALUE = 1e5;

/**
 * @param {Panel} panel
 * @param {number} panelTop
 * @param {(ply: number) => number} x Gives the horizontal coordinate of a ply.
 */
function panelElements({ title, points, centred, lowAtTop, placeholder }, panelTop, x) {
  const top = panelTop + TITLE_HEIGHT;
  const height = PANEL_HEIGHT - TITLE_HEIGHT - 4;
  const shortTitle = title.length > 52 ? `${title.slice(0, 50)}…)` : title;
  const frame = [
    svg("text", { x: LEFT, y: top - 8, class: "title" }, shortTitle),
    svg("rect", { x: LEFT, y: top, width: RIGHT - LEFT, height, class: "panel" }),
  ];
  if (points.length === 0) {
    const centre = { x: (LEFT + RIGHT) / 2, y: top + height / 2 };
    return [...frame, svg("text", { ...centre, class: "placeholder" }, placeholder)];
  }
  const values = points.map(({ value }) => value);
  const heuristic = values.filter((value) => Math.abs(value) < MAX_HEURISTIC_VALUE);
  const size = Math.ceil(Math.max(1, ...heuristic.map(Math.abs)));
  // Expected scores, such as those of MCTS, get an axis from 0 to 1.
  const isScore =
    !centred &&
    heuristic.some((value) => !Number.isInteger(value)) &&
    values.every((value) => value >= 0 && value <= 1);
  const [low, high] = [isScore ? 0 : -size, size];
  const y = (/** @type {number} */ value) => {
    const fraction = Math.min(Math.max((value - low) / (high - low), 0), 1);
    return top + 5 + (height - 10) * (lowAtTop ? fraction : 1 - fraction);
  };
  const path = (/** @type {boolean} */ dashed) =>
    points.map(({ ply, value, exact }, i) => {
      const draws = i > 0 && (exact === false) === dashed;
      return `${draws ? "L" : "M"}${x(ply)} ${y(value)}`;
    });
  return [
    ...frame,
    svg("path", { d: `M${LEFT} ${y((low + high) / 2)}H${RIGHT}`, class: "midline" }),
    ...[low, high].map((value) =>
      svg("text", { x: LEFT - 8, y: y(value), class: "tick" }, isScore ? value : signed(value)),
    ),
    svg("path", { d: path(false).join(""), class: centred ? "curve exact" : "curve" }),
    svg("path", { d: path(true).join(""), class: "curve estimated" }),
    ...points.map(
      ({ ply, value, verdict }) =>
        verdict &&
        (verdict === "blunder"
          ? svg("path", { d: `M${x(ply) - 4} ${y(value) - 4}l8 8m0-8l-8 8`, class: "blunder" })
          : svg("circle", { cx: x(ply), cy: y(value), r: 2.5, class: "inaccuracy" })),
    ),
  ];
}

/**
 * @param {Panel[]} panels
 * @param {number} plies The length of the game.
 * @param {number} currentPly
 * @param {(ply: number) => void} onClickPly
 */
export function graph(panels, plies, currentPly, onClickPly) {
  const x = (/** @type {number} */ ply) => LEFT + ((RIGHT - LEFT) * ply) / Math.max(plies, 1);
  const bottom = PANEL_HEIGHT * panels.length;
  /** @param {MouseEvent} event */
  const click = (event) => {
    const box = picture.getBoundingClientRect();
    const fraction = (((event.clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    onClickPly(Math.round(Math.min(Math.max(fraction, 0), 1) * plies));
  };
  const cursors = panels.map((_, i) => {
    const d = `M${x(currentPly)} ${PANEL_HEIGHT * i + TITLE_HEIGHT}V${PANEL_HEIGHT * (i + 1) - 4}`;
    return svg("path", { d, class: "cursor" });
  });
  const viewBox = `0 0 ${WIDTH} ${bottom + 14}`;
  const picture = svg(
    "svg",
    { viewBox, class: "graph", role: "img", "aria-label": "Values by ply", click },
    ...panels.flatMap((panel, i) => panelElements(panel, PANEL_HEIGHT * i, x)),
    ...cursors,
    svg("text", { x: LEFT, y: bottom + 6 }, "ply 0"),
    svg("text", { x: RIGHT, y: bottom + 6, class: "tick" }, plies),
  );
  return picture;
}
