// Internal. Means and distributions over parts of games, such as rounds and moves, in fixed memory.
//
// Parts of one game depend on each other, and so do games from one opening. A cluster is a set of
// games that is independent of all others. Each cluster is assigned whole to one of kBlocks blocks,
// and variances are taken between blocks, as in the method of batch means. A `clusters` parameter
// is the number of clusters in all the blocks together.
#pragma once

#include <pitlab/experiments/statistics/interval.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <vector>

namespace pitlab::internal {

inline constexpr int kBlocks = 128;

// The game that an observation comes from.
struct GameIdAndBlock {
  std::int64_t id;
  int block;  // The block of the game's cluster, below kBlocks.
};

// A sum for each block, and a count of the games that contributed. Finish one game before the next.
class BlockSum {
 public:
  [[gnu::always_inline]] void add(GameIdAndBlock source, double amount = 1) {
    if (source.block >= std::ssize(sums_)) [[unlikely]]
      make_room(source.block);
    sums_[source.block] += amount;
    games_ += static_cast<int>(source.id != last_id_);
    last_id_ = source.id;
  }

  // Adds an amount that is already summed over `games` games.
  void add_games(int block, double amount, std::int64_t games) {
    add({last_id_, block}, amount);
    games_ += games;
  }

  // The two sums must have no game in common.
  void merge(const BlockSum& other) {
    for (int block = 0; block < std::ssize(other.sums_); ++block)
      add_games(block, other.sums_[block], 0);
    games_ += other.games_;
  }

  [[nodiscard]] double in_block(int block) const {
    return block < std::ssize(sums_) ? sums_[block] : 0;
  }
  [[nodiscard]] double total() const { return std::accumulate(sums_.begin(), sums_.end(), 0.0); }
  // The total as an integer, for a sum of counts.
  [[nodiscard]] std::int64_t total_count() const { return std::llround(total()); }
  [[nodiscard]] std::int64_t games() const { return games_; }

 private:
  [[gnu::noinline]] void make_room(int block) { sums_.resize(block + 1); }

  std::vector<double> sums_;
  std::int64_t games_ = 0;
  std::int64_t last_id_ = -1;
};

// Estimates part.total() / whole.total().
Estimate ratio_estimate(const BlockSum& part, const BlockSum& whole, double clusters);

// The mean of an amount over cases, such as games, rounds or moves.
struct Average {
  BlockSum sum;
  BlockSum cases;

  void add(GameIdAndBlock source, double amount, double count = 1) {
    sum.add(source, amount);
    cases.add(source, count);
  }

  void merge(const Average& other) {
    sum.merge(other.sum);
    cases.merge(other.cases);
  }

  [[nodiscard]] std::int64_t case_count() const { return cases.total_count(); }
  [[nodiscard]] Estimate estimate(double clusters) const {
    return ratio_estimate(sum, cases, clusters);
  }
  // The mean of amounts from 0 to 1.
  [[nodiscard]] Interval share(double clusters) const {
    return wilson_interval(estimate(clusters));
  }
  [[nodiscard]] Interval mean(double clusters) const { return mean_interval(estimate(clusters)); }
  // Like mean(), but the lower bound is at least zero.
  [[nodiscard]] Interval nonnegative_mean(double clusters) const {
    Interval interval = mean(clusters);
    interval.low = std::max(interval.low, 0.0);
    return interval;
  }
};

template <class Key>
struct Distribution {
  std::map<Key, BlockSum> counts;
  BlockSum cases;

  template <class Like = Key>
  void add(GameIdAndBlock source, const Like& key, double count = 1) {
    count_of(key).add(source, count);
    cases.add(source, count);
  }

  BlockSum& count_of(const auto& key) {
    if constexpr (std::is_arithmetic_v<Key>) {
      auto*& entry = recent.entries[static_cast<std::int64_t>(key) & (recent.entries.size() - 1)];
      if (entry == nullptr || entry->first != key) entry = &*counts.try_emplace(key).first;
      return entry->second;
    } else {
      auto*& entry = recent.entries[0];
      if (entry == nullptr || entry->first != key) entry = &*counts.try_emplace(Key(key)).first;
      return entry->second;
    }
  }

  // The entries of `counts` that were used last, since a search of the map mispredicts at each
  // level. A copy starts empty, or it would point into the original.
  struct Recent {
    Recent() = default;
    Recent(const Recent& /*other*/) {}
    Recent& operator=(const Recent&) = delete;

    std::array<std::pair<const Key, BlockSum>*, std::is_arithmetic_v<Key> ? 128 : 1> entries{};
  } recent;
};

// Returns a histogram bucket: the value itself up to `exact_up_to`, and above that the value
// rounded down to tens or to two significant digits. Long games then need few rows.
int bucket_of(int value, int exact_up_to = 100);

}  // namespace pitlab::internal
