// Play mode: the moves that are made for the user, the opponent's moves, and the buttons.
import { movesUpTo, navigate, urlState } from "./url.js";
import { request, sleep } from "./api.js";
import { button } from "./dom.js";

// The next move waits at least this long, so that the user can see the result of the last one.
const MIN_REPLY_MS = 300;

/**
 * A move that is the only legal one is made for the user.
 * @param {Scene} scene
 */
export function isUsersTurn(scene) {
  return scene.player === Number(urlState().seat) && scene.moves.length > 1;
}

/**
 * The index of the last move on the board that the user chose, or -1.
 * @param {Scene} scene
 */
export function lastChoice(scene) {
  const seat = Number(urlState().seat);
  const plies = scene.plies.slice(0, scene.ply);
  return plies.map(({ player, forced }) => player === seat && !forced).lastIndexOf(true);
}

export const newGame = () => navigate({ moves: "", ply: "", seed: String(Date.now() % 1e6) });

/**
 * @param {Scene} scene
 * @param {() => void} hint
 */
export function playButtons(scene, hint) {
  const undoTo = lastChoice(scene);
  return [
    button("Undo", () => navigate(movesUpTo(scene, undoTo)), { disabled: undoTo < 0 }),
    button("Hint", hint, { disabled: !isUsersTurn(scene) }),
    button("New game", newGame),
  ];
}

/**
 * Asks the server for the next move, and plays it: the opponent's, chance's, or a forced one.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export async function playNextMove(scene, signal) {
  const pause = sleep(lastChoice(scene) < 0 ? 0 : MIN_REPLY_MS);
  const [{ move }] = await Promise.all([request("reply", urlState(), signal), pause]);
  if (!signal.aborted) navigate(movesUpTo(scene, scene.ply, move), { replace: true });
}
