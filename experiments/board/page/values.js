// What each move is worth to its maker: exact where that is known, and otherwise an estimate.
import { follow, pause } from "./api.js";
import { button, complain, fill, html, signed, table } from "./dom.js";

/**
 * @typedef {object} Worth
 * @property {string} text Short enough for the board.
 * @property {string} words
 * @property {"win" | "draw" | "loss" | "estimate"} kind
 * @property {number} rank The higher the better.
 * @property {boolean} best Proven to be as good as any.
 */

/** @typedef {{exact: ExactValues | null, estimates: Estimates | null, solving: boolean}} Known */

const RESULTS = /** @type {const} */ (["loss", "draw", "win"]);
const FAR = 1e9;

/**
 * @param {Scene} scene
 * @param {number} value
 */
export function valueInWords(scene, value) {
  const result =
    value === 0
      ? scene.has_rounds
        ? "it is level"
        : "it is a draw"
      : `player ${value > 0 ? 1 : 2} wins`;
  return result + (scene.has_margin && value !== 0 ? ` by ${Math.abs(value)}` : "");
}

/**
 * @param {Scene} scene
 * @param {Known} known
 * @returns {Map<string, Worth>}
 */
function worthsOf(scene, { exact, estimates }) {
  const sign = scene.player === 1 ? 1 : -1;
  const proven = Object.values(exact ? exact.moves : {}).map(({ value }) => sign * value);
  const own = exact && exact.value !== null ? sign * exact.value : null;
  const best = proven.length === scene.moves.length ? Math.max(...proven) : own;
  const allEqual = proven.length === scene.moves.length && proven.every((value) => value === best);
  /** @type {Map<string, Worth>} */
  const worths = new Map();
  for (const { move } of scene.moves) {
    const known = exact && exact.moves[move];
    const guess = estimates && estimates.moves[move];
    if (known) {
      const value = sign * known.value;
      const kind = RESULTS[Math.sign(value) + 1];
      const margin = scene.has_margin && value !== 0 ? ` by ${Math.abs(value)}` : "";
      const plies = known.distance || 0;
      const distance = plies > 1 ? `, ${plies} plies to a capture or placement` : "";
      const rank = scene.has_margin ? value : value * (FAR - plies);
      worths.set(move, {
        text: scene.has_margin ? signed(value) : kind,
        words: kind + margin + distance,
        kind,
        rank,
        best: value === best && !allEqual,
      });
    } else if (guess) {
      const value = sign * guess.value;
      const text = guess.decisive
        ? RESULTS[Math.sign(value) + 1]
        : signed(value, Math.abs(value) < 10 ? 1 : 0);
      worths.set(move, {
        text: `≈${text}`,
        words: "estimate",
        kind: "estimate",
        rank: value,
        best: false,
      });
    }
  }
  return worths;
}

/**
 * @param {Scene} scene
 * @param {Known} known
 * @param {Map<string, Worth>} worths
 * @param {(move: string) => void} play
 */
function drawValues(scene, { exact, estimates, solving }, worths, play) {
  const rank = (/** @type {LegalMove} */ { move }) => (worths.get(move) || { rank: -2 * FAR }).rank;
  const rows = [...scene.moves]
    .sort((a, b) => rank(b) - rank(a))
    .map(({ move }) => {
      const worth = worths.get(move);
      const value = worth && html("span", { class: `pill ${worth.kind}` }, worth.text);
      const words = worth
        ? [worth.best && "★ best", worth.words !== worth.text && worth.words]
            .filter(Boolean)
            .join(": ")
        : solving
          ? "…"
          : "unknown";
      return [button(move, () => play(move)), value, words];
    });
  const guessing = estimates && [...worths.values()].some((worth) => worth.kind === "estimate");
  const verdict =
    exact &&
    exact.value !== null &&
    `With perfect play${scene.has_rounds ? " this round" : ""}, ${valueInWords(scene, exact.value)}.`;
  fill(
    "values",
    html("h2", {}, `What player ${scene.player}'s moves are worth`),
    html(
      "p",
      { class: "verdict" },
      verdict || (solving ? "Solving…" : "The exact value is not known."),
    ),
    table(["Move", "Value", "Meaning"], rows),
    guessing &&
      html(
        "p",
        { class: "aside" },
        `≈ marks an estimate, not an exact value: ${estimates.agent}, ${estimates.depth} plies deep, on its own scale. Higher is better.`,
      ),
    exact && exact.note && html("p", { class: "aside" }, exact.note),
  );
}

/**
 * The moves as buttons, without values.
 * @param {Scene} scene
 * @param {((move: string) => void) | null} play
 */
export function drawMoves(scene, play) {
  const buttons = scene.moves.map(({ move }) =>
    button(move, () => play && play(move), { disabled: !play }),
  );
  const heading = scene.player
    ? `Player ${scene.player}'s moves`
    : scene.outcome
      ? "The game is over"
      : "What chance may give";
  fill("values", html("h2", {}, heading), html("div", { class: "buttons" }, ...buttons));
}

/**
 * Shows values as they come in, beside the board and through `hear`.
 * @param {Scene} scene
 * @param {object} line The fields that name the position to the server.
 * @param {(move: string) => void} play
 * @param {AbortSignal} signal
 * @param {(worths: Map<string, Worth>) => void} hear
 */
export async function showValues(scene, line, play, signal, hear) {
  /** @type {Known} */
  const known = { exact: null, estimates: null, solving: true };
  const guessing = new AbortController();
  signal.addEventListener("abort", () => guessing.abort());
  const show = () => {
    if (signal.aborted) return;
    const worths = worthsOf(scene, known);
    drawValues(scene, known, worths, play);
    hear(worths);
  };
  show();
  const solved = follow("exact", line, signal, (/** @type {ExactValues} */ exact) => {
    known.exact = exact;
    if (Object.keys(exact.moves).length === scene.moves.length) guessing.abort();
    show();
  })
    .catch(complain(signal))
    .then(() => {
      known.solving = false;
      show();
    });
  // Values that are at hand arrive first, and then no estimate flickers by.
  await Promise.race([solved, pause(60)]);
  await follow("estimates", line, guessing.signal, (estimates) => {
    known.estimates = estimates;
    show();
  }).catch(complain(guessing.signal));
}
