#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <atomic>
#include <csignal>
#include <utility>

namespace pitlab::internal {
namespace {

std::atomic<bool> signalled{false};
thread_local const StopCondition* innermost_condition = nullptr;
thread_local int ignore_depth = 0;

}  // namespace

void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled.store(true); };
  // Without SA_RESTART, so that a read from the terminal returns.
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool stop_requested() {
  return (signalled.load(std::memory_order_relaxed) ||
          (innermost_condition != nullptr && innermost_condition->met())) &&
         ignore_depth == 0;
}

void throw_if_stopped() {
  if (stop_requested()) throw Interrupted();
}

StopCondition::StopCondition(std::function<bool()> condition)
    : condition_(std::move(condition)), outer_(std::exchange(innermost_condition, this)) {}

StopCondition::~StopCondition() { innermost_condition = outer_; }

StopsIgnored::StopsIgnored() { ++ignore_depth; }
StopsIgnored::~StopsIgnored() { --ignore_depth; }

}  // namespace pitlab::internal
