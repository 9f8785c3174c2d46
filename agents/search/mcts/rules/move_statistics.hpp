// Internal. Statistics that credit a playout's reward to every move in it. GRAVE keeps a table of
// them at each of many nodes, as its all-moves-as-first (AMAF) values. MAST keeps just one.
#pragma once

#include <pitlab/agents/search_rules.hpp>

namespace pitlab::internal {

// Rewards run from 0 to 1, and the two players' rewards add up to 1.
constexpr float reward_for(Mover player, float first_player_reward) {
  return player == Mover::kFirst ? first_player_reward : 1 - first_player_reward;
}

class MoveStatistics {
 public:
  explicit MoveStatistics(int move_codes) : entries_(2UL * move_codes) {}

  static std::size_t bytes_for(int move_codes) {
    return 2UL * move_codes * sizeof(Entry) + sizeof(playouts_);
  }

  void clear() {
    std::ranges::fill(entries_, Entry());
    playouts_ = 0;
  }

  // Adds one playout. A move that the playout repeated counts once.
  void update(std::span<const PlayerMove> moves, float first_player_reward) {
    const std::uint32_t playout = ++playouts_;
    for (const PlayerMove move : moves) {
      Entry& entry = entries_[move.index()];
      if (entry.last_playout == playout) continue;
      const float reward = reward_for(move.player, first_player_reward);
      entry = {entry.count + 1, entry.total_reward + reward, playout};
    }
  }

  void add(const MoveStatistics& other) {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      entries_[i].count += other.entries_[i].count;
      entries_[i].total_reward += other.entries_[i].total_reward;
    }
    playouts_ += other.playouts_;
  }

  [[nodiscard]] std::uint32_t playouts() const { return playouts_; }
  [[nodiscard]] float count(PlayerMove move) const { return entries_[move.index()].count; }

  // A move that has never been made looks like a win, so that it gets tried.
  [[nodiscard]] float mean_reward(PlayerMove move) const {
    const Entry& entry = entries_[move.index()];
    return entry.count > 0 ? entry.total_reward / entry.count : 1;
  }

 private:
  struct Entry {
    float count;
    float total_reward;          // For the player who makes the move.
    std::uint32_t last_playout;  // The value of `playouts_` when the move was last counted.
  };

  std::vector<Entry> entries_;
  std::uint32_t playouts_ = 0;
};

}  // namespace pitlab::internal
