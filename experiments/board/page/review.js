// Reviews one game, of a run or of the user's own: its values, its mistakes and its losing move.
import { movesUpTo, urlState, urlWith } from "./url.js";
import { request, stream } from "./api.js";
import { button, buttonRow, errorReporter, html, note, playerToken } from "./dom.js";
import { setContent, signed } from "./dom.js";
import { graph } from "./graph.js";
import { drawMoveList, MISTAKES, stepTo } from "./move_list.js";
import { valueInWords } from "./values.js";

/** @typedef {{game: string, position: string, moves: string}} Line */

/**
 * The open review. It is kept as the user steps through the game, so that its work can go on.
 * @type {{key: string, found: GameReview | null, working: boolean, controller: AbortController, redraw: () => void} | null}
 */
let current = null;
/** @type {StoredGame | null} */
let lastStored = null;

/** @param {number} score Player 1's: 0, 0.5 or 1. */
export const resultText = (score) => ["0–1", "½–½", "1–0"][2 * score];

export function closeReview() {
  if (current) current.controller.abort();
  current = null;
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<StoredGame | null>}
 */
export async function storedGame(id, signal) {
  if (!lastStored || String(lastStored.id) !== id) lastStored = await request("game", { id }, signal);
  return lastStored;
}

/**
 * Starts reviewing the line, unless its review is open already.
 * @param {Line} line
 * @param {number} opening_plies
 */
function openReview({ game, position, moves }, opening_plies) {
  const fields = { game, position, moves, opening_plies };
  const key = JSON.stringify(fields);
  if (current && current.key === key) return current;
  closeReview();
  const controller = new AbortController();
  /** @type {NonNullable<typeof current>} */
  const review = { key, found: null, working: true, controller, redraw: () => {} };
  current = review;
  stream("review", fields, controller.signal, (found) => {
    review.found = found;
    review.redraw();
  })
    .catch(errorReporter(controller.signal))
    .then(() => {
      review.working = false;
      review.redraw();
    });
  return review;
}

/**
 * The address at which to explore these moves.
 * @param {Line} line
 * @param {string} moves
 * @param {number} ply
 */
const exploring = ({ game, position }, moves, ply) =>
  urlWith({ mode: "explore", id: "", game, position, moves, ply: String(ply) });

/**
 * @param {StoredGame | null} stored
 * @param {Scene} scene
 * @param {Line} line
 */
export function drawReviewHeading(stored, scene, line) {
  const explore = exploring(line, movesUpTo(scene, scene.plies.length).moves, scene.ply);
  const title = stored ? `Game ${stored.id}: ${resultText(stored.score)}` : "Your game";
  const players = (stored ? stored.players : []).map((name, i) =>
    html("span", {}, playerToken(i + 1), `Player ${i + 1}: ${name}`),
  );
  const all = urlWith({ mode: "run", id: "", ply: "" });
  setContent(
    "setup",
    html("h2", {}, title, html("code", {}, scene.game)),
    stored && html("p", { class: "players" }, ...players),
    buttonRow(
      stored && html("a", { href: all, "data-key": "all" }, "All games"),
      html("a", { href: explore, "data-key": "explore" }, "Explore from here"),
    ),
  );
}

/**
 * @param {Scene} scene
 * @param {ReviewedPly} reviewed
 */
function changeInWords(scene, { ply, before, after, exact }) {
  if (exact)
    return `Before it ${valueInWords(scene, before)}, and after it ${valueInWords(scene, after)}.`;
  const { player } = scene.plies[ply - 1];
  const sign = player === 1 ? 1 : -1;
  const [from, to] = [before, after].map((value) =>
    scene.has_margin ? signed(sign * value, 1) : `${Math.round(50 + 50 * sign * value)}%`,
  );
  return `Player ${player}'s estimated ${scene.has_margin ? "lead" : "score"} falls from ${from} to ${to}.`;
}

/**
 * @param {Scene} scene
 * @param {Line} line
 * @param {ReviewedPly} reviewed
 */
function betterMove(scene, line, { ply, better }) {
  if (better.length === 0) return [];
  const href = exploring(line, movesUpTo(scene, ply - 1, ...better).moves, ply);
  const link = html("a", { href, "data-key": "better" }, better.join(" "));
  return [` Better was ${better[0]}, with the line `, link, "."];
}

/**
 * What the agent said of its own move.
 * @param {StoredGame | null} stored
 * @param {number} ply
 */
function searchInWords(stored, ply) {
  const search = stored && stored.thoughts.find((thought) => thought.ply === ply);
  if (!search) return "";
  const parts = [
    search.value !== null && `value ${signed(search.value, 2)}`,
    search.depth && `depth ${search.depth}`,
    search.nodes && `${search.nodes.toLocaleString("en")} nodes`,
  ];
  return parts.some(Boolean) ? ` (${parts.filter(Boolean).join(", ")})` : "";
}

