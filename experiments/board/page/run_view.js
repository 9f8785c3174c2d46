// The view of a run: its progress, its answer so far and its games.
import { navigate, urlState, urlWith } from "./url.js";
import { request, sleep } from "./api.js";
import { chart } from "./chart.js";
import { resultText } from "./review.js";
import { button, buttonRow, byId, dropdown, fieldRow, html, note, paragraph } from "./dom.js";
import { setContent, table, textField } from "./dom.js";

const MAX_WARNINGS = 3;

const formatCount = (/** @type {number} */ value) => value.toLocaleString("en");

/**
 * Makes a menu that sets one filter in the URL, and returns to the first page of games.
 * @param {string} label
 * @param {"rule_set" | "agent" | "result" | "end"} key
 * @param {(string | string[])[]} choices
 */
function filterDropdown(label, key, choices) {
  return dropdown(label, choices, urlState()[key], (value) => navigate({ [key]: value, from: "" }));
}

/** @param {number} seconds */
function durationText(seconds) {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

/**
 * @param {Overview} run
 * @param {number} rate The games a second since the page first saw the run going, or NaN.
 */
function drawProgress({ games, planned, likely, complete, may_stop_early, going, damage }, rate) {
  const total = complete ? "" : ` of ${may_stop_early ? "at most " : ""}${formatCount(planned)}`;
  let state = going ? "Still going" : "Unfinished, and not running";
  if (complete) state = "Finished";
  const about = may_stop_early ? "Probably about" : "About";
  const left = !complete && going && rate > 0 && ` ${about} ${durationText((likely - games) / rate)} left.`;
  setContent(
    "progress",
    paragraph(`${state}: ${formatCount(games)}${total} games.`, left),
    !complete && html("progress", { value: games, max: likely }),
    damage && paragraph(damage),
  );
}

/** @param {Section} section */
function sectionElement({ title, findings: [answer, ...remarks], table: shown, chart: drawn }) {
  return html(
    "section",
    {},
    html("h3", {}, title),
    answer && html("p", { class: "verdict" }, answer),
    drawn && chart(drawn),
    shown && shown.caption && note(shown.caption),
    shown && table(shown.columns, shown.rows, shown.numeric),
    shown && shown.left_out > 0 && note(`The report has ${formatCount(shown.left_out)} more rows.`),
    ...remarks.map((remark) => note(remark)),
  );
}

/** @param {Overview} run */
function drawAnswer({ sections, warnings, rule_sets }) {
  const titles = rule_sets.map((title, i) => [String(i), title]);
  const chosen = rule_sets[Number(urlState().rule_set)];
  setContent(
    "answer",
    ...sections.filter(({ title }) => title !== chosen).map(sectionElement),
    titles.length > 1 && fieldRow(filterDropdown("Rule set", "rule_set", titles)),
    ...sections.filter(({ title }) => title === chosen).map(sectionElement),
    sections.length === 0 && paragraph("There are no results yet."),
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => note(`Warning: ${warning}`)),
  );
}

/** @param {Overview} run */
function drawFilters({ agents, ends }) {
  const who = urlState().agent ? "it" : "player 1";
  const any = ["", "any"];
  const results = [any, ["2", `${who} won`], ["1", "drawn"], ["0", `${who} lost`]];
  setContent(
    "filters",
    filterDropdown("Agent", "agent", [any, ...agents]),
    filterDropdown("Result", "result", results),
    filterDropdown("End", "end", [any, ...ends.map(([end, words]) => [end, words || end])]),
    textField("From game", urlState().from, (from) => navigate({ from })),
  );
}

/** @param {{games: GameSummary[], next: number | null}} page */
function drawGames({ games, next }) {
  const rows = games.map(({ id, players, score, ending, plies }) => [
    html("a", { href: urlWith({ mode: "review", id: String(id), ply: "0" }), "data-key": id }, `Game ${id}`),
    ...players,
    resultText(score),
    plies,
    ending,
  ]);
  setContent(
    "games",
    rows.length > 0
      ? table(["Game", "Player 1", "Player 2", "Result", "Plies", "End"], rows, [true, false, false, true, true])
      : paragraph("No game matches."),
    buttonRow(
      button("First page", () => navigate({ from: "" }), { disabled: !urlState().from }),
      button("Next page", () => navigate({ from: String(next) }), { disabled: next === null }),
    ),
  );
}

/**
 * Shows the run, and keeps polling the server until the run ends.
 * @param {AbortSignal} signal
 */
export async function showRun(signal) {
  document.onkeydown = null;
  /** @type {Map<(data: any) => void, string>} */
  const drawn = new Map();
  // A section is redrawn only if its data has changed, since redrawing closes any open menu.
  const drawIfChanged = (/** @type {(data: any) => void} */ draw, /** @type {object} */ data) => {
    if (drawn.get(draw) !== JSON.stringify(data)) draw(data);
    drawn.set(draw, JSON.stringify(data));
  };
  /** @type {{time: number, games: number} | null} */
  let firstSeen = null;
  while (!signal.aborted) {
    const startTime = performance.now();
    /** @type {[Overview, object]} */
    const [run, games] = await Promise.all([
      request("overview", urlState(), signal),
      request("games", urlState(), signal),
    ]);
    byId("game-view").hidden = true;
    byId("run").hidden = false;
    setContent("run-title", run.name, html("code", {}, run.experiment));
    if (!firstSeen || !run.going) firstSeen = { time: startTime, games: run.games };
    drawProgress(run, (1000 * (run.games - firstSeen.games)) / (startTime - firstSeen.time));
    if (!drawn.has(drawAnswer) || !byId("answer").querySelector("select:focus"))
      drawIfChanged(drawAnswer, run);
    drawIfChanged(drawFilters, { agents: run.agents, ends: run.ends });
    drawIfChanged(drawGames, games);
    if (run.complete && !run.going) return;
    // A run that is slow to read is polled less often, to leave the processor free for its games.
    await sleep(Math.max(1500, 10 * (performance.now() - startTime)));
  }
}
