// Random play and results for any game, using the game's own faster version where it has one.
#pragma once

#include <pitlab/core/contract/checks.hpp>
#include <pitlab/core/game.hpp>

#include <span>

namespace pitlab {

// A uniformly random legal move, or a chance move drawn with its true odds.
template <Rules G>
Move random_move(const G& rules, const typename G::State& state, Rng& rng) {
  if constexpr (HasChance<G>) {
    if (rules.mover(state) == Mover::kChance) return rules.chance_move(state, rng);
  }
  if constexpr (requires { rules.random_move(state, rng); }) {
    return rules.random_move(state, rng);
  } else {
    MoveList moves;
    internal::list_legal_moves(rules, state, moves);
    return moves[rng.below(moves.size())];
  }
}

// The first player's lead in a finished game: -1, 0 or 1 where the game keeps no count.
template <Rules G>
int final_margin(const G& rules, const typename G::State& state) {
  if constexpr (HasMargin<G>) {
    return rules.margin(state);
  } else {
    const int winner = rules.outcome(state).winner;
    return winner == 2 ? -1 : winner;
  }
}

// The largest lead that either player can finish with.
template <Rules G>
int max_margin(const G& rules) {
  if constexpr (HasMargin<G>) return rules.max_margin();
  return 1;
}

// The final margin of one uniformly random game.
template <Rules G>
int playout(const G& rules, typename G::State state, Rng& rng) {
  if constexpr (requires { rules.playout(state, rng); }) {
    return rules.playout(state, rng);
  } else {
    for (std::int64_t plies = 0; rules.mover(state) != Mover::kNobody; ++plies) {
      internal::check_length(rules, state, plies);
      rules.play(state, random_move(rules, state, rng));
    }
    return final_margin(rules, state);
  }
}

// Optional: the game plays many playouts at once with SIMD. Its `batch_playouts` returns false,
// having done nothing, under a rule set that the SIMD code does not cover.
template <class G>
concept HasBatchPlayouts = requires(const G& rules, std::span<const typename G::State> starts,
                                    std::uint64_t seed, std::span<int> margins) {
  { rules.batch_playouts(starts, seed, margins) } -> std::same_as<bool>;
};

// The final margins of many random games. The games are shared equally among the starts, in order,
// so margins.size() must be a multiple of starts.size(). No start may be a finished game.
// Returns whether the game's own SIMD code played them.
template <Rules G>
bool batch_playouts(const G& rules, std::span<const typename G::State> starts, std::uint64_t seed,
                    std::span<int> margins) {
  if constexpr (HasBatchPlayouts<G>) {
    if (rules.batch_playouts(starts, seed, margins)) return true;
  }
  Rng rng(seed);
  const std::size_t games_per_start = margins.size() / starts.size();
  for (std::size_t i = 0; i < margins.size(); ++i) {
    margins[i] = playout(rules, starts[i / games_per_start], rng);
  }
  return false;
}

// The part of a game that agents search: the current round of a match, otherwise the game itself.
template <Game G>
const auto& search_rules(const G& game) {
  if constexpr (HasRounds<G>) {
    return game.round_rules();
  } else {
    return game;
  }
}

template <Game G>
using SearchRules = std::remove_cvref_t<decltype(search_rules(std::declval<const G&>()))>;

template <Game G>
typename SearchRules<G>::State search_state(const G& game, const typename G::State& state) {
  if constexpr (HasRounds<G>) {
    return game.round_state(state);
  } else {
    return state;
  }
}

}  // namespace pitlab
