#include <pitlab/agents/parallel.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/progress.hpp>
#include <pitlab/experiments/analysis/grade.hpp>
#include <pitlab/experiments/analysis/measure.hpp>
#include <pitlab/experiments/analysis/solver_pool.hpp>
#include <pitlab/experiments/report/stored_run.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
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

struct Grades {
  Average best;
  Average loss;
  BlockSum blunders;
  std::unordered_set<std::uint64_t> samples;
};

// Only the moves that an agent chose count: not the opening's, and not forced ones.
std::array<Marks, 2> mark_game(const AnyGame& game, const GameRecord& record, Solver& solver) {
  std::array<Marks, 2> marks;
  std::vector<Move> moves;
  game.decode_moves(record.moves, moves);
  AnyState state = start_state(game, record.start);
  for (int ply = 0; ply < std::ssize(moves); game.play(state, moves[ply++])) {
    const Mover mover = game.mover(state);
    if (ply < record.opening_plies || !is_player(mover) || game.legal_moves(state).size() == 1)
      continue;
    const auto before = solver.value(state);
    if (!before) continue;
    const int after = solver.value_after(state, moves[ply]).value();
    Marks& own = marks[seat_of(mover)];
    ++own.moves;
    own.best += static_cast<int>(after == *before);
    own.loss += sign_of(mover) * (*before - after);
    own.blunders += static_cast<int>(winner_by(after) != winner_by(*before));
  }
  return marks;
}

Summary grades_summary(const Config& config,
                       const std::map<std::pair<std::size_t, std::string>, Grades>& grades,
                       const std::filesystem::path& folder) {
  Table table =
      Table::with_columns("game agent games moves best_moves best_share± loss_per_move± blunders");
  Table shown{{"game", "agent", "moves", "best moves", "lost a move", "blunders"}};
  for (const auto& [key, grade] : grades) {
    const auto samples = static_cast<double>(grade.samples.size());
    const Interval loss = grade.loss.size(samples);
    table.add(config.games[key.first], key.second, grade.best.cases.games(),
              grade.best.cases.count(), grade.best.sum.count(), grade.best.share(samples), loss,
              grade.blunders.count());
    shown.add(config.games[key.first], key.second, grade.best.cases.count(),
              percent_text(grade.best.share(samples)), amount_text(loss, 3),
              grade.blunders.count());
  }
  write_csv(folder / "grades.csv", table);
  return {
      grades.empty() ? "No move of these games is within the solver's reach.\n" : plain_text(shown),
      fmt::format("{{\"grades\": {}}}\n", table_json(table))};
}

}  // namespace

Summary grade_run(const Registry& registry, const std::filesystem::path& folder,
                  std::int64_t most_games, const SolverLimits& limits) {
  StoredRun run(registry, folder);
  const Config& config = run.config();
  const bool one_position = config.random_plies == 0 && config.opening_lines.size() <= 1;
  SolverPool solvers(registry, limits);
  std::map<std::pair<std::size_t, std::string>, Grades> grades;
  {
    Progress progress("grade", "games", std::min(most_games, run.store().game_count()));
    run.scan_batches(most_games, [&](const std::vector<GameRecord>& batch) {
      // Rule set by rule set, so that solvers keep what they have learnt.
      std::vector<std::size_t> order(batch.size());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(),
                       [&](auto a, auto b) { return batch[a].game < batch[b].game; });
      std::vector<std::array<Marks, 2>> marks(batch.size());
      parallel_for(batch.size(), [&](std::size_t i, int thread) {
        throw_if_stopped();
        const AnyGame& game = run.game_of(batch[order[i]]);
        marks[order[i]] = mark_game(game, batch[order[i]], solvers.get(thread, game));
        if (thread == 0) progress.update(batch[0].id + static_cast<std::int64_t>(i));
      });
      for (std::size_t i = 0; i < 2 * batch.size(); ++i) {
        const GameRecord& record = batch[i / 2];
        const Marks& own = marks[i / 2][i % 2];
        if (own.moves == 0) continue;
        const std::uint64_t sample =
            one_position ? batch[i / 4 * 2].fingerprint() : record.opening_key;
        const Source source{record.id, static_cast<int>(sample % kBlocks)};
        const bool is_trial =
            config.experiment == Experiment::kTune && record.players[i % 2].starts_with("trial-");
        Grades& grade =
            grades[{run.game_index(record.game), is_trial ? "trials" : record.players[i % 2]}];
        grade.best.add(source, own.best, own.moves);
        grade.loss.add(source, own.loss, own.moves);
        grade.blunders.add(source, own.blunders);
        grade.samples.insert(sample);
      }
    });
  }
  return grades_summary(config, grades, folder);
}

}  // namespace pitlab::internal
