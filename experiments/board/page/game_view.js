// The view with a board in it, for exploring, playing or reviewing one game.
import { movesUpTo, navigate, urlState } from "./url.js";
import { request } from "./api.js";
import { Board, canFlip, drawLap } from "./board.js";
import { drawReviewHeading, showReview, storedGame } from "./review.js";
import { button, byId, errorReporter, playerToken, setContent } from "./dom.js";
import { flipBoard, listenToKeys } from "./keys.js";
import { drawMoveList, playMove, stepButtons } from "./move_list.js";
import { isUsersTurn, lastChoice, newGame, playButtons, playNextMove } from "./play.js";
import { drawRules, drawSetup } from "./setup.js";
import { animateSowing } from "./sowing.js";
import { captionText, statusText } from "./status.js";
import { showValues } from "./values.js";

// The game and moves of the position last shown. One ply forward from it animates any sowing.
let shownKey = "";

/**
 * @param {Scene} scene
 * @param {number} plies
 */
const positionKey = (scene, plies) => `${scene.game} ${movesUpTo(scene, plies).moves}`;

/**
 * Keeps the last position of a round on the board, with its result, until the user goes on.
 * @param {Scene} scene
 * @param {AbortSignal} signal
 */
function pauseAfterRound({ last, plies, ply }, signal) {
  const lap = last && last.laps.filter(({ counts }) => counts.length > 0).pop();
  if (last && last.before && lap) drawLap(last.before, lap.counts, -1);
  setContent("status", plies[ply - 1].round_end);
  setContent("caption");
  return new Promise((resolve) => {
    const next = button("Next round", () => resolve(true));
    byId("prompt").classList.remove("below");
    setContent("prompt", next);
    next.focus({ preventScroll: true });
    signal.addEventListener("abort", () => resolve(true));
  });
}

/**
 * Puts buttons on the board: for the moves that have no place to click, or for a finished game.
 * @param {Scene} scene
 * @param {((move: string) => void) | null} play
 */
function drawPrompt(scene, play) {
  const { mode } = urlState();
  const placeless = scene.moves.filter(({ places }) => places.length === 0);
  // The buttons lie across the board only where nothing there needs to be seen or clicked.
  byId("prompt").classList.toggle("below", !scene.diagram || placeless.length < scene.moves.length || !!scene.outcome);
  setContent(
    "prompt",
    ...placeless.map(({ move }) => play && button(move, () => play(move))),
    scene.outcome && mode !== "review" && button("Review this game", () => navigate({ mode: "review" })),
    scene.outcome && mode === "play" && button("Play again", newGame),
  );
}

/**
 * @param {Catalogue} catalogue
 * @param {AbortSignal} signal
 */
export async function showGame(catalogue, signal) {
  const { mode, id, ply } = urlState();
  const stored = mode === "review" && id ? await storedGame(id, signal) : null;
  const { game, position, moves } = stored || urlState();
  const line = { game, position, moves, ply };
  /** @type {Scene} */
  const scene = await request("scene", line, signal);
  const info = catalogue.games.filter(({ name }) => name === scene.name)[0];
  // An opponent left over from another game is replaced. An unknown one gets the server's error.
  const hasOpponent = (/** @type {GameInfo} */ { opponents }) => urlState().opponent in opponents;
  if (mode === "play" && !hasOpponent(info) && catalogue.games.some(hasOpponent))
    return navigate({ opponent: "mcts", level: "3" }, { replace: true });

  const atEnd = scene.ply === scene.plies.length;
  /** @param {string} move */
  const play = (move) => {
    if (signal.aborted) return;
    if (mode === "play") return navigate(movesUpTo(scene, scene.ply, move));
    if (mode !== "review" || (!atEnd && scene.plies[scene.ply].move === move))
      return playMove(scene, move);
    navigate({ mode: "explore", id: "", game, position, ...movesUpTo(scene, scene.ply, move) });
  };
  const mayPlay = mode !== "play" || isUsersTurn(scene);
  const board = new Board(scene, mayPlay ? play : null);
  // Play opens on the user's first choice, so the moves before that are not animated.
  let animating =
    scene.ply > 0 &&
    shownKey === positionKey(scene, scene.ply - 1) &&
    (mode !== "play" || lastChoice(scene) >= 0);
  shownKey = positionKey(scene, scene.ply);
  const analyse = () => {
    byId("values").hidden = false;
    showValues(scene, line, play, signal, (values) => {
      board.values = values;
      if (!animating) board.draw();
    });
  };

  byId("run").hidden = true;
  byId("game-view").hidden = false;
  byId("game-view").className = scene.diagram ? `${mode} drawn` : mode;
  byId("review").hidden = mode !== "review";
  byId("values").hidden = true;
  byId("sowing").hidden = !scene.diagram || scene.diagram.pieces_have_owners;
  drawRules(info, scene);
  drawMoveList(scene);
  setContent("prompt");
  setContent(
    "controls",
    ...stepButtons(scene),
    canFlip(scene.diagram) && button("Flip", flipBoard),
    ...(mode === "play" ? playButtons(scene, analyse) : []),
  );
  listenToKeys(scene, board);
  if (mode === "review") {
    drawReviewHeading(stored, scene, line);
    showReview(stored, scene, line, signal);
  } else {
    drawSetup(catalogue, info, scene);
  }
  if (mode !== "play" && scene.player) analyse();

  if (animating) await animateSowing(scene, signal);
  if (animating && atEnd && !scene.outcome && scene.plies[scene.ply - 1].round_end && !signal.aborted)
    await pauseAfterRound(scene, signal);
  if (signal.aborted) return;
  animating = false;
  setContent("status", scene.player > 0 && playerToken(scene.player), statusText(scene, stored));
  setContent("caption", captionText(scene));
  drawPrompt(scene, board.play);
  board.draw();
  if (!mayPlay && atEnd && !scene.outcome) {
    await playNextMove(scene, signal).catch((error) => {
      if (!signal.aborted) setContent("status", "Your opponent cannot move; choose another.");
      errorReporter(signal)(error);
    });
  }
}
