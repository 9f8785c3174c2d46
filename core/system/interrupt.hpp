// Internal. Long work polls here to learn that it should stop.
#pragma once

#include <functional>

namespace pitlab::internal {

// Makes SIGINT and SIGTERM request a stop of the whole process. A second signal ends it at once.
void stop_on_signals();

[[nodiscard]] bool stop_requested();
void throw_if_stopped();

// Until this is destroyed, stop_requested() is also true on the current thread whenever
// `condition` is.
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

// Until this is destroyed, stop_requested() is false on the current thread, which can then tidy up.
class StopsIgnored {
 public:
  StopsIgnored();
  ~StopsIgnored();
  StopsIgnored(const StopsIgnored&) = delete;
  StopsIgnored& operator=(const StopsIgnored&) = delete;
};

}  // namespace pitlab::internal
