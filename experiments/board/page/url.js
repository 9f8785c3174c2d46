// Keeps the page's state in the URL's fragment, so that reloading, sharing and Back all work.

const DEFAULTS = {
  mode: "explore", // Or "play", "review" or "run".
  game: "jimafesosh",
  position: "", // Empty for the game's initial position.
  moves: "",
  ply: "", // Empty for the end of the moves.
  opponent: "alphabeta",
  level: "3",
  seat: "1", // The player whom the user plays.
  seed: "1",
  flip: "", // "1" if player 2's side of the board is at the bottom.
  id: "", // The stored game under review, or empty for the game in `moves`.
  rule_set: "",
  agent: "",
  result: "", // In half points: 0, 1 or 2.
  end: "",
  from: "", // The id at which the list of games starts.
};

/** @typedef {typeof DEFAULTS} UrlState */

/** @returns {UrlState} */
export function urlState() {
  return { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/**
 * Returns the fragment for the current state with `changes` applied. Most defaults are left out.
 * @param {Partial<UrlState>} changes
 */
export function urlWith(changes) {
  const state = { ...urlState(), ...changes };
  const keys = /** @type {(keyof UrlState)[]} */ (Object.keys(DEFAULTS));
  const shown = keys.filter(
    (key) => key === "mode" || key === "game" || state[key] !== DEFAULTS[key],
  );
  const query = String(new URLSearchParams(shown.map((key) => [key, state[key]])));
  return "#" + query.replace(/%(3A|2C|3D|2F)/g, decodeURIComponent);
}

/**
 * @param {Partial<UrlState>} changes
 * @param {{replace?: boolean}} options With `replace`, Back will not return to the current state.
 */
export function navigate(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", urlWith(changes));
  dispatchEvent(new Event("popstate"));
}

/**
 * Returns the URL state for the scene's first `plies` moves, followed by the moves in `more`.
 * @param {Scene} scene
 * @param {number} plies
 * @param {string[]} more
 */
export function movesUpTo(scene, plies, ...more) {
  const moves = scene.plies.slice(0, plies).map((ply) => ply.move);
  return { moves: [...moves, ...more].join(" "), ply: "" };
}
