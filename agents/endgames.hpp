// How the searching agents consult a game's endgame tables. docs/extending.md has the details.
#pragma once

#include <pitlab/core/playout.hpp>

#include <algorithm>
#include <compare>
#include <optional>

namespace pitlab {

// The exact result of a position for one player, who prefers the greater Verdict.
struct Verdict {
  int margin = 0;  // The final margin under perfect play, as final_margin gives it.
  // Breaks ties between equal margins. Haste must rise as the winning player nears the gain, so
  // that this player makes progress instead of going round in circles.
  int haste = 0;

  Verdict operator-() const { return {-margin, -haste}; }
  auto operator<=>(const Verdict&) const = default;
};

inline constexpr const char* kEndgameTablesOption = "endgame_tables";

// The option for tables of up to `max_pieces` pieces. `pieces` is what the game calls them.
inline Option endgame_tables_option(int max_pieces, const std::string& pieces) {
  return Option::integer(kEndgameTablesOption, 0, 0, max_pieces,
                         "use the solved endings with up to this many " + pieces)
      .not_tuned();
}

// Endgame tables for the rules R. The constructor takes the value of `option()`, and should load
// the tables, so that no move's time is spent on that. `probe` takes an unfinished position, and
// gives the mover's Verdict, or nothing if the tables lack the position.
template <class E, class R>
concept EndgamesFor = std::constructible_from<E, const R&, int> &&
    requires(E& endgames, const typename R::State& state) {
  { E::option() } -> std::convertible_to<std::optional<Option>>;
  { endgames.probe(state) } -> std::same_as<std::optional<Verdict>>;
};

namespace internal {

struct NoEndgames {
  static std::optional<Option> option() { return {}; }
  NoEndgames(const auto& /*rules*/, int /*pieces*/) {}
  static std::optional<Verdict> probe(const auto& /*state*/) { return {}; }
};

template <class E>
void declare_endgames(std::vector<Option>& options) {
  if (const std::optional<Option> option = E::option()) options.push_back(*option);
}

template <class E>
int endgame_pieces(const Options& options) {
  const std::optional<Option> option = E::option();
  return option ? static_cast<int>(options.integer(option->name)) : 0;
}

struct TableMove {
  Move move;
  Verdict verdict;
};

// A best move by the tables, at random among equals. Returns nothing if the tables lack the
// position, or lack its best successors, as they may near a limit on moves without a capture.
template <Rules R, EndgamesFor<R> E>
std::optional<TableMove> table_move(const R& rules, E& endgames, const typename R::State& state,
                                    Rng& rng) {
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
  internal::list_legal_moves(rules, state, moves);
  shuffle(moves, rng);
  const Move best = *std::ranges::max_element(moves, {}, verdict_after);
  const auto reached = verdict_after(best);
  if (!reached || reached->margin != now->margin) return {};
  return TableMove{best, *now};
}

}  // namespace internal
}  // namespace pitlab
