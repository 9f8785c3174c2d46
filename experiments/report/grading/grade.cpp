#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/grade.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/report/measures/blocks.hpp>
#include <pitlab/experiments/report/results/tally.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace pitlab::internal {
namespace {

// The totals of one player's graded moves in one game.
struct MoveTotals {
  int moves = 0;
  int ungraded = 0;         // Other moves, whose values the solver could not find.
  int best = 0;             // Moves that kept the value of the position.
  int loss = 0;             // The value that the other moves lost.
  int results_changed = 0;  // Moves that changed the result under perfect play.
};

struct GradedGame {
  std::array<MoveTotals, 2> seats;
  std::vector<Blunder> blunders;
  int max_loss = 0;
};

// One agent's MoveTotals over all its games.
struct Grades {
  std::int64_t ungraded = 0;
  Average best;
  Average loss;
  int max_loss = 0;                  // What one move can lose: the whole range of the margin.
  std::int64_t results_changed = 0;  // The tables call these "blunders".
  std::unordered_set<std::size_t> clusters;  // See Tally::next_cluster.

  [[nodiscard]] Interval loss_per_move() const {
    Interval interval = loss.nonnegative_mean(static_cast<double>(clusters.size()));
    interval.high = std::min<double>(interval.high, max_loss);
    return interval;
  }
};

// Grades by rule set and agent's label.
using GradesByAgent = std::map<std::pair<std::size_t, std::string>, Grades>;

// Grades the moves that an agent chose, which excludes the opening and forced moves.
GradedGame grade_game(const GameRecord& record, const Replay& replay, Solver& solver) {
  GradedGame graded;
  const AnyGame& game = *replay.game;
  graded.max_loss = 2 * game.max_margin();
  const std::vector<AnyState> positions = replay.positions();
  for (int ply = record.plies - 1; ply >= record.opening_plies; --ply) {
    const TracedPly& traced = replay.trace.plies[ply];
    if (!is_player(traced.mover) || traced.choices <= 1) continue;
    const auto before = solver.value(positions[ply]);
    const auto found =
        before ? solver.value_after(positions[ply], replay.moves[ply]) : std::nullopt;
    MoveTotals& totals = graded.seats[seat_of(traced.mover)];
    if (!found) {
      ++totals.ungraded;
      continue;
    }
    const double after = *found;
    ++totals.moves;
    totals.best += static_cast<int>(after == *before);
    if (after == *before) continue;
    const MoveList moves = game.legal_moves(positions[ply]);
    const auto* best = std::find_if(moves.begin(), moves.end(), [&](Move move) {
      return move != replay.moves[ply] && solver.keeps_value(positions[ply], move, *before) == true;
    });
    const Blunder& blunder = graded.blunders.emplace_back(
        Blunder{ply + 1, game.position_text(positions[ply]), game.move_text(replay.moves[ply]),
                best != moves.end() ? game.move_text(*best) : "",
                static_cast<int>(sign_of(traced.mover) * (*before - after)),
                winner_by(after) != winner_by(*before)});
    totals.loss += blunder.loss;
    totals.results_changed += static_cast<int>(blunder.changes_result);
  }
  std::ranges::reverse(graded.blunders);
  return graded;
}

// Writes a game's rows of blunders.csv, and offers its worst blunder to `worst_games`.
void add_blunders(const GameRecord& record, const Replay& replay,
                  const std::vector<Blunder>& blunders, TopGames& worst_games, Report& report) {
  if (blunders.empty()) return;
  const auto agent = [&](const Blunder& blunder) {
    return record.players[seat_of(replay.trace.plies[blunder.ply - 1].mover)];
  };
  for (const Blunder& blunder : blunders)
    report.add("blunders", blunder_row(record, agent(blunder), blunder));
  const auto severity = [](const Blunder& blunder) {
    return blunder.loss + (blunder.changes_result ? 1e6 : 0);
  };
  const Blunder& worst = *std::ranges::max_element(blunders, {}, severity);
  worst_games.offer(
      severity(worst), record,
      fmt::format("at ply {}, {} by {} {}", worst.ply, worst.move, agent(worst), worst.text()));
}

void add_totals(const GameRecord& record, std::size_t rule_set, const GradedGame& graded,
                Tally& tally, GradesByAgent& by_agent) {
  const auto key = tally.key_of(record);
  const std::size_t cluster = tally.next_cluster(record, key);
  const GameIdAndBlock source{record.id, static_cast<int>(cluster % kBlocks)};
  for (int seat = 0; seat < 2; ++seat) {
    const MoveTotals& totals = graded.seats[seat];
    if (totals.moves + totals.ungraded == 0) continue;
    // The candidates that a tune or a training tried out are graded as one agent.
    const std::string label(!key && seat == record.id % 2 ? "trials" : record.players[seat]);
    Grades& grades = by_agent[{rule_set, label}];
    grades.max_loss = graded.max_loss;
    grades.ungraded += totals.ungraded;
    if (totals.moves == 0) continue;
    grades.best.add(source, totals.best, totals.moves);
    grades.loss.add(source, totals.loss, totals.moves);
    grades.results_changed += totals.results_changed;
    grades.clusters.insert(cluster);
  }
}

GradesByAgent grade_current_rule_sets(StoredRun& run, Tally& tally, SolverPool& solvers,
                                      TopGames& worst_games, Report& report) {
  const std::int64_t games = tally.games();
  GradesByAgent by_agent;
  Progress progress("grade", "games", games);
  const auto add_batch = [&](std::span<const GameRecord> records, std::span<const Replay> replays) {
    // Sorting by rule set lets each thread keep its solver, and what the solver has cached.
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i].id >= games) break;
      const std::size_t rule_set = run.rule_set_of(records[i]);
      if (rule_set >= tally.first_rule_set() && rule_set < tally.end_rule_set())
        order.emplace_back(rule_set, i);
    }
    std::ranges::sort(order);
    std::vector<GradedGame> graded(records.size());
    parallel_for(order.size(), [&](std::size_t job, int thread) {
      const auto [rule_set, i] = order[job];
      graded[i] =
          grade_game(records[i], replays[i], solvers.for_one_game(thread, run.game(rule_set)));
      if (thread == 0) progress.update(records[0].id + static_cast<std::int64_t>(job));
    });
    for (std::size_t i = 0; i < records.size(); ++i)
      add_blunders(records[i], replays[i], graded[i].blunders, worst_games, report);
    for (const auto& [rule_set, i] : order)
      add_totals(records[i], rule_set, graded[i], tally, by_agent);
  };
  run.scan_replays(games, add_batch);
  return by_agent;
}

