// Internal. Budgets, as the searching agents declare and obey them.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/stopwatch.hpp>
#include <pitlab/core/text.hpp>

#include <algorithm>
#include <limits>

namespace pitlab::internal {

inline Option time_budget_option() {
  return Option::budget("time_ms", Option::Kind::kReal, 0.001, 1e9, "budget: wall time a move");
}

// Nothing if the options set no limit.
inline std::optional<Budget> budget_in(const Options& options) {
  const auto limit = [&](std::string_view name) {
    return options.has(name) ? parse_number(options.text(name)).value_or(0) : 0;
  };
  const Budget budget{static_cast<int>(limit("depth")),
                      static_cast<std::uint64_t>(std::max(limit("nodes"), limit("iterations"))),
                      limit("time_ms")};
  if (budget.depth == 0 && budget.nodes == 0 && budget.time_ms == 0) return {};
  return budget;
}

// Looks at the clock, and for an interruption, only every so many nodes.
class SearchLimit {
 public:
  SearchLimit() = default;
  SearchLimit(const Budget& budget, std::uint64_t nodes_between_checks)
      : max_nodes_(budget.nodes > 0 ? budget.nodes : std::numeric_limits<std::uint64_t>::max()),
        seconds_(budget.time_ms / 1000),
        interval_(nodes_between_checks),
        next_check_(std::min(max_nodes_, interval_)) {}

  bool reached(std::uint64_t nodes) {
    if (nodes < next_check_) [[likely]]
      return false;
    if (nodes >= max_nodes_ || (seconds_ > 0 && clock_.seconds() >= seconds_) || stop_requested()) {
      return true;
    }
    next_check_ = std::min(max_nodes_, nodes + interval_);
    return false;
  }

 private:
  std::uint64_t max_nodes_ = 0;
  double seconds_ = 0;
  std::uint64_t interval_ = 0;
  std::uint64_t next_check_ = 0;
  Stopwatch clock_;
};

}  // namespace pitlab::internal
