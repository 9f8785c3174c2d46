// The URL's fragment holds all that the page shows, so reloading, sharing and Back all work.

const DEFAULTS = {
  mode: "explore",
  game: "jimafesosh",
  position: "",
  moves: "",
  ply: "",
  opponent: "alphabeta",
  level: "3",
  seat: "1",
  seed: "1",
  id: "",
  rule_set: "",
  agent: "",
  result: "",
  end: "",
  from: "",
};

/** @typedef {typeof DEFAULTS} Address */

/** @returns {Address} */
export function here() {
  return { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/**
 * @param {Partial<Address>} changes
 * @returns {string}
 */
export function link(changes) {
  const address = { ...here(), ...changes };
  const keys = /** @type {(keyof Address)[]} */ (Object.keys(DEFAULTS));
  const given = keys.filter(
    (key) => key === "mode" || key === "game" || address[key] !== DEFAULTS[key],
  );
  const query = String(new URLSearchParams(given.map((key) => [key, address[key]])));
  return "#" + query.replace(/%(3A|2C|3D|2F)/g, decodeURIComponent);
}

/**
 * @param {Partial<Address>} changes
 * @param {boolean} remember Whether Back should return to the present address.
 */
export function go(changes, remember = true) {
  history[remember ? "pushState" : "replaceState"](null, "", link(changes));
  dispatchEvent(new Event("popstate"));
}

/**
 * The first so many of a scene's moves, and then any others.
 * @param {Scene} scene
 * @param {number} plies
 * @param {string[]} more
 */
export function lineTo(scene, plies, ...more) {
  return {
    moves: [...scene.plies.slice(0, plies).map((ply) => ply.move), ...more].join(" "),
    ply: "",
  };
}
