// Values against plies, in lanes that share the horizontal axis.
import { signed, svg } from "./dom.js";

/**
 * @typedef {object} Lane
 * @property {string} title
 * @property {{ply: number, value: number}[]} points In order of ply.
 * @property {{ply: number}[]} marks
 * @property {boolean} stepped Whether each value holds until the next ply.
 * @property {boolean} flipped Whether low values go at the top.
 * @property {string} absent What to say if there are no points.
 */

const [WIDTH, LEFT, RIGHT, LANE, TITLE] = [400, 44, 392, 90, 26];
// A search's value for a forced win is larger than this, and would flatten all the others.
const DECISIVE = 1e5;

/**
 * @param {Lane} lane
 * @param {number} top
 * @param {(ply: number) => number} x
 */
function laneParts({ title, points, marks, stepped, flipped, absent }, top, x) {
  const height = LANE - TITLE - 4;
  const frame = [
    svg(
      "text",
      { x: LEFT, y: top + TITLE - 9, class: "title" },
      title.length > 52 ? `${title.slice(0, 50)}…)` : title,
    ),
    svg("rect", { x: LEFT, y: top + TITLE, width: RIGHT - LEFT, height, class: "lane" }),
  ];
  if (points.length === 0)
    return [
      ...frame,
      svg("text", { x: (LEFT + RIGHT) / 2, y: top + TITLE + height / 2, class: "absent" }, absent),
    ];
  const values = points.map(({ value }) => value);
  const ordinary = values.filter((value) => Math.abs(value) < DECISIVE);
  const size = Math.ceil(Math.max(1, ...ordinary.map(Math.abs)));
  const isChance =
    ordinary.some((value) => !Number.isInteger(value)) &&
    values.every((value) => value >= 0 && value <= 1);
  const [low, high] = [isChance ? 0 : -size, size];
  const y = (/** @type {number} */ value) => {
    const share = Math.min(Math.max((value - low) / (high - low), 0), 1);
    return top + TITLE + 5 + (height - 10) * (flipped ? share : 1 - share);
  };
  const path = points.map(({ ply, value }, i) => {
    if (i === 0 || (stepped && points[i - 1].ply < ply - 2)) return `M${x(ply)} ${y(value)}h0`;
    return stepped ? `H${x(ply)}V${y(value)}` : `L${x(ply)} ${y(value)}`;
  });
  const marked = points.filter(({ ply }) => marks.some((mark) => mark.ply === ply));
  return [
    ...frame,
    svg("path", { d: `M${LEFT} ${y((low + high) / 2)}H${RIGHT}`, class: "middle" }),
    ...[low, high].map((value) =>
      svg("text", { x: LEFT - 8, y: y(value), class: "tick" }, isChance ? value : signed(value)),
    ),
    svg("path", { d: path.join(""), class: stepped ? "curve exact" : "curve" }),
    ...marked.map(({ ply, value }) =>
      svg("path", { d: `M${x(ply) - 4} ${y(value) - 4}l8 8m0-8l-8 8`, class: "blunder" }),
    ),
  ];
}

/**
 * @param {Lane[]} lanes
 * @param {number} plies
 * @param {number} cursor
 * @param {(ply: number) => void} choose
 */
export function graph(lanes, plies, cursor, choose) {
  const x = (/** @type {number} */ ply) => LEFT + ((RIGHT - LEFT) * ply) / Math.max(plies, 1);
  const bottom = LANE * lanes.length;
  /** @param {MouseEvent} event */
  const click = (event) => {
    const box = picture.getBoundingClientRect();
    const share = (((event.clientX - box.left) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    choose(Math.round(Math.min(Math.max(share, 0), 1) * plies));
  };
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${bottom + 18}`,
      class: "graph",
      role: "img",
      "aria-label": "Values by ply",
      click,
    },
    ...lanes.flatMap((lane, i) => laneParts(lane, LANE * i, x)),
    ...lanes.map((_, i) =>
      svg("path", {
        d: `M${x(cursor)} ${LANE * i + TITLE}V${LANE * (i + 1) - 4}`,
        class: "cursor",
      }),
    ),
    svg("text", { x: LEFT, y: bottom + 10 }, "ply 0"),
    svg("text", { x: RIGHT, y: bottom + 10, class: "tick" }, plies),
  );
  return picture;
}
