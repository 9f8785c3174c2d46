// Internal. Budgets, as the searching agents declare and obey them.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/text/text.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pitlab::internal {

inline Option time_budget_option() {
  return Option::budget("time_ms", Option::Kind::kReal, 0.001, 1e9,
                        "budget: the wall time for each move");
}

inline Option cpu_budget_option() {
  return Option::budget(
      "cpu_ms", Option::Kind::kReal, 0.001, 1e9,
      "budget: the processor time for each move, which is fair on a loaded machine");
}

// Tells a search when its budget is spent or it is interrupted. To be cheap, it reads the clock
// only once in `nodes_between_checks` nodes.
class SearchLimit {
 public:
  SearchLimit() : SearchLimit(Budget(), /*nodes_between_checks=*/1) {}
  SearchLimit(const Budget& budget, std::uint64_t nodes_between_checks)
      : max_nodes_(budget.nodes > 0 ? budget.nodes : std::numeric_limits<std::uint64_t>::max()),
        max_seconds_(budget.time_ms / 1000),
        cpu_deadline_(budget.cpu_ms > 0 ? thread_seconds() + budget.cpu_ms / 1000 : 0),
        next_cpu_check_seconds_(budget.cpu_ms / 1000),
        nodes_between_checks_(nodes_between_checks),
        next_check_nodes_(std::min(max_nodes_, nodes_between_checks_)) {}

  bool reached(std::uint64_t nodes) {
    if (nodes < next_check_nodes_) [[likely]]
      return false;
    if (nodes >= max_nodes_ || out_of_time(nodes) || stop_requested()) return true;
    next_check_nodes_ = std::min(max_nodes_, nodes + nodes_between_checks_);
    return false;
  }

  // The nodes that the whole budget allows. Under a limit of time, it is an estimate.
  [[nodiscard]] std::uint64_t expected_nodes() const {
    const double by_cpu = cpu_deadline_ > 0 ? next_cpu_check_seconds_ : HUGE_VAL;
    const double seconds = max_seconds_ > 0 ? std::min(max_seconds_, by_cpu) : by_cpu;
    const double nodes = nodes_per_second_ * seconds;
    return nodes < static_cast<double>(max_nodes_) ? static_cast<std::uint64_t>(nodes) : max_nodes_;
  }

 private:
  bool out_of_time(std::uint64_t nodes) {
    if (max_seconds_ == 0 && cpu_deadline_ == 0) return false;
    const double now = clock_.seconds();
    nodes_per_second_ = static_cast<double>(nodes) / now;
    if (max_seconds_ > 0 && now >= max_seconds_) return true;
    if (cpu_deadline_ == 0 || now < next_cpu_check_seconds_) return false;
    // Processor time cannot pass faster than wall time, so it need seldom be read.
    next_cpu_check_seconds_ = now + (cpu_deadline_ - thread_seconds());
    return next_cpu_check_seconds_ <= now;
  }

  std::uint64_t max_nodes_;
  double max_seconds_ = 0;   // Of wall time; 0 for no limit.
  double cpu_deadline_ = 0;  // A reading of thread_seconds(); 0 for no limit.
  double next_cpu_check_seconds_ = 0;
  double nodes_per_second_ = HUGE_VAL;
  std::uint64_t nodes_between_checks_ = 0;
  std::uint64_t next_check_nodes_ = 0;
  Stopwatch clock_;
};

}  // namespace pitlab::internal
