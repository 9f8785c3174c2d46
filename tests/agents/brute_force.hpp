// Exact values by visiting every position, and positions small enough for that.
#pragma once

#include <functional>
#include <unordered_map>

#include "support/games.hpp"

namespace pitlab::test {

// Minimax to the end of the game, with no pruning. The first player maximises `payoff(margin)`.
template <Rules R>
class BruteForce {
 public:
  explicit BruteForce(const R& rules, std::function<int(int)> payoff = std::identity())
      : rules_(rules), payoff_(std::move(payoff)) {}

  int value(const typename R::State& state) {
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) return payoff_(final_margin(rules_, state));
    const auto known = values_.find(rules_.hash(state));
    if (known != values_.end()) return known->second;
    int best = -1000;
    for (const Move move : legal_moves_of(rules_, state)) {
      best = std::max(best, sign_of(mover) * value(state_after(rules_, state, move)));
    }
    return values_[rules_.hash(state)] = sign_of(mover) * best;
  }

 private:
  const R& rules_;
  std::function<int(int)> payoff_;
  std::unordered_map<std::uint64_t, int> values_;
};

// From two to `most` counters on random holes, with random captures and ownership.
inline Jimafesosh::State small_position(const Jimafesosh& game, int most, Rng& rng) {
  const int left = 2 + rng.below(most - 1);
  std::array<int, 12> holes{};
  for (int i = 0; i < left; ++i) ++holes[rng.below(12)];
  std::string text;
  for (int hole = 0; hole < 12; ++hole) text += std::to_string(holes[hole]) + ",,,,,/,,,,, "[hole];
  const int captured = (48 - left) / 2 - 2 + rng.below(5);
  text += std::to_string(captured) + "," + std::to_string(48 - left - captured);
  text += rng.below(2) == 0 ? " 1" : " 2";
  return game.parse_position(text + " owned=" + std::to_string(1 + rng.below(11)));
}

// The first position of a random game with at most `most` seeds outside the stores, or its last.
inline Kalah::State small_position(const Kalah& game, int most, Rng& rng) {
  const auto states = random_game(game, rng);
  return *std::find_if(states.begin(), states.end() - 1, [&](const Kalah::State& state) {
    const auto [first, second] = Kalah::material(state);
    return game.max_margin() - first - second <= most;
  });
}

// Sticks on random holes of the first `ranks` ranks, with empty hands. The mover is not blocked.
inline Choko::State scattered_sticks(const Choko& game, int mine, int theirs, int ranks, Rng& rng) {
  for (;;) {
    Choko::State state = game.start();
    state.my_hand = state.their_hand = 0;
    state.side = static_cast<Mover>(rng.below(2));
    while (std::popcount(state.mine | state.theirs) < mine + theirs) {
      const int file = rng.below(5);
      const auto stick = state.empty() & 1U << internal::choko::square_at(file, rng.below(ranks));
      (std::popcount(state.mine) < mine ? state.mine : state.theirs) |= stick;
    }
    if (game.end_reason(state) == Choko::End::kNone) return state;
  }
}

}  // namespace pitlab::test
