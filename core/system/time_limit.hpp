// Internal. Stops work that polls for a stop, once it has had its time.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/stopwatch.hpp>

namespace pitlab::internal {

// Returns false if `work` had to be stopped. Any other reason to stop still throws Interrupted.
inline bool finishes_within(double seconds, const std::function<void()>& work) {
  const Stopwatch watch;
  try {
    const StopCondition out_of_time([&] { return watch.seconds() > seconds; });
    work();
  } catch (const Interrupted&) {
    throw_if_stopped();
    return false;
  }
  return true;
}

}  // namespace pitlab::internal
