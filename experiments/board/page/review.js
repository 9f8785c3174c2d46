// Reviews one stored game: the agents' evaluations, the exact values, and the blunders, which are
// the moves that lose exact value.
import { movesUpTo, urlWith } from "./url.js";
import { request, stream } from "./api.js";
import { button, buttonRow, errorReporter, html, note, playerToken } from "./dom.js";
import { setContent, signed } from "./dom.js";
import { graph } from "./graph.js";
import { drawMoveList, stepTo } from "./move_list.js";
import { valueInWords } from "./values.js";

/** @typedef {{ply: number, before: number, after: number}} Blunder */

/**
 * The open review. It is kept as the user steps through the game, so that the solver can continue.
 * @type {{game: StoredGame, plyValues: PlyValues[], solving: boolean, controller: AbortController, redraw: () => void} | null}
 */
let current = null;

/** @param {number} score Player 1's: 0, 0.5 or 1. */
export const resultText = (score) => ["0–1", "½–½", "1–0"][2 * score];

export function closeReview() {
  if (current) current.controller.abort();
  current = null;
}

/**
 * Fetches a stored game and starts solving its positions, unless that game is open already.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<StoredGame>}
 */
export async function openReview(id, signal) {
  if (current && String(current.game.id) === id) return current.game;
  closeReview();
  const game = await request("game", { id }, signal);
  const plyValues = /** @type {PlyValues[]} */ ([]);
  const controller = new AbortController();
  const review = { game, plyValues, solving: true, controller, redraw: () => {} };
  current = review;
  const line = { game: game.game, position: game.position, moves: game.moves };
  const timer = setInterval(() => review.redraw(), 400);
  stream("review", line, controller.signal, (values) => plyValues.unshift(values))
    .catch(errorReporter(controller.signal))
    .then(() => {
      clearInterval(timer);
      review.solving = false;
      review.redraw();
    });
  return game;
}

/**
 * @param {StoredGame} game
 * @param {Scene} scene
 */
export function drawReviewHeading(game, scene) {
  const { moves } = movesUpTo(scene, game.plies);
  const line = { game: game.game, position: game.position, moves, ply: String(scene.ply) };
  const explore = urlWith({ mode: "explore", ...line });
  const title = `Game ${game.id}: ${resultText(game.score)} (${game.end})`;
  const players = game.players.map((name, i) =>
    html("span", {}, playerToken(i + 1), `Player ${i + 1}: ${name}`),
  );
  setContent(
    "setup",
    html("h2", {}, title, html("code", {}, game.game)),
    html("p", { class: "players" }, ...players),
    buttonRow(
      html("a", { href: urlWith({ id: "", ply: "" }), "data-key": "all" }, "All games"),
      html("a", { href: explore, "data-key": "explore" }, "Explore from here"),
    ),
  );
}

/**
 * Finds the moves that changed the exact value. The opening is skipped, since no agent chose it.
 * @param {StoredGame} game
 * @param {PlyValues[]} plyValues
 * @returns {Blunder[]}
 */
function findBlunders(game, plyValues) {
  return plyValues.flatMap(({ ply, before, after }) => {
    if (ply <= game.opening_plies || before === null || after === null || before === after)
      return [];
    return { ply, before, after };
  });
}

/**
 * @param {StoredGame} game
 * @param {Scene} scene
 * @param {Blunder[]} blunders
 */
function plyInWords(game, scene, blunders) {
  if (scene.ply === 0) return "The start.";
  const { move, player } = scene.plies[scene.ply - 1];
  let who = player ? `${game.players[player - 1]} plays` : "chance gives";
  if (scene.ply <= game.opening_plies) who = "the opening has";
  const search = game.thoughts.find(({ ply }) => ply === scene.ply);
  const parts = search && [
    search.value !== null && `value ${signed(search.value, 2)}`,
    search.depth && `depth ${search.depth}`,
    search.nodes && `${search.nodes.toLocaleString("en")} nodes`,
  ];
  const figures = parts ? ` (${parts.filter(Boolean).join(", ")})` : "";
  const blunder = blunders.find(({ ply }) => ply === scene.ply);
  const verdict = blunder
    ? ` A blunder: before it ${valueInWords(scene, blunder.before)}, and after it ${valueInWords(scene, blunder.after)}.`
    : "";
  return `Ply ${scene.ply}: ${who} ${move}${figures}.${verdict}`;
}

/**
 * @param {StoredGame} game
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
export function showReview(game, scene, signal) {
  const review = current;
  if (!review) return;
  review.redraw = () => {
    if (signal.aborted) return;
    const blunders = findBlunders(game, review.plyValues);
    const exact = review.plyValues.flatMap(({ ply, after }) =>
      after === null ? [] : { ply, value: after },
    );
    const panels = [
      {
        title: `Exact ${scene.has_margin ? "margin" : "result"}${scene.has_rounds ? " of the round" : ""}`,
        points: exact,
        blunders,
        stepped: true,
        lowAtTop: false,
        placeholder: review.solving ? "solving…" : "not known",
      },
      ...game.players.map((name, i) => ({
        title: `Player ${i + 1} thought (${name})`,
        points: game.thoughts.flatMap(({ ply, value }) =>
          value === null || scene.plies[ply - 1].player !== i + 1 ? [] : { ply, value },
        ),
        blunders: [],
        stepped: false,
        lowAtTop: i === 1, // An agent's values are its own, so player 2's axis is inverted.
        placeholder: "it gave no values",
      })),
    ];
    const next = blunders.find(({ ply }) => ply > scene.ply) || blunders[0];
    const isPartial = !review.solving && exact.length > 0 && exact[0].ply > game.opening_plies + 1;
    const nextText = `Next blunder (of ${blunders.length})`;
    setContent(
      "review-graphs",
      html("h2", {}, "How the game went"),
      graph(panels, scene.plies.length, scene.ply, (ply) => stepTo(scene, ply)),
      note("Up is good for player 1. Each agent has its own scale. ✕ marks a blunder."),
      html("p", { class: "ply-in-words" }, plyInWords(game, scene, blunders)),
      isPartial && note(`Exact values, and so blunders, are known only from ply ${exact[0].ply}.`),
      next && button(nextText, () => stepTo(scene, next.ply), { "data-key": "blunder" }),
    );
    drawMoveList(scene, new Set(blunders.map(({ ply }) => ply)));
  };
  review.redraw();
}
