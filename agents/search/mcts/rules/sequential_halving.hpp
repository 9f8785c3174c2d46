// Internal. Sequential Halving (Karnin, Koren and Somekh 2013, "Almost optimal exploration in
// multi-armed bandits"), at the root alone. For k moves, a budget of T iterations is spent in
// ceil(log2 k) rounds. In a round, each of the s moves that are left gets
//
//   floor(T / (s ceil(log2 k)))
//
// iterations, but at least one, and the better half goes on. The last two share what remains.
#pragma once

#include <pitlab/agents/search_rules.hpp>

#include <bit>
#include <numeric>

namespace pitlab::internal {

// The rounds, for any way to rank the moves. `rank(index)` is higher for a better one.
class HalvingRounds {
 public:
  // Of moves that rank the same, the earlier is preferred.
  void start(std::vector<int> moves) {
    left_ = std::move(moves);
    rounds_ = std::bit_width(left_.size() - 1);
    spent_in_round_ = 0;
  }

  // `ranking()` returns `rank`, and is called only as a round ends.
  int next(std::uint64_t budget, auto ranking) {
    if (left_.size() > 2 && spent_in_round_ % left_.size() == 0) {
      const std::uint64_t each = std::max<std::uint64_t>(budget / (left_.size() * rounds_), 1);
      if (spent_in_round_ >= each * left_.size()) {
        std::ranges::stable_sort(left_, std::greater(), ranking());
        left_.resize((left_.size() + 1) / 2);
        spent_in_round_ = 0;
      }
    }
    return left_[spent_in_round_++ % left_.size()];
  }

  [[nodiscard]] int best(const auto& rank) const {
    return *std::ranges::max_element(left_, {}, rank);
  }

 private:
  std::vector<int> left_;  // The indices of the moves that are still in.
  std::uint64_t rounds_ = 0;
  std::uint64_t spent_in_round_ = 0;
};

class SequentialHalving final : public RootRule {
 public:
  static Description describe() {
    return {"sequential_halving", "equal shares, and the worse half is dropped each round", {}};
  }

  explicit SequentialHalving(const Options& /*options*/) {}

  void new_search(int move_count, std::uint64_t seed) override {
    // The order breaks ties, and decides which moves a very small budget reaches.
    Rng rng(seed);
    std::vector<int> moves(move_count);
    std::iota(moves.begin(), moves.end(), 0);
    shuffle(moves, rng);
    rounds_.start(std::move(moves));
  }

  int select(std::span<const NodeStatistics> children, std::uint64_t budget) override {
    return rounds_.next(budget, [&] { return ByMean{children}; });
  }

  int final_move(std::span<const NodeStatistics> children) override {
    return rounds_.best(ByMean{children});
  }

 private:
  struct ByMean {
    std::span<const NodeStatistics> children;

    double operator()(int index) const {
      return children[index].visits > 0 ? children[index].mean : -1;
    }
  };

  HalvingRounds rounds_;
};

}  // namespace pitlab::internal
