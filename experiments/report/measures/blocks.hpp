// Internal. Statistics over parts of games, such as rounds and moves, in bounded memory.
//
// Parts of one game depend on each other, and so do games from one opening. Each independent sample
// is therefore assigned whole to one of a few blocks, and variances are taken between the blocks.
#pragma once

#include <pitlab/experiments/statistics/interval.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace pitlab::internal {

inline constexpr int kBlocks = 128;

// The game that a figure comes from.
struct Source {
  std::int64_t game;
  int block;
};

class BlockSum {
 public:
  void add(Source source, double amount = 1) {
    if (source.block >= std::ssize(sums_)) sums_.resize(source.block + 1);
    sums_[source.block] += amount;
    games_ += static_cast<int>(source.game != last_game_);
    last_game_ = source.game;
  }

  // The sum over so many games at once.
  void add_games(int block, double amount, std::int64_t games) {
    add({last_game_, block}, amount);
    games_ += games;
  }

  // The other's games must all be new to this.
  void absorb(const BlockSum& other) {
    for (int block = 0; block < std::ssize(other.sums_); ++block)
      add_games(block, other.sums_[block], 0);
    games_ += other.games_;
  }

  [[nodiscard]] double in(int block) const { return block < std::ssize(sums_) ? sums_[block] : 0; }
  [[nodiscard]] double total() const;
  [[nodiscard]] std::int64_t count() const;  // The total, where it is whole.
  [[nodiscard]] std::int64_t games() const { return games_; }

 private:
  std::vector<double> sums_;
  std::int64_t games_ = 0;
  std::int64_t last_game_ = -1;
};

// `samples` is the number of independent samples in all the blocks together.
Estimate ratio_estimate(const BlockSum& part, const BlockSum& whole, double samples);

struct Average {
  BlockSum sum;
  BlockSum cases;

  void add(Source source, double amount, double count = 1) {
    sum.add(source, amount);
    cases.add(source, count);
  }

  void absorb(const Average& other) {
    sum.absorb(other.sum);
    cases.absorb(other.cases);
  }

  [[nodiscard]] Interval mean(double samples) const {
    return mean_interval(ratio_estimate(sum, cases, samples));
  }
  // For an amount that cannot be negative.
  [[nodiscard]] Interval size(double samples) const {
    Interval interval = mean(samples);
    interval.low = std::max(interval.low, 0.0);
    return interval;
  }

  [[nodiscard]] Interval share(double samples) const {
    return share_interval(ratio_estimate(sum, cases, samples));
  }
};

template <class Key>
struct Distribution {
  std::map<Key, BlockSum> counts;
  BlockSum cases;

  void add(Source source, const Key& key, double count = 1) {
    counts[key].add(source, count);
    cases.add(source, count);
  }

  [[nodiscard]] Interval share(const BlockSum& count, double samples) const {
    return share_interval(ratio_estimate(count, cases, samples));
  }
};

// Keeps two significant digits above `exact_up_to`, so that long games need few rows.
int coarse(int value, int exact_up_to);

}  // namespace pitlab::internal
