// Internal. The results of one pairing: an agent against an opponent, in pairs of games that share
// an opening. The agent starts the first game of a pair, and the opponent starts the second.
// Results are in half points (0, 1 or 2). A fingerprint is a hash that identifies repeated games.
// The "first player" is whoever starts the game in question.
#pragma once

#include <pitlab/experiments/statistics/interval.hpp>
#include <pitlab/experiments/statistics/sprt.hpp>

#include <vector>

namespace pitlab::internal {

class PairingResults {
 public:
  // If a pairing has only one opening, its clusters are single pairs, with this as their opening.
  static constexpr std::int64_t kOnlyOpening = -1;

  // Pairs of games that may depend on each other, and on no others of this pairing.
  struct PairCluster {
    std::uint32_t pairs = 0;
    std::array<std::uint64_t, 2> half_points{};  // The first player's sum, by game of the pair.
    std::int64_t opening = kOnlyOpening;
    std::int64_t copies = 1;  // How many clusters had these results.
  };

  explicit PairingResults(bool self_play = false) : self_play_(self_play) {}

  // Adds a pair. `half_points` are the first player's. All pairings number their openings alike.
  void add(std::size_t opening, std::array<int, 2> half_points,
           std::array<std::uint64_t, 2> fingerprints);

  [[nodiscard]] std::int64_t games() const { return 2 * pairs_; }
  [[nodiscard]] std::int64_t openings() const { return openings_; }
  [[nodiscard]] std::int64_t distinct_games() const;
  // Whether all pairs, or in self-play all games, are the same move for move.
  [[nodiscard]] bool only_repeats() const { return !varied_; }
  // The same, but only once more than a pair has been played, and all from one position.
  [[nodiscard]] bool repeats_from_one_position() const {
    return openings() == 1 && only_repeats() && games() > 2;
  }

  // Returns the cluster of the pairing's nth game. That is its opening or, if varied games all
  // share one opening, its pair. In self-play each such game is a cluster of its own.
  [[nodiscard]] std::size_t cluster_of(std::size_t opening, std::int64_t nth) const {
    return openings_ > 1 || !varied_ ? opening : nth / (self_play_ ? 1 : 2);
  }

  // The counts of losses, draws and wins.
  [[nodiscard]] std::array<std::int64_t, 3> agent_outcomes() const;
  [[nodiscard]] std::array<std::int64_t, 3> first_player_outcomes() const;
  [[nodiscard]] PairCounts pair_counts() const;

  [[nodiscard]] std::vector<PairCluster> clusters() const;
  [[nodiscard]] Estimate agent_score() const;
  [[nodiscard]] Estimate first_player_score() const;

 private:
  void drop_repeated_fingerprints() const;

  bool self_play_;
  std::int64_t pairs_ = 0;
  std::int64_t openings_ = 0;
  std::vector<PairCluster> by_opening_;
  std::array<std::array<std::int64_t, 3>, 3> by_outcomes_{};  // Pairs, by their games' results.
  std::array<std::uint64_t, 2> first_pair_{};                 // The fingerprints of the first pair.
  bool varied_ = false;
  mutable std::vector<std::uint64_t> fingerprints_;
  mutable std::size_t sorted_fingerprints_ = 0;  // The length of the sorted, unique prefix.
};

// The score of independent games or pairs. `counts[i]` of them were worth i half points each, so
// there are three counts for games and five for pairs.
Estimate independent_score(std::span<const std::int64_t> counts);

}  // namespace pitlab::internal
