// Internal. UCB1 = Q + c sqrt(ln N / n), computed as Q + c sqrt(ln N) * (1 / sqrt(n)) so that both
// factors can be looked up. selection.hpp defines the symbols.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>

#include <algorithm>
#include <bit>

namespace pitlab::internal {

// Computes c sqrt(ln N), the factor of the exploration term that a node's children share.
class ExplorationTerm {
 public:
  explicit ExplorationTerm(float exploration) : exploration_(exploration) {}

  float operator()(std::uint32_t parent_visits) const {
    return exploration_ *
           (parent_visits < kTableSize ? table_[parent_visits] : sqrt_log(parent_visits));
  }

 private:
  static constexpr std::uint32_t kTableSize = 16384;

  static float sqrt_log(std::uint32_t n) {
    return static_cast<float>(std::sqrt(std::log(std::max(n, 1U))));
  }

  static const float* sqrt_log_table() {
    static const auto kTable = [] {
      std::array<float, kTableSize> table{};
      for (std::uint32_t n = 0; n < kTableSize; ++n) table[n] = sqrt_log(n);
      return table;
    }();
    return kTable.data();
  }

  float exploration_;
  const float* table_ = sqrt_log_table();
};

// The index of the child with the greatest UCB1. Ties go to the last child.
[[gnu::always_inline]] inline std::uint16_t best_ucb_child(const MctsNode* children, int count,
                                                           float c_sqrt_log_n) {
  // Children are scored six at a time, repeating the last. A mancala seldom has more than six
  // moves, so their number then causes no mispredicted branch.
  constexpr int kGroup = 6;
  // A score is not negative, so its bits sort as it does. With the child's index in the low bits,
  // one integer maximum finds both.
  std::uint64_t best = 0;
  int first = 0;
  do {
#pragma GCC unroll 6
    for (int i = first; i < first + kGroup; ++i) {
      const auto index = static_cast<std::uint32_t>(std::min(i, count - 1));
      const float score =
          children[index].mean_reward + c_sqrt_log_n * children[index].inverse_sqrt_visits;
      best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | index);
    }
    first += kGroup;
  } while (first < count);
  return static_cast<std::uint16_t>(best);
}

}  // namespace pitlab::internal
