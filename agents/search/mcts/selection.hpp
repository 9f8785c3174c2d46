// Internal. The upper confidence bound that UCT selects by.
#pragma once

#include <pitlab/agents/search/mcts/tree.hpp>

#include <algorithm>
#include <bit>

namespace pitlab::internal {

// The exploration term, as far as it is the same for all of a node's children.
class Urges {
 public:
  explicit Urges(float exploration) : exploration_(exploration) {}

  // c sqrt(ln N), for a parent with N visits.
  [[nodiscard]] float of(std::uint32_t visits) const {
    return exploration_ * (visits < kTabled ? roots_[visits] : root_of_log(visits));
  }

 private:
  static constexpr std::uint32_t kTabled = 16384;

  static float root_of_log(std::uint32_t n) {
    return static_cast<float>(std::sqrt(std::log(std::max(n, 1U))));
  }

  static const float* table() {
    static const auto kRoots = [] {
      std::array<float, kTabled> roots{};
      for (std::uint32_t n = 0; n < kTabled; ++n) roots[n] = root_of_log(n);
      return roots;
    }();
    return kRoots.data();
  }

  float exploration_;
  const float* roots_ = table();
};

// The place of the child with the greatest Q + urge / sqrt(n).
[[gnu::always_inline]] inline std::uint16_t most_urgent(const MctsNode* children, int count,
                                                        float urge) {
  // Six at a time, repeating the last, so that a mancala's count of moves causes no branch.
  constexpr int kAtOnce = 6;
  // Scores are not negative, so their bits order as they do, and one maximum finds the child.
  std::uint64_t best = 0;
  int first = 0;
  do {
#pragma GCC unroll 6
    for (int i = first; i < first + kAtOnce; ++i) {
      const auto place = static_cast<std::uint32_t>(std::min(i, count - 1));
      const float score = children[place].mean + urge * children[place].spread;
      best = std::max(best, std::uint64_t{std::bit_cast<std::uint32_t>(score)} << 32 | place);
    }
    first += kAtOnce;
  } while (first < count);
  return static_cast<std::uint16_t>(best);
}

}  // namespace pitlab::internal
