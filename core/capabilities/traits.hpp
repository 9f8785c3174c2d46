// Internal. The facts about a game that generic code branches on. A C++ game states them in its
// type, so they are constants and the branches cost nothing. One class serves every Python game,
// and learns them at run time.
#pragma once

#include <pitlab/core/game.hpp>

#include <span>

namespace pitlab::internal {

struct GameTraits {
  int move_codes;
  int symmetries;  // Counting the identity.
  bool has_margin;
  bool has_chance;
  std::span<const Feature> features;
};

template <class G>
constexpr GameTraits static_traits() {
  GameTraits traits{G::kMoveCodes, /*symmetries=*/1, HasMargin<G>, HasChance<G>, {}};
  if constexpr (HasSymmetries<G>) traits.symmetries = G::kTwins;
  if constexpr (HasFeatures<G>) traits.features = G::kFeatures;
  return traits;
}

template <class G>
[[gnu::always_inline]] constexpr GameTraits traits_of([[maybe_unused]] const G& rules) {
  if constexpr (requires { GameTraits{rules.run_time_traits()}; }) return rules.run_time_traits();
  return static_traits<G>();
}

// The most legal moves that a position can have.
template <class G>
constexpr std::size_t max_branching(const G& rules) {
  return std::min(traits_of(rules).move_codes, MoveList::kCapacity);
}

// A `symmetric_hash` for any game that has symmetries.
template <HasSymmetries G>
std::uint64_t least_symmetric_hash(const G& rules, const typename G::State& state) {
  std::uint64_t least = rules.hash(state);
  for (int symmetry = 1; symmetry < traits_of(rules).symmetries; ++symmetry)
    least = std::min(least, rules.hash(rules.twin(state, symmetry)));
  return least;
}

}  // namespace pitlab::internal
