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

// One player's, in one game.
struct Marks {
  int moves = 0;
  int best = 0;
  int loss = 0;
  int blunders = 0;
};

struct MarkedGame {
  std::array<Marks, 2> seats;
  std::vector<Blunder> blunders;
};

struct Grades {
  Average best;
  Average loss;
  BlockSum blunders;
  std::unordered_set<std::size_t> samples;
};

// By rule set and agent.
using GradeBook = std::map<std::pair<std::size_t, std::string>, Grades>;

// Only the moves that an agent chose count: not the opening's, and not forced ones.
MarkedGame mark_game(const GameRecord& record, const Replay& replay, Solver& solver) {
  MarkedGame marked;
  const AnyGame& game = *replay.game;
  const std::vector<AnyState> positions = replay.positions();
  for (int ply = record.opening_plies; ply < record.plies; ++ply) {
    const TracedPly& traced = replay.trace.plies[ply];
    const auto before =
        is_player(traced.mover) && traced.choices > 1 ? solver.value(positions[ply]) : std::nullopt;
    if (!before) continue;
    const int after = solver.value_after(positions[ply], replay.moves[ply]).value();
    Marks& own = marked.seats[seat_of(traced.mover)];
    ++own.moves;
    own.best += static_cast<int>(after == *before);
    if (after == *before) continue;
    const MoveList moves = game.legal_moves(positions[ply]);
    const auto* best = std::find_if(moves.begin(), moves.end(), [&](Move move) {
      return move != replay.moves[ply] && solver.keeps(positions[ply], move, *before);
    });
    const Blunder& blunder = marked.blunders.emplace_back(
        Blunder{ply + 1, game.position_text(positions[ply]), game.move_text(replay.moves[ply]),
                best != moves.end() ? game.move_text(*best) : "",
                sign_of(traced.mover) * (*before - after), winner_by(after) != winner_by(*before)});
    own.loss += blunder.loss;
    own.blunders += static_cast<int>(blunder.changes_result);
  }
  return marked;
}

// Writes blunders.csv, and keeps the worst.
class BlunderList {
 public:
  explicit BlunderList(Report& report) : report_(report) {
    report.declare("blunders", blunder_row({}, "", {}));
  }

  void add(const GameRecord& record, const Replay& replay, const std::vector<Blunder>& blunders) {
    const auto agent = [&](const Blunder& blunder) {
      return record.players[seat_of(replay.trace.plies[blunder.ply - 1].mover)];
    };
    for (const Blunder& blunder : blunders)
      report_.add("blunders", blunder_row(record, agent(blunder), blunder));
    const auto size = [](const Blunder& blunder) {
      return blunder.loss + (blunder.changes_result ? 1e6 : 0);
    };
    if (blunders.empty()) return;
    const Blunder& worst = *std::ranges::max_element(blunders, {}, size);
    worst_.offer(
        size(worst), record,
        fmt::format("at ply {}, {} by {} {}", worst.ply, worst.move, agent(worst), worst.text()));
  }

  [[nodiscard]] const std::vector<NotableGame>& worst() const { return worst_.games(); }

 private:
  Report& report_;
  Shortlist worst_;
};

GradeBook grade_group(StoredRun& run, Tally& tally, std::int64_t games, SolverPool& solvers,
                      BlunderList& blunders) {
  GradeBook book;
  Progress progress("grade", "games", games);
  run.scan_replays(games, [&](std::span<const GameRecord> records,
                              std::span<const Replay> replays) {
    // Rule set by rule set, so that solvers keep what they have learnt.
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (std::size_t i = 0; i < records.size() && records[i].id < games; ++i) {
      const std::size_t rule_set = run.rule_set_of(records[i]);
      if (rule_set >= tally.first_rule_set() && rule_set < tally.end_rule_set())
        order.emplace_back(rule_set, i);
    }
    std::ranges::sort(order);
    std::vector<MarkedGame> marks(records.size());
    parallel_for(order.size(), [&](std::size_t at, int thread) {
      const auto [rule_set, i] = order[at];
      marks[i] = mark_game(records[i], replays[i], solvers.get(thread, run.game(rule_set)));
      if (thread == 0) progress.update(records[0].id + static_cast<std::int64_t>(at));
    });
    for (std::size_t i = 0; i < records.size(); ++i)
      blunders.add(records[i], replays[i], marks[i].blunders);
    for (const auto& [rule_set, i] : order) {
      const GameRecord& record = records[i];
      const auto key = tally.key_of(record);
      const std::size_t sample = tally.sample_of(record, key);
      const Source source{record.id, static_cast<int>(sample % kBlocks)};
      for (int seat = 0; seat < 2; ++seat) {
        const Marks& own = marks[i].seats[seat];
        if (own.moves == 0) continue;
        Grades& grades =
            book[{rule_set,
                  std::string(!key && seat == record.id % 2 ? "trials" : record.players[seat])}];
        grades.best.add(source, own.best, own.moves);
        grades.loss.add(source, own.loss, own.moves);
        grades.blunders.add(source, own.blunders);
        grades.samples.insert(sample);
      }
    }
  });
  return book;
}

Row grade_row(const Row& names, const Grades& grades) {
  const auto samples = static_cast<double>(grades.samples.size());
  return {names,
          {"games", grades.best.cases.games()},
          {"moves", grades.best.cases.count()},
          {"best_moves", grades.best.sum.count()},
          {"best_share", grades.best.share(samples)},
          {"loss_per_move", grades.loss.size(samples)},
          {"blunders", grades.blunders.count()}};
}

}  // namespace

Summary grade_run(StoredRun& run, const Plan& plan, std::int64_t most_games, SolverPool& solvers,
                  Report& report) {
  const auto names = [&](const GradeBook::key_type& key) -> Row {
    return {{"game", run.config().games[key.first]}, {"agent", key.second}};
  };
  Tally tally(run, plan);
  run.scan_pairs(most_games + most_games % 2, [&](const GamePair& pair) {
    tally.add(pair);
    return true;
  });
  report.declare("grades", grade_row(names({}), {}));
  Json rows = Json::array();
  Table shown;
  BlunderList blunders(report);
  do {
    for (const auto& [key, grades] : grade_group(run, tally, tally.games(), solvers, blunders)) {
      const Row row = grade_row(names(key), grades);
      report.add("grades", row);
      rows.push_back(row_json(row));
      const auto samples = static_cast<double>(grades.samples.size());
      shown.push_back({names(key),
                       {"moves", grades.best.cases.count()},
                       {"best moves", percent_text(grades.best.share(samples))},
                       {"lost a move", amount_text(grades.loss.size(samples), 3)},
                       {"blunders", grades.blunders.count()}});
    }
  } while (tally.next_group());
  GradeNote{tally.games(), blunders.worst()}.write(report);
  std::string text =
      shown.empty() ? "No move of these games is within the solver's reach.\n" : plain_text(shown);
  if (!blunders.worst().empty())
    text += "\nblunders.csv has every move that lost value. The worst, for `pitlab replay`:\n";
  for (const NotableGame& game : blunders.worst())
    text += fmt::format("  Game {}: {}.\n", game.id, game.text);
  return {text, json_text({{"grades", rows}, {"games", tally.games()}}) + '\n'};
}

}  // namespace pitlab::internal
