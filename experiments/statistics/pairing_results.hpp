// Internal. The results of one pairing, and which of them are independent of each other.
#pragma once

#include <pitlab/experiments/statistics/interval.hpp>
#include <pitlab/experiments/statistics/sprt.hpp>

#include <vector>

namespace pitlab::internal {

class PairingResults {
 public:
  // Pairs of games that may depend on each other, and on no others of this pairing. Points are the
  // first player's, in halves: of the games that the agent started, then those of the opponent.
  struct Group {
    std::uint32_t pairs = 0;
    std::array<std::uint64_t, 2> half_points{};
  };

  struct Unit {
    Group group;
    std::int64_t opening;  // Or -1, if there is only one: the unit is then a pair.
    std::int64_t copies;
  };

  explicit PairingResults(bool self_play = false) : self_play_(self_play) {}

  // Openings are numbered from 0, in the same way for all pairings.
  void add(std::size_t opening, std::array<int, 2> half_points,
           std::array<std::uint64_t, 2> fingerprints);

  [[nodiscard]] std::int64_t games() const { return 2 * pairs_; }
  [[nodiscard]] std::int64_t openings() const { return openings_; }
  [[nodiscard]] std::int64_t distinct_games() const;
  // Whether all pairs, or in self-play all games, are the same move for move.
  [[nodiscard]] bool only_repeats() const { return !varied_; }

  // The independent sample that its nth game belongs to: the opening; or from one position the
  // pair, and in self-play the game.
  [[nodiscard]] std::size_t sample_of(std::size_t opening, std::int64_t nth) const {
    return openings_ > 1 || !varied_ ? opening : nth / (self_play_ ? 1 : 2);
  }

  // Games by the half points of the agent, or of the first player.
  [[nodiscard]] std::array<std::int64_t, 3> agent_outcomes() const;
  [[nodiscard]] std::array<std::int64_t, 3> first_player_outcomes() const;
  [[nodiscard]] PairCounts pair_counts() const;

  [[nodiscard]] std::vector<Unit> units() const;
  [[nodiscard]] Estimate agent_score() const;
  [[nodiscard]] Estimate first_player_score() const;

 private:
  void drop_repeated_fingerprints() const;

  bool self_play_;
  std::int64_t pairs_ = 0;
  std::int64_t openings_ = 0;
  std::vector<Group> by_opening_;
  std::array<std::array<std::int64_t, 3>, 3> by_outcomes_{};
  std::array<std::uint64_t, 2> first_pair_{};
  bool varied_ = false;
  mutable std::vector<std::uint64_t> fingerprints_;
  mutable std::size_t sorted_fingerprints_ = 0;
};

}  // namespace pitlab::internal
