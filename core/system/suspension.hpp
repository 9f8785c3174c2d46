// Internal. Measures for how long the process has been suspended, as by Ctrl-Z or by a scheduler.
#pragma once

#include <pitlab/core/system/stopwatch.hpp>

#include <mutex>
#include <thread>

namespace pitlab::internal {

// A thread wakes at short intervals, and a wake that comes much too late shows a suspension. A
// handler for SIGCONT would miss a frozen container, and belongs to the host program in any case.
class SuspensionWatch {
 public:
  SuspensionWatch();

  // The total so far, which includes a suspension that has only just ended. Thread-safe.
  double seconds_suspended();

 private:
  std::mutex mutex_;
  Stopwatch since_last_look_;
  double total_seconds_ = 0;
  std::jthread watcher_;
};

}  // namespace pitlab::internal
