// Draws a chart of a run's report, such as a test's likelihood ratio or a learning curve.
import { svg } from "./dom.js";

// Lengths are in SVG units.
const [WIDTH, HEIGHT] = [400, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 372, 22, 136];
const SERIES_COLOURS = 4;

/** @param {number} value */
const tickText = (value) => Number(value.toPrecision(3)).toLocaleString("en").replace("-", "−");

/** @param {Chart} drawn */
export function chart({ x_label, y_label, series, levels }) {
  const points = series.flatMap((line) => line.points);
  const marked = levels.map(([level]) => level);
  const ys = [...marked, ...points.flatMap(({ y, low, high }) => [y, low || y, high || y])];
  const [lowest, highest] = [Math.min(...ys), Math.max(...ys)];
  const last = Math.max(1, ...points.map((point) => point.x));
  const x = (/** @type {number} */ value) => LEFT + ((RIGHT - LEFT - 6) * value) / last;
  const y = (/** @type {number} */ value) =>
    BOTTOM - 6 - ((BOTTOM - TOP - 12) * (value - lowest)) / (highest - lowest || 1);
  const apart = (/** @type {number} */ end) => marked.every((level) => Math.abs(y(level) - y(end)) > 12);
  const lines = series.flatMap(({ name, points: own }, i) => {
    const colour = `series${i % SERIES_COLOURS}`;
    const path = own.map((point, j) => `${j ? "L" : "M"}${x(point.x)} ${y(point.y)}`);
    const bars = own.map(({ x: at, low, high }) =>
      low === null || high === null ? "" : `M${x(at)} ${y(low)}V${y(high)}`,
    );
    return [
      svg("path", { d: [...path, ...bars].join(""), class: `curve ${colour}` }),
      svg("text", { x: RIGHT - 6, y: BOTTOM - 18 - 13 * i, class: `tick ${colour}` }, name),
    ];
  });
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "chart", role: "img", "aria-label": y_label },
    svg("text", { x: LEFT, y: TOP - 11, class: "title" }, y_label),
    svg("rect", { x: LEFT, y: TOP, width: RIGHT - LEFT, height: BOTTOM - TOP, class: "panel" }),
    ...levels.flatMap(([level, label]) => [
      svg("path", { d: `M${LEFT} ${y(level)}H${RIGHT}`, class: "cursor" }),
      svg("text", { x: RIGHT + 5, y: y(level) }, label),
    ]),
    ...[...marked, ...[lowest, highest].filter(apart)].map((value) =>
      svg("text", { x: LEFT - 6, y: y(value), class: "tick" }, tickText(value)),
    ),
    ...lines,
    svg("text", { x: LEFT, y: BOTTOM + 11 }, 0),
    svg("text", { x: RIGHT, y: BOTTOM + 11, class: "tick" }, last.toLocaleString("en")),
    svg("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 22, class: "axis-name" }, x_label),
  );
}
