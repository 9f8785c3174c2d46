// Internal. Long work polls here to learn that it should stop.
#pragma once

#include <functional>

namespace pitlab::internal {

// Makes SIGINT and SIGTERM request a stop of the whole process. A second signal ends it at once.
void stop_on_signals();

[[nodiscard]] bool stop_requested();
void throw_if_stopped();

// Adds a reason to stop for the current thread, for as long as it lives.
class StopCondition {
 public:
  explicit StopCondition(std::function<bool()> condition);
  ~StopCondition();
  StopCondition(const StopCondition&) = delete;
  StopCondition& operator=(const StopCondition&) = delete;

  [[nodiscard]] bool met() const { return condition_() || (outer_ != nullptr && outer_->met()); }

 private:
  std::function<bool()> condition_;
  const StopCondition* outer_;
};

// While it lives, the current thread hears of no reason to stop, so that it can tidy up.
class StopsIgnored {
 public:
  StopsIgnored();
  ~StopsIgnored();
  StopsIgnored(const StopsIgnored&) = delete;
  StopsIgnored& operator=(const StopsIgnored&) = delete;
};

}  // namespace pitlab::internal
