// The keyboard: the arrow keys step through the game, and digits play holes and columns.
import { navigate, urlState } from "./url.js";
import { byId } from "./dom.js";
import { stepTo } from "./move_list.js";

// A number that could be the start of a longer one, as 1 is of 10, is played after this pause.
const SECOND_DIGIT_MS = 600;

export const flipBoard = () => navigate({ flip: urlState().flip ? "" : "1" }, { replace: true });

/**
 * Returns a function that takes typed digits, and plays a move once they name one.
 * @param {string[]} moves
 * @param {(move: string) => void} play
 */
function digitReader(moves, play) {
  let typed = "";
  let timer = 0;
  const starting = (/** @type {string} */ text) => moves.filter((move) => move.startsWith(text));
  return (/** @type {string} */ digit) => {
    clearTimeout(timer);
    typed = starting(typed + digit).length > 0 ? typed + digit : digit;
    if (!moves.includes(typed)) return;
    if (starting(typed).length === 1) play(typed);
    else timer = setTimeout(() => play(typed), SECOND_DIGIT_MS);
  };
}

/**
 * @param {Scene} scene
 * @param {import("./board.js").Board} board
 */
export function listenToKeys(scene, board) {
  const moves = scene.moves.map(({ move }) => move);
  const readDigit = digitReader(moves, (move) => board.play && board.play(move));
  document.onkeydown = (event) => {
    const { key, target } = event;
    // A menu keeps the focus after a choice, and still has ↑ and ↓ for itself.
    const typing = target instanceof Element && target.closest("input, dialog");
    if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
    // While a key is held down, the ply in the URL can be ahead of the scene that is drawn.
    const now = Number(urlState().ply || scene.plies.length);
    const ply = new Map([
      ["ArrowLeft", now - 1],
      ["ArrowRight", now + 1],
      ["Home", 0],
      ["End", scene.plies.length],
    ]).get(key);
    if (ply !== undefined) stepTo(scene, ply);
    else if (/^\d$/.test(key)) readDigit(key);
    else if (key.toLowerCase() === "f") flipBoard();
    else if (key !== "Escape") return;
    else if (board.selected >= 0) board.select(-1);
    else byId("skip").click();
    event.preventDefault();
  };
}
