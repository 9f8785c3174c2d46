// Internal. Checks that a user's game keeps its contract, at the places where a breach would hang
// a run, corrupt memory or give a wrong answer. A breach throws InputError, with the position.
#pragma once

#include <pitlab/core/capabilities/traits.hpp>
#include <pitlab/core/errors.hpp>

#include <limits>
#include <string>

namespace pitlab::internal {

// The stock games pass the conformance tests, so their kernels are spared these checks.
template <class G>
concept KeepsContract = G::kKeepsContract;

struct ContractBreach : InputError {
  ContractBreach(const std::string& position, const std::string& breach)
      : InputError("the game's code is at fault" +
                   (position.empty() ? "" : " in the position '" + position + "'") + ": " + breach),
        position(position) {}

  std::string position;  // Empty within a round, which has no text of its own.
};

// A game that lasts longer is taken never to end, unless it declares a larger `kMaxPlies`.
inline constexpr std::int64_t kDefaultMaxPlies = 100'000;

template <Rules G>
constexpr std::int64_t max_plies() {
  if constexpr (requires { G::kMaxPlies; }) return G::kMaxPlies;
  // Under a quiet limit of 10,000, a stock game can last longer than the default.
  return KeepsContract<G> ? std::numeric_limits<std::int64_t>::max() : kDefaultMaxPlies;
}

template <Rules G>
[[noreturn, gnu::cold, gnu::noinline]] void throw_breach(const G& rules,
                                                         const typename G::State& state,
                                                         const std::string& breach) {
  if constexpr (requires { rules.position_text(state); })
    throw ContractBreach(rules.position_text(state), breach);
  throw ContractBreach("", breach);
}

// Fills the empty list `moves` for a position in which the game is not over.
template <Rules G>
[[gnu::always_inline]] inline void list_legal_moves(const G& rules, const typename G::State& state,
                                                    MoveList& moves) {
  if constexpr (KeepsContract<G>) {
    rules.legal_moves(state, moves);
  } else {
    try {
      rules.legal_moves(state, moves);
    } catch (const std::length_error&) {
      throw_breach(
          rules, state,
          "it has more legal moves than the limit of " + std::to_string(MoveList::kCapacity));
    }
    if (moves.empty())
      throw_breach(rules, state, "it has no legal move, but `mover` does not say that it is over");
    if (*std::ranges::max_element(moves) >= traits_of(rules).move_codes)
      throw_breach(rules, state, "a legal move's number is not below kMoveCodes");
  }
}

// `state` is the position after so many `plies` of one game or playout.
template <Rules G>
void check_length([[maybe_unused]] const G& rules, [[maybe_unused]] const typename G::State& state,
                  [[maybe_unused]] std::int64_t plies) {
  if constexpr (!KeepsContract<G>) {
    if (plies <= max_plies<G>()) return;
    throw_breach(rules, state,
                 "it has not ended after " + std::to_string(max_plies<G>()) +
                     " plies, and every game must end. If it is just long, declare kMaxPlies");
  }
}

}  // namespace pitlab::internal
