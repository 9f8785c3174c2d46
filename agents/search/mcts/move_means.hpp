// Internal. The mean reward of each player's moves, wherever in a game they were made.
#pragma once

#include <pitlab/core/game.hpp>

#include <span>

namespace pitlab::internal {

// Turns the first player's reward into `player`'s, and back.
constexpr float reward_for(Mover player, float reward) {
  return player == Mover::kFirst ? reward : 1 - reward;
}

// A move together with its maker.
constexpr std::uint32_t action_of(Move move, Mover mover) { return 2U * move + seat_of(mover); }

template <int kMoveCodes>
struct MoveMeans {
  struct Tally {
    float count;
    float total;
    std::uint32_t last_playout;
  };

  std::array<Tally, 2UL * kMoveCodes> tallies;
  std::uint32_t playouts;

  // An action counts once a playout, however often it was made.
  void record(std::span<const std::uint32_t> actions, float first_player_reward) {
    ++playouts;
    for (const std::uint32_t action : actions) {
      Tally& tally = tallies[action];
      if (tally.last_playout == playouts) continue;
      tally = {tally.count + 1,
               tally.total + reward_for(static_cast<Mover>(action & 1), first_player_reward),
               playouts};
    }
  }

  // An action that has never been made looks like a win, so that it gets tried.
  [[nodiscard]] float mean(std::uint32_t action) const {
    const Tally& tally = tallies[action];
    return tally.count > 0 ? tally.total / tally.count : 1;
  }
};

}  // namespace pitlab::internal
