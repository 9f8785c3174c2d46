// Internal. UCT (Kocsis and Szepesvári 2006, "Bandit based Monte-Carlo planning") selects by UCB1:
//
//   Q + c sqrt(ln N / n)
//
// Here and in the other rules, Q is a child's mean reward, n its visits, N its parent's visits and
// c `exploration`.
#pragma once

#include <pitlab/agents/search_rules.hpp>

#include <cmath>
#include <numbers>

namespace pitlab::internal {

inline Option exploration_option(double default_value) {
  return Option::real("exploration", default_value, 0, 1000,
                      "c, the weight of exploration in the selection rule")
      .tuned_over_log(0.005, 4);
}

// UCB1 is computed as Q + c sqrt(ln N) * (1 / sqrt(n)), so that the search can look both factors
// up. It does so whenever it is handed this rule, with the same result as `score`.
class Uct {
 public:
  static Description describe() {
    return {"uct", "Q + c sqrt(ln N / n)", {exploration_option(std::numbers::sqrt2)}};
  }

  explicit Uct(const Options& options) : c_(static_cast<float>(options.real("exploration"))) {}

  [[nodiscard]] double score(const NodeStatistics& parent, const NodeStatistics& child) const {
    const auto n = static_cast<float>(child.visits);
    return static_cast<float>(child.mean) +
           c_sqrt_log(static_cast<std::uint32_t>(parent.visits)) * (std::sqrt(n) * (1 / n));
  }

  [[nodiscard]] float c_sqrt_log(std::uint32_t parent_visits) const {
    return c_ * (parent_visits < kTableSize ? table_[parent_visits] : sqrt_log(parent_visits));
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

  float c_;
  const float* table_ = sqrt_log_table();
};

}  // namespace pitlab::internal
