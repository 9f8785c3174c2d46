// The words above and below the board: whose turn it is, what was played, and how the game ended.
import { urlState } from "./url.js";
import { isUsersTurn, lastChoice } from "./play.js";

/** @param {number} player */
const isUser = (player) => urlState().mode === "play" && player === Number(urlState().seat);

/**
 * @param {number} winner
 * @param {number | null} margin
 * @param {string} ending
 */
function resultText(winner, margin, ending) {
  let result = `Player ${winner} wins`;
  if (urlState().mode === "play") result = isUser(winner) ? "You win" : "You lose";
  if (!winner) result = "It is a draw";
  return `${result}${margin ? ` by ${Math.abs(margin)}` : ""}. ${ending}`.trim();
}

/**
 * @param {Scene} scene
 * @param {StoredGame | null} stored
 */
export function statusText(scene, stored) {
  const { outcome, player } = scene;
  const atEnd = scene.ply === scene.plies.length;
  if (outcome) return resultText(outcome.winner, outcome.margin, outcome.ending);
  // A stored game that stops in an unfinished position was forfeited, or ended at a proof.
  if (stored && atEnd) return resultText([2, 0, 1][2 * stored.score], null, stored.ending);
  if (!player) return "Chance decides";
  if (urlState().mode !== "play") return `Player ${player} to move`;
  if (isUsersTurn(scene)) return `Your move, as player ${player}`;
  if (!atEnd) return "An earlier position. Press → to go on.";
  return isUser(player) ? "Your only move is being played…" : "Your opponent is thinking…";
}

/** @param {Scene["plies"][0]} ply */
function plyText({ move, player, forced }) {
  if (!player) return `Chance gave ${move}.`;
  return `${isUser(player) ? "You" : `Player ${player}`} ${forced ? "had to play" : "played"} ${move}.`;
}

/** @param {Scene} scene */
export function captionText(scene) {
  const { plies, ply, diagram } = scene;
  // The moves before the user's first choice are played at once, so all of them are told.
  const count = urlState().mode === "play" && lastChoice(scene) < 0 ? 4 : 1;
  const told = plies.slice(Math.max(ply - count, 0), ply);
  const sentences = told.flatMap((last) => [plyText(last), last.round_end]);
  return [...sentences, diagram && diagram.caption].filter(Boolean).join(" ");
}
