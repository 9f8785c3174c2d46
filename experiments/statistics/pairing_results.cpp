#include <pitlab/experiments/statistics/pairing_results.hpp>

#include <algorithm>

namespace pitlab::internal {

// The half points that the first player can score in the two games of a pair.
constexpr std::array<std::array<std::uint64_t, 2>, 9> kPairOutcomes{
    {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}}};

void PairingResults::add(std::size_t opening, std::array<int, 2> half_points,
                         std::array<std::uint64_t, 2> fingerprints) {
  if (opening >= by_opening_.size()) by_opening_.resize(opening + 1);
  PairCluster& cluster = by_opening_[opening];
  cluster.opening = static_cast<std::int64_t>(opening);
  if (cluster.pairs == 0) ++openings_;
  ++cluster.pairs;
  for (int game = 0; game < 2; ++game) cluster.half_points[game] += half_points[game];
  ++by_outcomes_.at(half_points[0]).at(half_points[1]);
  if (pairs_ == 0) first_pair_ = fingerprints;
  ++pairs_;
  varied_ =
      varied_ || fingerprints != first_pair_ || (self_play_ && fingerprints[0] != fingerprints[1]);
  fingerprints_.insert(fingerprints_.end(), fingerprints.begin(), fingerprints.end());
  if (fingerprints_.size() >= 2 * sorted_fingerprints_ + 1024) drop_repeated_fingerprints();
}

void PairingResults::drop_repeated_fingerprints() const {
  const auto unsorted = fingerprints_.begin() + static_cast<std::ptrdiff_t>(sorted_fingerprints_);
  std::sort(unsorted, fingerprints_.end());
  std::inplace_merge(fingerprints_.begin(), unsorted, fingerprints_.end());
  fingerprints_.erase(std::unique(fingerprints_.begin(), fingerprints_.end()), fingerprints_.end());
  sorted_fingerprints_ = fingerprints_.size();
}

std::int64_t PairingResults::distinct_games() const {
  drop_repeated_fingerprints();
  return std::ssize(fingerprints_);
}

std::array<std::int64_t, 3> PairingResults::agent_outcomes() const {
  std::array<std::int64_t, 3> counts{};
  for (const auto& [game_1, game_2] : kPairOutcomes) {
    for (const auto outcome : {game_1, 2 - game_2}) counts[outcome] += by_outcomes_[game_1][game_2];
  }
  return counts;
}

std::array<std::int64_t, 3> PairingResults::first_player_outcomes() const {
  std::array<std::int64_t, 3> counts{};
  for (const auto& [game_1, game_2] : kPairOutcomes) {
    for (const auto outcome : {game_1, game_2}) counts[outcome] += by_outcomes_[game_1][game_2];
  }
  return counts;
}

PairCounts PairingResults::pair_counts() const {
  PairCounts counts{};
  for (const auto& [game_1, game_2] : kPairOutcomes)
    counts[game_1 + 2 - game_2] += by_outcomes_[game_1][game_2];
  return counts;
}

std::vector<PairingResults::PairCluster> PairingResults::clusters() const {
  std::vector<PairCluster> found;
  if (openings_ > 1) {
    std::ranges::copy_if(by_opening_, std::back_inserter(found), &PairCluster::pairs);
    return found;
  }
  for (const auto& [game_1, game_2] : kPairOutcomes) {
    const std::int64_t pairs = by_outcomes_[game_1][game_2];
    if (pairs > 0) found.push_back({1, {game_1, game_2}, kOnlyOpening, varied_ ? pairs : 1});
  }
  return found;
}

Estimate PairingResults::agent_score() const {
  std::vector<SampleCluster> points;
  for (const auto& [pairs, half_points, opening, copies] : clusters()) {
    points.push_back({static_cast<double>(half_points[0] + 2UL * pairs - half_points[1]) / 2,
                      2.0 * pairs, static_cast<double>(copies)});
  }
  return Estimate::from_clusters(points);
}

Estimate PairingResults::first_player_score() const {
  if (self_play_ && openings_ == 1 && varied_) return independent_score(first_player_outcomes());
  std::vector<SampleCluster> points;
  for (const auto& [pairs, half_points, opening, copies] : clusters()) {
    points.push_back({static_cast<double>(half_points[0] + half_points[1]) / 2, 2.0 * pairs,
                      static_cast<double>(copies)});
  }
  return Estimate::from_clusters(points);
}

Estimate independent_score(std::span<const std::int64_t> counts) {
  const double games_each = static_cast<double>(counts.size() - 1) / 2;
  std::vector<SampleCluster> points(counts.size());
  for (int i = 0; i < std::ssize(counts); ++i)
    points[i] = {i / 2.0, games_each, static_cast<double>(counts[i])};
  return Estimate::from_clusters(points);
}

}  // namespace pitlab::internal
