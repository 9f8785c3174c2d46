// The choice of game, options, position and opponent; and the rules that follow from it.
import { go, here } from "./address.js";
import { ask } from "./api.js";
import { button, complain, entry, fill, html, menu, table } from "./dom.js";

let unfolded = false;

/**
 * Starts afresh with these. If they are wrong, it says why, and the game goes on as it was.
 * @param {{game?: string, position?: string}} changes
 */
function restart(changes) {
  const fresh = { position: "", moves: "", ply: "", ...changes };
  const { signal } = new AbortController();
  ask("scene", { ...here(), ...fresh }, signal).then(() => go(fresh), complain(signal));
}

/**
 * @param {Catalogue} catalogue
 * @param {Scene} scene
 */
export function kindOf(catalogue, scene) {
  return catalogue.games.filter((game) => game.name === scene.name)[0];
}

/**
 * @param {Scene} scene
 * @param {GameOption} option
 */
function optionField(scene, option) {
  const set = (/** @type {string} */ value) => {
    const given = option.sets_defaults ? [] : scene.game.split(/[:,]/).slice(1);
    const settings = [
      ...given.filter((setting) => !setting.startsWith(`${option.name}=`)),
      `${option.name}=${value}`,
    ];
    restart({ game: `${scene.name}:${settings.join(",")}` });
  };
  const value = scene.settings[option.name];
  const field =
    option.choices.length > 0
      ? menu(option.name, option.choices, value, set)
      : entry(option.name, value, set);
  field.title = `${option.help} (${option.range})`;
  return field;
}

/** @param {GameKind} kind */
function opponentFields(kind) {
  const { opponent, level, seat } = here();
  const levels = (kind.opponents[opponent] || []).map((spec, i) => [
    String(i + 1),
    `${i + 1}: ${spec.split(/[:,]/).pop()}`,
  ]);
  const choose = (/** @type {string} */ name) =>
    go({
      opponent: name,
      level: String(Math.min(Number(level) || 1, kind.opponents[name].length)),
    });
  return [
    menu("Opponent", Object.keys(kind.opponents), opponent, choose),
    levels.length > 1 && menu("Level", levels, level, (value) => go({ level: value })),
    menu(
      "You are",
      [
        ["1", "player 1"],
        ["2", "player 2"],
      ],
      seat,
      (value) => go({ seat: value }),
    ),
    button("New game", () => go({ moves: "", ply: "", seed: String(Date.now() % 1e6) })),
  ];
}

/**
 * @param {Catalogue} catalogue
 * @param {Scene} scene
 */
export function drawSetup(catalogue, scene) {
  const kind = kindOf(catalogue, scene);
  const position = entry("Position", scene.position, (text) => restart({ position: text }));
  position.className = "wide";
  const more = html(
    "details",
    { open: unfolded },
    html(
      "summary",
      { "data-key": "more", click: () => (unfolded = !unfolded) },
      "Options and position ",
      html("code", {}, scene.game),
    ),
    html(
      "div",
      { class: "fields" },
      ...kind.options
        .filter((option) => !option.sets_defaults)
        .map((option) => optionField(scene, option)),
      position,
    ),
  );
  const main = html(
    "div",
    { class: "fields" },
    menu(
      "Game",
      catalogue.games.map((game) => game.name),
      scene.name,
      (game) => restart({ game }),
    ),
    ...kind.options
      .filter((option) => option.sets_defaults)
      .map((option) => optionField(scene, option)),
    ...(here().mode === "play" ? opponentFields(kind) : []),
  );
  fill("setup", main, more);
}

/**
 * @param {Catalogue} catalogue
 * @param {Scene} scene
 */
export function drawRules(catalogue, scene) {
  const kind = kindOf(catalogue, scene);
  fill(
    "rules-text",
    html("h2", {}, scene.game),
    html("p", { class: "aside" }, kind.summary),
    ...scene.rules.map((rule) => html("p", {}, rule)),
    kind.options.length > 0 &&
      table(
        ["Option", "Here", "Meaning"],
        kind.options.map(({ name, help }) => [name, scene.settings[name], help]),
      ),
    html(
      "p",
      { class: "aside" },
      "Keys: Tab and Enter play a move. ←, →, Home and End step through the game. Escape skips a relay, or puts a piece down.",
    ),
  );
}
