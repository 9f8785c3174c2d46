// Internal. How the searching agents consult endgame tables without knowing the game.
#pragma once

#include <pitlab/agents/solvers/choko_tables.hpp>
#include <pitlab/agents/solvers/kalah_endgames.hpp>
#include <pitlab/agents/solvers/round_tables.hpp>
#include <pitlab/core/playout.hpp>

#include <algorithm>
#include <compare>

namespace pitlab::internal {

// For one player, who prefers the greater.
struct Verdict {
  int margin = 0;  // The final one, as final_margin gives it.
  // Whoever stands to gain raises his haste with every move, so that he cannot go round in circles.
  int haste = 0;

  Verdict operator-() const { return {-margin, -haste}; }
  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's, in its comparisons.
  auto operator<=>(const Verdict&) const = default;
};

inline Option endgame_tables_option(int most, const std::string& pieces) {
  return Option::integer("endgame_tables", 0, 0, most,
                         "use the solved endings with up to this many " + pieces);
}

inline int endgame_pieces(const Options& options) {
  return static_cast<int>(options.integer("endgame_tables"));
}

// A game without tables. Those with them load them at once, so that no move's time is spent on it.
// `probe` takes a position that is not finished, and answers for its mover.
template <Rules R>
class Endgames {
 public:
  static void declare(std::vector<Option>& /*options*/) {}
  Endgames(const R& /*rules*/, const Options& /*options*/) {}
  static std::optional<Verdict> probe(const typename R::State& /*state*/) { return {}; }
};

template <>
class Endgames<Choko> {
 public:
  static void declare(std::vector<Option>& options) {
    options.push_back(endgame_tables_option(ChokoTables::kMaxSticks, "sticks"));
  }

  Endgames(const Choko& rules, const Options& options) : tables_(rules, endgame_pieces(options)) {
    tables_.load_all();
  }

  std::optional<Verdict> probe(const Choko::State& state) {
    if (!tables_.covers(state)) return {};
    const TableVerdict verdict = tables_.probe(state);
    return Verdict{verdict.sign, -verdict.sign * verdict.remoteness()};
  }

 private:
  ChokoTables tables_;
};

template <>
class Endgames<jimafesosh::Round> {
 public:
  static void declare(std::vector<Option>& options) {
    options.push_back(endgame_tables_option(RoundTables::kMaxCounters, "counters"));
  }

  Endgames(const jimafesosh::Round& rules, const Options& options)
      : tables_(rules, endgame_pieces(options)) {}

  [[nodiscard]] std::optional<Verdict> probe(const jimafesosh::RoundState& state) const {
    if (!tables_.covers(state)) return {};
    const auto ending = tables_.probe(state);
    if (!ending) return {};
    return Verdict{sign_of(state.mover) * state.margin + ending->gain,
                   -std::clamp<int>(ending->gain, -1, 1) * (1000 * state.left + ending->turns)};
  }

 private:
  RoundTables tables_;
};

template <>
class Endgames<Kalah> {
 public:
  static void declare(std::vector<Option>& options) {
    constexpr int kMostSeeds = 24;  // 1.3 GB with six holes.
    options.push_back(endgame_tables_option(kMostSeeds, "seeds outside the stores"));
  }

  Endgames(const Kalah& rules, const Options& options) {
    const int seeds = std::min(endgame_pieces(options), rules.max_margin());
    if (seeds > 1) table_.emplace(rules, seeds);
  }

  [[nodiscard]] std::optional<Verdict> probe(const Kalah::State& state) const {
    if (!table_) return {};
    const KalahRows rows{state.mine & Kalah::kHoleBytes, state.theirs & Kalah::kHoleBytes};
    if (rows.seeds() > table_->seeds()) return {};
    return Verdict{sign_of(state.side) * Kalah::margin(state) + *table_->entry(rows)};
  }

 private:
  std::optional<KalahEndgames> table_;
};

struct TableMove {
  Move move;
  Verdict verdict;
};

// One of the best moves, at random, if the tables know of one. Near the quiet limit they may know a
// position and not those that follow it.
template <Rules R>
std::optional<TableMove> table_move(const R& rules, Endgames<R>& endgames,
                                    const typename R::State& state, Rng& rng) {
  const auto now = endgames.probe(state);
  if (!now) return {};
  const Mover mover = rules.mover(state);
  const auto verdict_after = [&](Move move) -> std::optional<Verdict> {
    auto next = state;
    rules.play(next, move);
    if (rules.mover(next) == Mover::kNobody)
      return Verdict{sign_of(mover) * final_margin(rules, next)};
    const auto verdict = endgames.probe(next);
    return !verdict || rules.mover(next) == mover ? verdict : -*verdict;
  };
  MoveList moves;
  rules.legal_moves(state, moves);
  shuffle(moves, rng);
  const Move best = *std::ranges::max_element(moves, {}, verdict_after);
  const auto reached = verdict_after(best);
  if (!reached || reached->margin != now->margin) return {};
  return TableMove{best, *now};
}

}  // namespace pitlab::internal
