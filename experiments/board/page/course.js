// A stored game's course: what each agent thought, the exact value, and the blunders.
import { lineTo, link } from "./address.js";
import { ask, follow } from "./api.js";
import { button, complain, fill, html, signed } from "./dom.js";
import { graph } from "./graph.js";
import { drawLine, stepTo } from "./line.js";
import { valueInWords } from "./values.js";

/** @typedef {{ply: number, before: number, after: number}} Blunder */

/**
 * It outlasts a step from ply to ply, so that the solver's work goes on.
 * @type {{game: StoredGame, steps: ExactStep[], solving: boolean, work: AbortController, redraw: () => void} | null}
 */
let current = null;

/** @param {number} score */
export const resultText = (score) => ["0–1", "½–½", "1–0"][2 * score];

export function leaveCourse() {
  if (current) current.work.abort();
  current = null;
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<StoredGame>}
 */
export async function storedGame(id, signal) {
  if (current && String(current.game.id) === id) return current.game;
  leaveCourse();
  const game = await ask("game", { id }, signal);
  const course = {
    game,
    steps: /** @type {ExactStep[]} */ ([]),
    solving: true,
    work: new AbortController(),
    redraw: () => {},
  };
  current = course;
  const line = { game: game.game, position: game.position, moves: game.moves };
  const timer = setInterval(() => course.redraw(), 400);
  follow("course", line, course.work.signal, (step) => course.steps.unshift(step))
    .catch(complain(course.work.signal))
    .then(() => {
      clearInterval(timer);
      course.solving = false;
      course.redraw();
    });
  return game;
}

/**
 * @param {StoredGame} game
 * @param {Scene} scene
 */
export function drawReviewHeading(game, scene) {
  const explore = link({
    mode: "explore",
    game: game.game,
    position: game.position,
    moves: lineTo(scene, game.plies).moves,
    ply: String(scene.ply),
  });
  fill(
    "setup",
    html(
      "h2",
      {},
      `Game ${game.id}: ${resultText(game.score)} (${game.end})`,
      html("code", {}, game.game),
    ),
    html(
      "p",
      { class: "players" },
      ...game.players.map((name, i) =>
        html(
          "span",
          {},
          html("span", { class: `token player${i + 1}` }),
          `Player ${i + 1}: ${name}`,
        ),
      ),
    ),
    html(
      "div",
      { class: "buttons" },
      html("a", { href: link({ id: "", ply: "" }), "data-key": "all" }, "All games"),
      html("a", { href: explore, "data-key": "explore" }, "Explore from here"),
    ),
  );
}

/**
 * The opening's moves were nobody's choice.
 * @param {StoredGame} game
 * @param {ExactStep[]} steps
 * @returns {Blunder[]}
 */
function blundersIn(game, steps) {
  return steps.flatMap(({ ply, before, after }) => {
    if (ply <= game.opening_plies || before === null || after === null || before === after)
      return [];
    return { ply, before, after };
  });
}

/**
 * @param {StoredGame} game
 * @param {Scene} scene
 * @param {Blunder | undefined} blunder
 */
function plyInWords(game, scene, blunder) {
  if (scene.ply === 0) return "The start.";
  const { move, player } = scene.plies[scene.ply - 1];
  const thought = game.thoughts.find(({ ply }) => ply === scene.ply);
  const said = thought
    ? [
        thought.value !== null && `value ${signed(thought.value, 2)}`,
        thought.depth && `depth ${thought.depth}`,
        thought.nodes && `${thought.nodes.toLocaleString("en")} nodes`,
      ]
    : [];
  const who =
    scene.ply <= game.opening_plies
      ? "the opening has"
      : player
        ? `${game.players[player - 1]} plays`
        : "chance gives";
  const figures = thought ? ` (${said.filter(Boolean).join(", ")})` : "";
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
export function showCourse(game, scene, signal) {
  const course = current;
  if (!course) return;
  course.redraw = () => {
    if (signal.aborted) return;
    const blunders = blundersIn(game, course.steps);
    const exact = course.steps.flatMap(({ ply, after }) =>
      after === null ? [] : { ply, value: after },
    );
    const lanes = [
      {
        title: `Exact ${scene.has_margin ? "margin" : "result"}${scene.has_rounds ? " of the round" : ""}`,
        points: exact,
        marks: blunders,
        stepped: true,
        flipped: false,
        absent: course.solving ? "solving…" : "not known",
      },
      ...game.players.map((name, i) => ({
        title: `Player ${i + 1} thought (${name})`,
        points: game.thoughts.flatMap(({ ply, value }) =>
          value === null || scene.plies[ply - 1].player !== i + 1 ? [] : { ply, value },
        ),
        marks: [],
        stepped: false,
        flipped: i === 1,
        absent: "it gave no values",
      })),
    ];
    const next = blunders.find(({ ply }) => ply > scene.ply) || blunders[0];
    fill(
      "course",
      html("h2", {}, "How the game went"),
      graph(lanes, scene.plies.length, scene.ply, (ply) => stepTo(scene, ply)),
      html(
        "p",
        { class: "aside" },
        "Up is good for player 1. Each agent has its own scale. ✕ marks a blunder.",
      ),
      html(
        "p",
        { class: "ply-in-words" },
        plyInWords(
          game,
          scene,
          blunders.find(({ ply }) => ply === scene.ply),
        ),
      ),
      !course.solving &&
        exact.length > 0 &&
        exact[0].ply > game.opening_plies + 1 &&
        html(
          "p",
          { class: "aside" },
          `Exact values, and so blunders, are known only from ply ${exact[0].ply}.`,
        ),
      next &&
        button(`Next blunder (of ${blunders.length})`, () => stepTo(scene, next.ply), {
          "data-key": "blunder",
        }),
    );
    drawLine(scene, new Set(blunders.map(({ ply }) => ply)));
  };
  course.redraw();
}
