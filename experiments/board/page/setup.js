// The form that chooses the game, its options, the position and the opponent, and the Rules dialog.
import { navigate, urlState } from "./url.js";
import { request } from "./api.js";
import { dropdown, errorReporter, fieldRow, html, note, paragraph } from "./dom.js";
import { setContent, table, textField } from "./dom.js";

const KEYS_NOTE =
  "Keys: type a hole's or a column's number to play it, or use Tab and Enter. ←, →, Home and End step through the game. F flips the board. Escape skips a relay, or puts a piece down.";

let optionsOpen = false;

/**
 * Starts a new game with `changes`. If the server rejects them, shows why and keeps the old game.
 * @param {{game?: string, position?: string}} changes
 */
function restart(changes) {
  const fresh = { position: "", moves: "", ply: "", ...changes };
  const { signal } = new AbortController();
  const checked = request("scene", { ...urlState(), ...fresh }, signal);
  checked.then(() => navigate(fresh), errorReporter(signal));
}

/**
 * @param {Scene} scene
 * @param {GameOption} option
 */
function optionField(scene, option) {
  const set = (/** @type {string} */ value) => {
    const given = option.sets_defaults ? [] : scene.game.split(/[:,]/).slice(1);
    const others = given.filter((setting) => !setting.startsWith(`${option.name}=`));
    restart({ game: `${scene.name}:${[...others, `${option.name}=${value}`].join(",")}` });
  };
  const value = scene.settings[option.name];
  const field =
    option.choices.length > 0
      ? dropdown(option.name, option.choices, value, set)
      : textField(option.name, value, set);
  field.title = `${option.help} (${option.range})`;
  return field;
}

/** @param {GameInfo} info */
function opponentFields(info) {
  const { opponent, level, seat } = urlState();
  const levels = (info.opponents[opponent] || []).map((setting, i) => [
    String(i + 1),
    `${i + 1}: ${setting}`,
  ]);
  const choose = (/** @type {string} */ name) => {
    const maxLevel = info.opponents[name].length;
    navigate({ opponent: name, level: String(Math.min(Number(level) || 1, maxLevel)) });
  };
  return [
    dropdown("Opponent", Object.keys(info.opponents), opponent, choose),
    levels.length > 1 && dropdown("Level", levels, level, (value) => navigate({ level: value })),
    dropdown("You are", ["1", "2"], seat, (value) => navigate({ seat: value, flip: value === "2" ? "1" : "" })),
  ];
}

/**
 * @param {Catalogue} catalogue
 * @param {GameInfo} info
 * @param {Scene} scene
 */
export function drawSetup(catalogue, info, scene) {
  const position = textField("Position", scene.position, (text) => restart({ position: text }));
  position.className = "wide";
  const fields = (/** @type {GameOption[]} */ options) =>
    options.map((option) => optionField(scene, option));
  const names = catalogue.games.map((game) => game.name);
  const main = fieldRow(
    dropdown("Game", names, scene.name, (game) => restart({ game })),
    ...fields(info.options.filter((option) => option.sets_defaults)),
    ...(urlState().mode === "play" ? opponentFields(info) : []),
  );
  const minorOptions = info.options.filter((option) => !option.sets_defaults);
  const more = fieldRow(...fields(minorOptions), position);
  const title = ["Options and position ", html("code", {}, scene.game)];
  const summary = html("summary", { "data-key": "more" }, ...title);
  summary.addEventListener("click", () => (optionsOpen = !optionsOpen));
  setContent("setup", main, html("details", { open: optionsOpen }, summary, more));
}

/**
 * @param {GameInfo} info
 * @param {Scene} scene
 */
export function drawRules(info, scene) {
  const rows = info.options.map(({ name, help }) => [name, scene.settings[name], help]);
  setContent(
    "rules-text",
    html("h2", {}, scene.game),
    note(info.summary),
    ...scene.rules.map((rule) => paragraph(rule)),
    rows.length > 0 && table(["Option", "Here", "Meaning"], rows),
    note(KEYS_NOTE),
  );
}
