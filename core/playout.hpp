// Random play and results for any game, using the game's own faster version where it has one.
#pragma once

#include <pitlab/core/contract/checks.hpp>
#include <pitlab/core/game.hpp>

#include <span>

namespace pitlab {

namespace internal {

template <class G>
concept HasRandomMove = requires(const G& rules, const typename G::State& state, Rng& rng) {
  rules.random_move(state, rng);
};

template <class G>
concept HasPlayout = requires(const G& rules, typename G::State state, Rng& rng) {
  rules.playout(state, rng);
};

}  // namespace internal

// A uniformly random legal move, or a chance move drawn with its true odds.
template <Rules G>
Move random_move(const G& rules, const typename G::State& state, Rng& rng) {
  if constexpr (HasChance<G>) {
    if (rules.mover(state) == Mover::kChance) return rules.chance_move(state, rng);
  }
  if constexpr (internal::HasRandomMove<G>) {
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
    return internal::result_of(rules.outcome(state));
  }
}

// The largest lead that either player can finish with.
template <Rules G>
int max_margin(const G& rules) {
  if constexpr (HasMargin<G>) return rules.max_margin();
  return 1;
}

namespace internal {

// The final margin of a game whose moves are chosen by `choose(state)`.
template <Rules G, class Choose>
int play_to_end(const G& rules, typename G::State state, Choose choose) {
  for (std::int64_t plies = 0; rules.mover(state) != Mover::kNobody; ++plies) {
    check_length(rules, state, plies);
    rules.play(state, choose(state));
  }
  return final_margin(rules, state);
}

// A random game that uses none of the game's faster ways. It is the model for those.
template <Rules G>
int plain_playout(const G& rules, const typename G::State& start, Rng& rng) {
  return play_to_end(rules, start, [&](const typename G::State& state) {
    if (rules.mover(state) == Mover::kChance) return random_move(rules, state, rng);
    MoveList moves;
    list_legal_moves(rules, state, moves);
    return moves[rng.below(moves.size())];
  });
}

}  // namespace internal

// The final margin of one uniformly random game.
template <Rules G>
int playout(const G& rules, typename G::State state, Rng& rng) {
  if constexpr (internal::HasPlayout<G>) {
    return rules.playout(state, rng);
  } else {
    return internal::play_to_end(
        rules, state, [&](const typename G::State& now) { return random_move(rules, now, rng); });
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
