// The view with a board in it, for exploring, playing or reviewing one game.
import { movesUpTo, navigate, urlState } from "./url.js";
import { request } from "./api.js";
import { Board } from "./board.js";
import { drawReviewHeading, openReview, showReview } from "./review.js";
import { byId, errorReporter, playerToken, setContent } from "./dom.js";
import { drawMoveList, playMove, stepButtons, stepTo } from "./move_list.js";
import { isUsersTurn, playButtons, playOpponentMove } from "./play.js";
import { drawRules, drawSetup } from "./setup.js";
import { animateSowing } from "./sowing.js";
import { drawMoveButtons, showValues } from "./values.js";

// The game and moves of the position last shown. One ply forward from it animates any sowing.
let shownKey = "";

/**
 * @param {Scene} scene
 * @param {number} plies
 */
const positionKey = (scene, plies) => `${scene.game} ${movesUpTo(scene, plies).moves}`;

/**
 * @param {Scene} scene
 * @param {StoredGame | null} stored
 */
function statusText(scene, stored) {
  const playing = urlState().mode === "play";
  if (scene.outcome) {
    const { winner, end } = scene.outcome;
    if (!winner) return `A draw (${end})`;
    if (!playing) return `Player ${winner} wins (${end})`;
    return `${winner === Number(urlState().seat) ? "You win" : "You lose"} (${end})`;
  }
  // A stored game that stops in an unfinished position was forfeited, or ended at a proof.
  if (stored && scene.ply === scene.plies.length) {
    if (stored.score === 0.5) return `A draw (${stored.end})`;
    return `Player ${stored.score === 1 ? 1 : 2} wins (${stored.end})`;
  }
  if (!scene.player) return "Chance decides";
  if (!playing) return `Player ${scene.player} to move`;
  return isUsersTurn(scene) ? `Your move, as player ${scene.player}` : "Your opponent is thinking…";
}

/** @param {Scene} scene */
function captionText({ plies, ply, diagram }) {
  const sentences = [ply > 1 && plies[ply - 2].round_end];
  if (ply > 0) {
    const { move, player, round_end } = plies[ply - 1];
    sentences.push(player ? `Player ${player} played ${move}.` : `Chance gave ${move}.`, round_end);
  }
  return [...sentences, diagram && diagram.caption].filter(Boolean).join(" ");
}

/**
 * @param {Scene} scene
 * @param {Board} board
 * @param {AbortSignal} signal
 */
function listenToKeys(scene, board, signal) {
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") {
      if (board.selected >= 0) board.select(-1);
      else byId("skip").click();
      return;
    }
    // While a key is held down, the ply in the URL can be ahead of the scene that is drawn.
    const now = Number(urlState().ply || scene.plies.length);
    const ply = new Map([
      ["ArrowLeft", now - 1],
      ["ArrowRight", now + 1],
      ["Home", 0],
      ["End", scene.plies.length],
    ]).get(event.key);
    if (ply === undefined || urlState().mode === "play") return;
    event.preventDefault();
    stepTo(scene, ply);
  };
  document.onkeydown = signal.aborted ? null : onKeyDown;
}

/**
 * @param {Catalogue} catalogue
 * @param {AbortSignal} signal
 */
export async function showGame(catalogue, signal) {
  const { mode, id, ply } = urlState();
  const stored = mode === "review" ? await openReview(id, signal) : null;
  const { game, position, moves } = stored || urlState();
  const line = { game, position, moves, ply };
  /** @type {Scene} */
  const scene = await request("scene", line, signal);
  const info = catalogue.games.filter(({ name }) => name === scene.name)[0];
  // An opponent left over from another game is replaced. An unknown one gets the server's error.
  const hasOpponent = (/** @type {GameInfo} */ { opponents }) => urlState().opponent in opponents;
  if (mode === "play" && !hasOpponent(info) && catalogue.games.some(hasOpponent))
    return navigate({ opponent: "mcts", level: "3" }, { replace: true });

  /** @param {string} move */
  const play = (move) => {
    if (signal.aborted) return;
    if (!stored || (scene.ply < scene.plies.length && scene.plies[scene.ply].move === move))
      return playMove(scene, move);
    navigate({ mode: "explore", game, position, ...movesUpTo(scene, scene.ply, move) });
  };
  const mayPlay = mode !== "play" || isUsersTurn(scene);
  const board = new Board(scene, mayPlay ? play : null);
  let animating = scene.ply > 0 && shownKey === positionKey(scene, scene.ply - 1);
  shownKey = positionKey(scene, scene.ply);
  const analyse = () =>
    showValues(scene, line, play, signal, (values) => {
      board.values = values;
      if (!animating) board.draw();
    });

  byId("run").hidden = true;
  byId("game-view").hidden = false;
  byId("review-graphs").hidden = !stored;
  byId("sowing").hidden = !scene.diagram || scene.diagram.pieces_have_owners;
  drawRules(info, scene);
  drawMoveList(scene);
  setContent("controls", ...(mode === "play" ? playButtons(scene, analyse) : stepButtons(scene)));
  listenToKeys(scene, board, signal);
  if (stored) {
    drawReviewHeading(stored, scene);
    showReview(stored, scene, signal);
  } else {
    drawSetup(catalogue, info, scene);
  }
  if (mode !== "play" && scene.player) analyse();
  else drawMoveButtons(scene, mayPlay ? play : null);

  if (animating) await animateSowing(scene, signal);
  if (signal.aborted) return;
  animating = false;
  setContent("status", scene.player > 0 && playerToken(scene.player), statusText(scene, stored));
  setContent("caption", captionText(scene));
  board.draw();
  if (!mayPlay && !scene.outcome) {
    await playOpponentMove(scene, signal).catch((error) => {
      if (!signal.aborted) setContent("status", "Your opponent cannot move; choose another.");
      errorReporter(signal)(error);
    });
  }
}
