// The view of a run: its progress, its standings and its games.
import { go, here, link } from "./address.js";
import { ask, pause } from "./api.js";
import { resultText } from "./course.js";
import { button, entry, fill, html, menu, part, signed, table } from "./dom.js";

const count = (/** @type {number} */ value) => value.toLocaleString("en");

/** @param {Overview} run */
function drawProgress({ games, planned, may_stop_early, going, damage }) {
  const whole = games === planned;
  const played = whole
    ? `${count(games)} games`
    : `${count(games)} of ${may_stop_early ? "at most " : ""}${count(planned)} games`;
  const state = whole
    ? "Finished"
    : going
      ? "Still going"
      : may_stop_early
        ? "Stopped"
        : "Unfinished, and not running";
  fill(
    "progress",
    html("p", {}, `${state}: ${played}.`),
    !whole && (going || !may_stop_early) && html("progress", { value: games, max: planned }),
    damage && html("p", {}, damage),
  );
}

/** @param {Overview} run */
function drawStandings({ standings, rule_sets }) {
  const grouped = standings.some(({ group }) => group > 1);
  const rows = standings.map(({ agent, group, won, drawn, lost, elo }) => [
    grouped ? `${agent} (group ${group})` : agent,
    ...[won, drawn, lost].map(count),
    elo ? `${signed(elo[0])} (${signed(elo[1])} to ${signed(elo[2])})` : "–",
  ]);
  const titles = rule_sets.map((title, i) => [String(i), title]);
  fill(
    "standings",
    html(
      "div",
      { class: "fields" },
      menu("Rule set", titles, here().rule_set, (value) => go({ rule_set: value, from: "" })),
    ),
    rows.length > 0
      ? table(["Agent", "Won", "Drawn", "Lost", "Elo"], rows)
      : html("p", {}, "No two rated agents have met under these rules."),
    rows.length > 0 &&
      html(
        "p",
        { class: "aside" },
        "Elo is from the mean of the agents, with a 95% interval. There is none while only sweeps link some of them.",
      ),
  );
}

/** @param {Overview} run */
function drawFilters({ agents, ends }) {
  const { agent, result, end } = here();
  const whose = agent ? "it" : "player 1";
  const any = ["", "any"];
  fill(
    "filters",
    menu("Agent", [any, ...agents], agent, (value) => go({ agent: value, from: "" })),
    menu(
      "Result",
      [any, ["2", `${whose} won`], ["1", "drawn"], ["0", `${whose} lost`]],
      result,
      (value) => go({ result: value, from: "" }),
    ),
    menu("End", [any, ...ends], end, (value) => go({ end: value, from: "" })),
    entry("From game", here().from, (from) => go({ from })),
  );
}

/** @param {{games: GameHeading[], next: number | null}} page */
function drawGames({ games, next }) {
  const rows = games.map(({ id, players, score, end, plies }) => [
    html("a", { href: link({ id: String(id), ply: "0" }), "data-key": id }, `Game ${id}`),
    ...players,
    resultText(score),
    end,
    plies,
  ]);
  fill(
    "games",
    rows.length > 0
      ? table(["Game", "Player 1", "Player 2", "Result", "End", "Plies"], rows)
      : html("p", {}, "No game matches."),
    html(
      "div",
      { class: "buttons" },
      button("First page", () => go({ from: "" }), { disabled: !here().from }),
      button("Next page", () => go({ from: String(next) }), { disabled: next === null }),
    ),
  );
}

/** @param {AbortSignal} signal */
export async function showRun(signal) {
  document.onkeydown = null;
  /** @type {Map<(answer: any) => void, string>} */
  const drawn = new Map();
  // Drawing a part again would close a menu that is open in it.
  const update = (/** @type {(answer: any) => void} */ draw, /** @type {object} */ answer) => {
    if (drawn.get(draw) !== JSON.stringify(answer)) draw(answer);
    drawn.set(draw, JSON.stringify(answer));
  };
  while (!signal.aborted) {
    const began = performance.now();
    /** @type {[Overview, object]} */
    const [run, games] = await Promise.all([
      ask("overview", here(), signal),
      ask("games", here(), signal),
    ]);
    part("table").hidden = true;
    part("run").hidden = false;
    fill("run-title", run.name, html("code", {}, run.experiment));
    drawProgress(run);
    if (!drawn.has(drawStandings) || !part("standings").querySelector("select:focus"))
      update(drawStandings, run);
    update(drawFilters, { agents: run.agents, ends: run.ends });
    update(drawGames, games);
    if (run.games === run.planned || (run.may_stop_early && !run.going)) return;
    // A large run is read seldom, which leaves the processor to its games.
    await pause(Math.max(1500, 10 * (performance.now() - began)));
  }
}
