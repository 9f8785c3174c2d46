// The list of moves played, the buttons that step through it, and the variations: earlier lines of
// play that the user left by choosing another move.
import { movesUpTo, navigate, urlState } from "./url.js";
import { button, buttonRow, html, note, setContent } from "./dom.js";

const MAX_VARIATIONS = 8;

export const MISTAKES = {
  inaccuracy: { sign: "?!", words: "an inaccuracy" },
  blunder: { sign: "??", words: "a blunder" },
};

/** @type {{start: string, moves: string[]}[]} */
let variations = [];

const startKey = (/** @type {Scene} */ scene) => `${scene.game} ${urlState().position}`;

/**
 * Plays a move from the scene's position. A different continuation is saved as a variation.
 * @param {Scene} scene
 * @param {string} move
 */
export function playMove(scene, move) {
  const next = scene.plies[scene.ply];
  if (next && next.move === move) return stepTo(scene, scene.ply + 1);
  if (next) saveVariation(scene);
  navigate(movesUpTo(scene, scene.ply, move));
}

/** @param {Scene} scene */
function saveVariation(scene) {
  const variation = { start: startKey(scene), moves: scene.plies.map((ply) => ply.move) };
  variations = [variation, ...variations].slice(0, MAX_VARIATIONS);
}

/**
 * @param {Scene} scene
 * @param {number} ply
 */
export function stepTo(scene, ply) {
  if (ply >= 0 && ply <= scene.plies.length && ply !== Number(urlState().ply || -1))
    navigate({ ply: String(ply) }, { replace: true });
}

/** @param {Scene} scene */
export function stepButtons(scene) {
  const last = scene.plies.length;
  const steps = /** @type {const} */ ([
    ["Start", "«", 0],
    ["Back", "‹", scene.ply - 1],
    ["Forward", "›", scene.ply + 1],
    ["End", "»", last],
  ]);
  return steps.map(([name, sign, ply]) => {
    const disabled = ply < 0 || ply > last || ply === scene.ply;
    const attributes = { disabled, class: "step", "aria-label": name, title: name };
    return button(sign, () => stepTo(scene, ply), attributes);
  });
}

/** @param {Scene} scene */
function variationButtons(scene) {
  return variations.flatMap((variation) => {
    const { start, moves } = variation;
    const fork = moves.findIndex((move, i) => !scene.plies[i] || scene.plies[i].move !== move);
    if (start !== startKey(scene) || fork < 0) return [];
    const ellipsis = moves.length > fork + 4 ? " …" : "";
    return button(`${fork + 1}. ${moves.slice(fork, fork + 4).join(" ")}${ellipsis}`, () => {
      variations = variations.filter((other) => other !== variation);
      saveVariation(scene);
      navigate({ moves: moves.join(" "), ply: String(fork + 1) });
    });
  });
}

/**
 * @param {Scene} scene
 * @param {Map<number, "inaccuracy" | "blunder">} mistakes By ply, counted from 1.
 */
export function drawMoveList(scene, mistakes = new Map()) {
  const { mode } = urlState();
  const items = scene.plies.map(({ move, player, round_end }, i) => {
    const mistake = mistakes.get(i + 1);
    const verdict = mistake ? `, ${MISTAKES[mistake].words}` : "";
    const label = `Ply ${i + 1}, ${player ? `player ${player}` : "chance"}: ${move}${verdict}`;
    const isCurrent = i + 1 === scene.ply;
    const attributes = {
      class: `player${player}`,
      "data-key": i,
      "aria-label": label,
      title: label,
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
    };
    return [
      button(move + (mistake ? MISTAKES[mistake].sign : ""), () => stepTo(scene, i + 1), attributes),
      round_end && note(round_end),
    ];
  });
  const others = mode === "explore" ? variationButtons(scene) : [];
  const list = html("div", { class: "plies" }, ...items.flat());
  setContent(
    "line",
    html("h2", {}, "Moves played"),
    items.length > 0 ? list : note("None yet."),
    others.length > 0 && buttonRow("Other lines:", ...others),
  );
  const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
