// Play mode: the opponent's moves, and the Undo and Hint buttons.
import { movesUpTo, navigate, urlState } from "./url.js";
import { request, sleep } from "./api.js";
import { button } from "./dom.js";

// The opponent waits at least this long, so that the user can see the result of their own move.
const MIN_REPLY_MS = 300;

/** @param {Scene} scene */
export function isUsersTurn(scene) {
  return scene.player === Number(urlState().seat);
}

/**
 * @param {Scene} scene
 * @param {() => void} hint
 */
export function playButtons(scene, hint) {
  const chosenByUser = scene.plies
    .slice(0, scene.ply)
    .map(({ player, forced }) => player === Number(urlState().seat) && !forced);
  const undoTo = chosenByUser.lastIndexOf(true);
  return [
    button("Undo", () => navigate(movesUpTo(scene, undoTo)), { disabled: undoTo < 0 }),
    button("Hint", hint, { disabled: !isUsersTurn(scene) }),
  ];
}

/**
 * Asks the server for the opponent's move, or for the outcome of a chance node, and plays it.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export async function playOpponentMove(scene, signal) {
  const [{ move }] = await Promise.all([request("reply", urlState(), signal), sleep(MIN_REPLY_MS)]);
  if (!signal.aborted) navigate(movesUpTo(scene, scene.ply, move), { replace: true });
}