Row grade_row(const Row& names, const Grades& grades) {
  const auto clusters = static_cast<double>(grades.clusters.size());
  return {names,
          {"games", grades.best.cases.games()},
          {"moves", grades.best.case_count()},
          {"best_moves", grades.best.sum.total_count()},
          {"best_share", grades.best.share(clusters)},
          {"loss_per_move", grades.loss_per_move()},
          {"blunders", grades.results_changed},
          {"ungraded_moves", grades.ungraded}};
}

}  // namespace

std::pair<Summary, GradeSummary> grade_run(StoredRun& run, const Plan& plan, std::int64_t max_games,
                                           SolverPool& solvers, Report& report) {
  const auto names = [&](const GradesByAgent::key_type& key) -> Row {
    return {game_columns(run.config(), key.first), {"agent", key.second}};
  };
  Tally tally(run, plan);
  tally.add_games(max_games + max_games % 2);
  report.declare("grades", grade_row(names({}), {}));
  Table rows;
  Table shown;
  report.declare("blunders", blunder_row({}, "", {}));
  TopGames worst;
  GradeSummary summary{tally.games()};
  do {
    for (const auto& [key, grades] : grade_current_rule_sets(run, tally, solvers, worst, report)) {
      rows.push_back(grade_row(names(key), grades));
      report.add("grades", rows.back());
      summary.moves += grades.best.case_count();
      summary.ungraded_moves += grades.ungraded;
      if (grades.best.case_count() == 0) continue;
      const auto clusters = static_cast<double>(grades.clusters.size());
      shown.push_back({names(key),
                       {"moves", grades.best.case_count()},
                       {"best moves", percent_text(grades.best.share(clusters))},
                       {"lost a move", decimal_text(grades.loss_per_move(), 3)},
                       {"blunders", grades.results_changed}});
    }
  } while (tally.next_rule_sets());
  summary.worst = worst.games();
  summary.write(report);
  std::string text =
      shown.empty() ? "No move of these games is within the solver's reach.\n" : plain_text(shown);
  if (summary.ungraded_moves > 0)
    text += wrapped("\nWarning: " + summary.coverage_warning() + '\n');
  if (run.config().repetition_ends)
    text += "\nExact values assume the quiet limit, and not the repetition rule.\n";
  if (!worst.games().empty())
    text += "\nblunders.csv has every move that lost value. The worst, for `pitlab replay`:\n";
  for (const NotableGame& game : worst.games())
    text += fmt::format("  Game {}: {}.\n", game.id, game.text);
  const Json json{{"grades", table_json(rows)},
                  {"games", tally.games()},
                  {"ungraded_moves", summary.ungraded_moves}};
  return {{text, json_text(json) + '\n'}, summary};
}

}  // namespace pitlab::internal
