// Fetches and shows each legal move's value for the mover: exact if known, and otherwise estimated.
import { sleep, stream } from "./api.js";
import { button, errorReporter, html, note, setContent, signed, table } from "./dom.js";

/**
 * @typedef {object} MoveValue
 * @property {string} text A label that is short enough to draw on the board.
 * @property {string} description
 * @property {"win" | "draw" | "loss" | "estimate"} kind
 * @property {number} sortKey Better moves have higher keys.
 * @property {boolean} best Whether the move is proven optimal. False if every move is.
 */

/** @typedef {{exact: ExactValues|null, estimates: Estimates|null, solving: boolean}} Analysis */

const RESULTS = /** @type {const} */ (["loss", "draw", "win"]);
// A win in a game without margins sorts by this less its distance, so that quick wins come first.
const WIN_SORT_KEY = 1e9;

/**
 * @param {Scene} scene
 * @param {number} value Player 1's margin, or else 1, 0 or -1.
 */
export function valueInWords(scene, value) {
  if (value === 0) return scene.has_rounds ? "it is level" : "it is a draw";
  return `player ${value > 0 ? 1 : 2} wins${scene.has_margin ? ` by ${Math.abs(value)}` : ""}`;
}

/**
 * @param {Scene} scene
 * @param {Analysis} analysis
 * @returns {Map<string, MoveValue>}
 */
function moveValues(scene, { exact, estimates }) {
  const sign = scene.player === 1 ? 1 : -1;
  const proven = Object.values(exact ? exact.moves : {}).map(({ value }) => sign * value);
  const positionValue = exact && exact.value !== null ? sign * exact.value : null;
  const best = proven.length === scene.moves.length ? Math.max(...proven) : positionValue;
  const allEqual = proven.length === scene.moves.length && proven.every((value) => value === best);
  /** @type {Map<string, MoveValue>} */
  const values = new Map();
  for (const { move } of scene.moves) {
    const solved = exact && exact.moves[move];
    const estimate = estimates && estimates.moves[move];
    if (solved) {
      const value = sign * solved.value;
      const kind = RESULTS[Math.sign(value) + 1];
      const margin = scene.has_margin && value !== 0 ? ` by ${Math.abs(value)}` : "";
      const plies = solved.distance || 0;
      const distance = plies > 1 ? `, ${plies} plies to a capture or placement` : "";
      const sortKey = scene.has_margin ? value : value * (WIN_SORT_KEY - plies);
      const text = scene.has_margin ? signed(value) : kind;
      const description = kind + margin + distance;
      values.set(move, { text, description, kind, sortKey, best: value === best && !allEqual });
    } else if (estimate) {
      const value = sign * estimate.value;
      const digits = Math.abs(value) < 10 ? 1 : 0;
      const text = `≈${estimate.decisive ? RESULTS[Math.sign(value) + 1] : signed(value, digits)}`;
      const kind = "estimate";
      values.set(move, { text, description: kind, kind, sortKey: value, best: false });
    }
  }
  return values;
}

/**
 * @param {Scene} scene
 * @param {Analysis} analysis
 * @param {Map<string, MoveValue>} values
 * @param {(move: string) => void} play
 */
function drawValues(scene, { exact, estimates, solving }, values, play) {
  const unknown = { sortKey: -2 * WIN_SORT_KEY };
  const sortKey = (/** @type {string} */ move) => (values.get(move) || unknown).sortKey;
  const bestFirst = scene.moves.map(({ move }) => move).sort((a, b) => sortKey(b) - sortKey(a));
  const rows = bestFirst.map((move) => {
    const playButton = button(move, () => play(move));
    const value = values.get(move);
    if (!value) return [playButton, null, solving ? "…" : "unknown"];
    const { text, description, kind, best } = value;
    const meaning = [best && "★ best", description !== text && description].filter(Boolean);
    return [playButton, html("span", { class: `pill ${kind}` }, text), meaning.join(": ")];
  });
  const hasEstimates = estimates && [...values.values()].some(({ kind }) => kind === "estimate");
  const verdict =
    exact &&
    exact.value !== null &&
    `With perfect play${scene.has_rounds ? " this round" : ""}, ${valueInWords(scene, exact.value)}.`;
  const noVerdict = solving ? "Solving…" : "The exact value is not known.";
  setContent(
    "values",
    html("h2", {}, `What player ${scene.player}'s moves are worth`),
    html("p", { class: "verdict" }, verdict || noVerdict),
    table(["Move", "Value", "Meaning"], rows),
    hasEstimates &&
      note(
        `≈ marks an estimate, not an exact value: ${estimates.agent}, ${estimates.depth} plies deep, on its own scale. Higher is better.`,
      ),
    exact && exact.note && note(exact.note),
  );
}

/**
 * Requests exact values and estimates. As each arrives, redraws their table and calls `onUpdate`.
 * @param {Scene} scene
 * @param {object} line The request fields that identify the position.
 * @param {(move: string) => void} play
 * @param {AbortSignal} signal
 * @param {(values: Map<string, MoveValue>) => void} onUpdate
 */
export async function showValues(scene, line, play, signal, onUpdate) {
  /** @type {Analysis} */
  const analysis = { exact: null, estimates: null, solving: true };
  const estimating = new AbortController();
  signal.addEventListener("abort", () => estimating.abort());
  const show = () => {
    if (signal.aborted) return;
    const values = moveValues(scene, analysis);
    drawValues(scene, analysis, values, play);
    onUpdate(values);
  };
  show();
  const solved = stream("exact", line, signal, (/** @type {ExactValues} */ exact) => {
    analysis.exact = exact;
    if (Object.keys(exact.moves).length === scene.moves.length) estimating.abort();
    show();
  })
    .catch(errorReporter(signal))
    .then(() => {
      analysis.solving = false;
      show();
    });
  // Wait briefly for the exact values, so that estimates do not flash up just before them.
  await Promise.race([solved, sleep(60)]);
  await stream("estimates", line, estimating.signal, (estimates) => {
    analysis.estimates = estimates;
    show();
  }).catch(errorReporter(estimating.signal));
}
