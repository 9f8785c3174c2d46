// The opponent's side of a game, and the user's hint and undo.
import { go, here, lineTo } from "./address.js";
import { ask, pause } from "./api.js";
import { button } from "./dom.js";

// Long enough to see one's own move land.
const LEAST_THINKING_MS = 300;

/** @param {Scene} scene */
export function isUsersTurn(scene) {
  return scene.player === Number(here().seat);
}

/**
 * @param {Scene} scene
 * @param {() => void} hint
 */
export function playButtons(scene, hint) {
  const chosen = scene.plies
    .slice(0, scene.ply)
    .map(({ player, forced }) => player === Number(here().seat) && !forced);
  const undoTo = chosen.lastIndexOf(true);
  return [
    button("Undo", () => go(lineTo(scene, undoTo)), { disabled: undoTo < 0 }),
    button("Hint", hint, { disabled: !isUsersTurn(scene) }),
  ];
}

/**
 * Plays the opponent's move, or draws the lot.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export async function reply(scene, signal) {
  const [{ move }] = await Promise.all([ask("reply", here(), signal), pause(LEAST_THINKING_MS)]);
  if (!signal.aborted) go(lineTo(scene, scene.ply, move), false);
}
