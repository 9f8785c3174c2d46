// The moves so far, the lines that were left for others, and the buttons that step through them.
import { go, here, lineTo } from "./address.js";
import { button, fill, html } from "./dom.js";

const KEPT_BRANCHES = 8;

/** @type {{start: string, moves: string[]}[]} */
let branches = [];

const startOf = (/** @type {Scene} */ scene) => `${scene.game} ${here().position}`;

/**
 * Plays a move from the scene's position. A line that it departs from is kept as a branch.
 * @param {Scene} scene
 * @param {string} move
 */
export function advance(scene, move) {
  const next = scene.plies[scene.ply];
  if (next && next.move === move) return stepTo(scene, scene.ply + 1);
  if (next) keep(scene);
  go(lineTo(scene, scene.ply, move));
}

/** @param {Scene} scene */
function keep(scene) {
  branches = [
    { start: startOf(scene), moves: scene.plies.map((ply) => ply.move) },
    ...branches,
  ].slice(0, KEPT_BRANCHES);
}

/**
 * @param {Scene} scene
 * @param {number} ply
 */
export function stepTo(scene, ply) {
  if (ply >= 0 && ply <= scene.plies.length && ply !== Number(here().ply || -1))
    go({ ply: String(ply) }, false);
}

/** @param {Scene} scene */
export function stepButtons(scene) {
  const last = scene.plies.length;
  const steps = /** @type {const} */ ([
    ["Start", 0],
    ["Back", scene.ply - 1],
    ["Forward", scene.ply + 1],
    ["End", last],
  ]);
  return steps.map(([text, ply]) =>
    button(text, () => stepTo(scene, ply), {
      disabled: ply < 0 || ply > last || ply === scene.ply,
    }),
  );
}

/** @param {Scene} scene */
function branchButtons(scene) {
  return branches
    .filter((branch) => branch.start === startOf(scene))
    .flatMap((branch) => {
      const fork = branch.moves.findIndex(
        (move, i) => i >= scene.plies.length || scene.plies[i].move !== move,
      );
      if (fork < 0) return [];
      const text = `${fork + 1}. ${branch.moves.slice(fork, fork + 4).join(" ")}${branch.moves.length > fork + 4 ? " …" : ""}`;
      return button(text, () => {
        branches = branches.filter((other) => other !== branch);
        keep(scene);
        go({ moves: branch.moves.join(" "), ply: String(fork + 1) });
      });
    });
}

/**
 * @param {Scene} scene
 * @param {Set<number>} blunders By ply, from 1.
 */
export function drawLine(scene, blunders = new Set()) {
  const { mode } = here();
  const items = scene.plies.map(({ move, player, round_end }, i) => {
    const label = `Ply ${i + 1}, ${player ? `player ${player}` : "chance"}: ${move}${blunders.has(i + 1) ? ", a blunder" : ""}`;
    const isCurrent = i + 1 === scene.ply;
    const attributes = {
      class: `player${player}`,
      "data-key": i,
      "aria-label": label,
      title: label,
      disabled: mode === "play",
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
    };
    return [
      button(move + (blunders.has(i + 1) ? "??" : ""), () => stepTo(scene, i + 1), attributes),
      round_end && html("p", { class: "aside" }, round_end),
    ];
  });
  const others = mode === "explore" ? branchButtons(scene) : [];
  const list = html("div", { class: "plies" }, ...items.flat());
  fill(
    "line",
    html("h2", {}, "Moves played"),
    items.length > 0 ? list : html("p", { class: "aside" }, "None yet."),
    others.length > 0 && html("div", { class: "buttons" }, "Other lines:", ...others),
  );
  const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}
