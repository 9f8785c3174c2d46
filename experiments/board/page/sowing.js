// Animates a sowing move. A lap sows one hole's counters, and a relay is a move of several laps.
import { sleep } from "./api.js";
import { drawLap } from "./board.js";
import { byId, setContent } from "./dom.js";

const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const skip = /** @type {HTMLButtonElement} */ (byId("skip"));

speed.value =
  localStorage.getItem("speed") ||
  (matchMedia("(prefers-reduced-motion)").matches ? "0" : speed.value);
speed.addEventListener("change", () => localStorage.setItem("speed", speed.value));

/**
 * Resolves when the last move's laps have been shown or skipped.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export async function animateSowing({ last, plies, ply }, signal) {
  if (!last || !last.before) return;
  const skipped = new Promise((resolve) => {
    skip.onclick = () => resolve(true);
    byId("board").onpointerdown = () => resolve(true);
    signal.addEventListener("abort", () => resolve(true));
  });
  for (const { caption, counts, place } of last.laps) {
    if (speed.value === "0") break;
    skip.disabled = false;
    setContent("status", `Player ${plies[ply - 1].player} plays ${plies[ply - 1].move}`);
    if (counts.length > 0) drawLap(last.before, counts, place);
    setContent("caption", caption);
    if (await Promise.race([skipped, sleep(Number(speed.value))])) break;
  }
  if (document.activeElement === skip) byId("board").focus();
  skip.disabled = true;
}
