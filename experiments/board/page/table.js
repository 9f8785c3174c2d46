// The view with a board in it, for exploring, playing or reviewing one game.
import { go, here, lineTo } from "./address.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { drawReviewHeading, showCourse, storedGame } from "./course.js";
import { complain, fill, html, part } from "./dom.js";
import { advance, drawLine, stepButtons, stepTo } from "./line.js";
import { isUsersTurn, playButtons, reply } from "./play.js";
import { drawRules, drawSetup, kindOf } from "./setup.js";
import { sow } from "./sowing.js";
import { drawMoves, showValues } from "./values.js";

/** The moves that led to the position last shown. */
let shownPath = "";

/**
 * @param {Scene} scene
 * @param {number} plies
 */
const pathOf = (scene, plies) => `${scene.game} ${lineTo(scene, plies).moves}`;

/**
 * @param {Scene} scene
 * @param {StoredGame | null} stored
 */
function statusOf(scene, stored) {
  const playing = here().mode === "play";
  if (scene.outcome) {
    const { winner, end } = scene.outcome;
    const who = playing
      ? winner === Number(here().seat)
        ? "You win"
        : "You lose"
      : `Player ${winner} wins`;
    return `${winner ? who : "A draw"} (${end})`;
  }
  if (stored && scene.ply === scene.plies.length)
    return `Player ${stored.score === 1 ? 1 : 2} wins (${stored.end})`;
  if (!scene.player) return "Chance decides";
  if (playing)
    return isUsersTurn(scene)
      ? `Your move, as player ${scene.player}`
      : "Your opponent is thinking…";
  return `Player ${scene.player} to move`;
}

/** @param {Scene} scene */
function captionOf({ plies, ply, diagram }) {
  const said = plies
    .slice(Math.max(ply - 2, 0), ply)
    .map(({ move, player, round_end }, i, recent) => {
      const last = i === recent.length - 1;
      return [
        last && (player ? `Player ${player} played ${move}.` : `Chance gave ${move}.`),
        round_end,
      ];
    });
  return [...said.flat(), diagram && diagram.caption].filter(Boolean).join(" ");
}

/**
 * @param {Scene} scene
 * @param {Board} board
 * @param {AbortSignal} signal
 */
function listenToKeys(scene, board, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") return board.lifted >= 0 ? board.lift(-1) : part("skip").click();
    // The address may be ahead of the scene, when a key is held down.
    const now = Number(here().ply || scene.plies.length);
    const ply = new Map([
      ["ArrowLeft", now - 1],
      ["ArrowRight", now + 1],
      ["Home", 0],
      ["End", scene.plies.length],
    ]).get(event.key);
    if (ply === undefined || here().mode === "play") return;
    event.preventDefault();
    stepTo(scene, ply);
  };
  document.onkeydown = signal.aborted ? null : press;
}

/**
 * @param {Catalogue} catalogue
 * @param {AbortSignal} signal
 */
export async function showTable(catalogue, signal) {
  const { mode, id, ply } = here();
  const stored = mode === "review" ? await storedGame(id, signal) : null;
  const { game, position, moves } = stored || here();
  const line = { game, position, moves, ply };
  /** @type {Scene} */
  const scene = await ask("scene", line, signal);
  // The opponent may be left from another game. One that no game has gets the server's message.
  const offers = (/** @type {GameKind} */ kind) => here().opponent in kind.opponents;
  if (mode === "play" && !offers(kindOf(catalogue, scene)) && catalogue.games.some(offers)) {
    return go({ opponent: "random", level: "1" }, false);
  }

  /** @param {string} move */
  const play = (move) => {
    if (signal.aborted) return;
    if (!stored || (scene.ply < scene.plies.length && scene.plies[scene.ply].move === move))
      return advance(scene, move);
    go({ mode: "explore", game, position, ...lineTo(scene, scene.ply, move) });
  };
  const mayPlay = mode !== "play" || isUsersTurn(scene);
  const board = new Board(scene, mayPlay ? play : null);
  let sowing = scene.ply > 0 && shownPath === pathOf(scene, scene.ply - 1);
  shownPath = pathOf(scene, scene.ply);
  const value = () =>
    showValues(scene, line, play, signal, (worths) => {
      board.worths = worths;
      if (!sowing) board.draw();
    });

  part("run").hidden = true;
  part("table").hidden = false;
  part("course").hidden = !stored;
  part("sowing").hidden = !scene.diagram || scene.diagram.pieces_have_owners;
  drawRules(catalogue, scene);
  drawLine(scene);
  fill("transport", ...(mode === "play" ? playButtons(scene, value) : stepButtons(scene)));
  listenToKeys(scene, board, signal);
  if (stored) {
    drawReviewHeading(stored, scene);
    showCourse(stored, scene, signal);
  } else {
    drawSetup(catalogue, scene);
  }
  if (mode !== "play" && scene.player) value();
  else drawMoves(scene, mayPlay ? play : null);

  if (sowing) await sow(scene, signal);
  if (signal.aborted) return;
  sowing = false;
  fill(
    "status",
    scene.player > 0 && html("span", { class: `token player${scene.player}` }),
    statusOf(scene, stored),
  );
  fill("caption", captionOf(scene));
  board.draw();
  if (!mayPlay && !scene.outcome) {
    await reply(scene, signal).catch((error) => {
      if (!signal.aborted) fill("status", "Your opponent cannot move; choose another.");
      complain(signal)(error);
    });
  }
}
