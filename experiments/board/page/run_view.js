// The view of a run: its progress, its standings and its games.
import { navigate, urlState, urlWith } from "./url.js";
import { request, sleep } from "./api.js";
import { resultText } from "./review.js";
import { button, buttonRow, byId, dropdown, fieldRow, html, note, paragraph } from "./dom.js";
import { setContent, signed, table, textField } from "./dom.js";

const ELO_NOTE =
  "Elo is from the mean of the agents, with a 95% interval. There is none while only sweeps link some of them.";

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

/** @param {Overview} run */
function drawProgress({ games, planned, may_stop_early, going, damage }) {
  const finished = games === planned;
  const total = finished ? "" : ` of ${may_stop_early ? "at most " : ""}${formatCount(planned)}`;
  let state = may_stop_early ? "Stopped" : "Unfinished, and not running";
  if (finished) state = "Finished";
  else if (going) state = "Still going";
  setContent(
    "progress",
    paragraph(`${state}: ${formatCount(games)}${total} games.`),
    !finished && (going || !may_stop_early) && html("progress", { value: games, max: planned }),
    damage && paragraph(damage),
  );
}

/** @param {Overview} run */
function drawStandings({ standings, rule_sets }) {
  const grouped = standings.some(({ group }) => group > 1);
  const rows = standings.map(({ agent, group, won, drawn, lost, elo }) => [
    grouped ? `${agent} (group ${group})` : agent,
    ...[won, drawn, lost].map(formatCount),
    elo ? `${signed(elo[0])} (${signed(elo[1])} to ${signed(elo[2])})` : "–",
  ]);
  const titles = rule_sets.map((title, i) => [String(i), title]);
  setContent(
    "standings",
    fieldRow(filterDropdown("Rule set", "rule_set", titles)),
    rows.length > 0
      ? table(["Agent", "Won", "Drawn", "Lost", "Elo"], rows)
      : paragraph("No two rated agents have met under these rules."),
    rows.length > 0 && note(ELO_NOTE),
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
    filterDropdown("End", "end", [any, ...ends]),
    textField("From game", urlState().from, (from) => navigate({ from })),
  );
}

/** @param {{games: GameSummary[], next: number | null}} page */
function drawGames({ games, next }) {
  const rows = games.map(({ id, players, score, end, plies }) => [
    html("a", { href: urlWith({ id: String(id), ply: "0" }), "data-key": id }, `Game ${id}`),
    ...players,
    resultText(score),
    end,
    plies,
  ]);
  setContent(
    "games",
    rows.length > 0
      ? table(["Game", "Player 1", "Player 2", "Result", "End", "Plies"], rows)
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
    drawProgress(run);
    if (!drawn.has(drawStandings) || !byId("standings").querySelector("select:focus"))
      drawIfChanged(drawStandings, run);
    drawIfChanged(drawFilters, { agents: run.agents, ends: run.ends });
    drawIfChanged(drawGames, games);
    if (run.games === run.planned || (run.may_stop_early && !run.going)) return;
    // A run that is slow to read is polled less often, to leave the processor free for its games.
    await sleep(Math.max(1500, 10 * (performance.now() - startTime)));
  }
}