/**
 * @param {StoredGame | null} stored
 * @param {Scene} scene
 * @param {Line} line
 * @param {ReviewedPly[]} reviewed
 */
function plyInWords(stored, scene, line, reviewed) {
  if (scene.ply === 0) return ["This is the start."];
  const { move, player } = scene.plies[scene.ply - 1];
  let who = player ? `player ${player} plays` : "chance gives";
  if (stored && scene.ply <= stored.opening_plies) who = "the opening has";
  const played = `Ply ${scene.ply}: ${who} ${move}`;
  const found = reviewed.find(({ ply }) => ply === scene.ply);
  if (!found || !found.verdict) return [`${played}${searchInWords(stored, scene.ply)}.`];
  const kept = found.exact && found.verdict === "inaccuracy" ? " that keeps the result" : "";
  const verdict = `${played}, ${MISTAKES[found.verdict].words}${kept}. ${changeInWords(scene, found)}`;
  return [verdict, ...betterMove(scene, line, found)];
}

/**
 * @param {Scene} scene
 * @param {GameReview | null} found
 * @param {boolean} working
 */
function conclusion(scene, found, working) {
  const losing = found && found.plies.find(({ ply }) => ply === found.losing_ply);
  if (found && losing) {
    const what = scene.plies.filter(({ round_end }) => round_end).length > 1 ? "a round" : "the game";
    const move = `${scene.plies[losing.ply - 1].move} at ply ${losing.ply}`;
    return [
      `Player ${found.loser} ${losing.exact ? "lost" : "probably lost"} ${what} with `,
      button(move, () => stepTo(scene, losing.ply), { "data-key": "losing" }),
    ];
  }
  if (working || !found) return ["Looking for the losing move…"];
  if (!found.loser) return ["Neither player has lost this game."];
  const own = found.plies.filter(({ ply }) => scene.plies[ply - 1].player === found.loser);
  return own.every(({ exact }) => exact)
    ? [`Player ${found.loser} was lost before he had a choice.`]
    : [`No single move of player ${found.loser}'s is found to have lost the game.`];
}

/**
 * @param {StoredGame | null} stored
 * @param {Scene} scene
 * @param {ReviewedPly[]} reviewed
 * @param {boolean} working
 * @returns {import("./graph.js").Panel[]}
 */
function panels(stored, scene, reviewed, working) {
  const title = `${scene.has_margin ? "Margin" : "Result"}${scene.has_rounds ? " of the round" : ""}`;
  const values = {
    title: `${title} with best play; up is good for player 1`,
    points: reviewed.map((ply) => ({ ...ply, value: ply.after })),
    centred: true,
    lowAtTop: false,
    placeholder: working ? "working…" : "not known",
  };
  const thoughts = (stored ? stored.players : []).map((name, i) => ({
    title: `Player ${i + 1} thought (${name})`,
    points: (stored ? stored.thoughts : []).flatMap(({ ply, value }) =>
      value === null || scene.plies[ply - 1].player !== i + 1 ? [] : { ply, value },
    ),
    centred: false,
    lowAtTop: i === 1, // An agent's values are its own, so player 2's axis is inverted.
    placeholder: "",
  }));
  return [values, ...thoughts.filter(({ points }) => points.length > 0)];
}

/**
 * @param {StoredGame | null} stored
 * @param {Scene} scene
 * @param {Line} line
 * @param {AbortSignal} signal
 */
export function showReview(stored, scene, line, signal) {
  const review = openReview(line, stored ? stored.opening_plies : 0);
  review.redraw = () => {
    if (signal.aborted || urlState().mode !== "review") return;
    const { found, working } = review;
    const reviewed = found ? found.plies : [];
    const mistakes = reviewed.flatMap(({ ply, verdict }) => (verdict ? { ply, verdict } : []));
    const next = mistakes.find(({ ply }) => ply > scene.ply) || mistakes[0];
    const estimated = found && reviewed.some(({ exact }) => !exact);
    setContent(
      "review",
      html(
        "p",
        { class: "verdict", "aria-busy": String(working) },
        ...conclusion(scene, found, working),
        " ",
        next && button("Next mistake", () => stepTo(scene, next.ply)),
      ),
      html("p", { class: "ply-in-words" }, ...plyInWords(stored, scene, line, reviewed)),
      graph(panels(stored, scene, reviewed, working), scene.plies.length, scene.ply, (ply) =>
        stepTo(scene, ply),
      ),
      note(
        "A blunder (✕, ??) changes the result, and an inaccuracy (•, ?!) does not. ",
        estimated && `Dashed values are estimates, by ${found.estimator}. `,
        working && "The review is still going.",
      ),
    );
    drawMoveList(scene, new Map(mistakes.map(({ ply, verdict }) => [ply, verdict])));
  };
  review.redraw();
}
