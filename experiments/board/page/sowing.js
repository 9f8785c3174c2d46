// Shows a relay lap by lap.
import { pause } from "./api.js";
import { drawLap } from "./board.js";
import { fill, part } from "./dom.js";

const speed = /** @type {HTMLSelectElement} */ (part("speed"));
const skip = /** @type {HTMLButtonElement} */ (part("skip"));

speed.value =
  localStorage.getItem("speed") ||
  (matchMedia("(prefers-reduced-motion)").matches ? "0" : speed.value);
speed.addEventListener("change", () => localStorage.setItem("speed", speed.value));

/**
 * Resolves when the last move's laps have been shown or skipped.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export async function sow({ last, plies, ply }, signal) {
  if (!last || !last.before) return;
  const stopped = new Promise((resolve) => {
    skip.onclick = () => resolve(true);
    part("board").onpointerdown = () => resolve(true);
    signal.addEventListener("abort", () => resolve(true));
  });
  for (const { caption, counts, place } of last.laps) {
    if (speed.value === "0") break;
    skip.disabled = false;
    fill("status", `Player ${plies[ply - 1].player} plays ${plies[ply - 1].move}`);
    if (counts.length > 0) drawLap(last.before, counts, place);
    fill("caption", caption);
    if (await Promise.race([stopped, pause(Number(speed.value))])) break;
  }
  if (document.activeElement === skip) part("board").focus();
  skip.disabled = true;
}
