#include <pitlab/core/system/suspension.hpp>

#include <condition_variable>
#include <utility>

namespace pitlab::internal {

SuspensionWatch::SuspensionWatch()
    : watcher_([this](const std::stop_token& stop) {
        constexpr std::chrono::milliseconds kInterval{20};
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any woken_by_stop;
        const auto stopped = [&] { return stop.stop_requested(); };
        while (!woken_by_stop.wait_for(lock, stop, kInterval, stopped)) seconds_suspended();
      }) {}

double SuspensionWatch::seconds_suspended() {
  constexpr double kShortestSuspension = 0.07;  // A busy machine causes shorter gaps.
  const std::lock_guard lock(mutex_);
  const double gap = std::exchange(since_last_look_, {}).seconds();
  if (gap >= kShortestSuspension) total_seconds_ += gap;
  return total_seconds_;
}

}  // namespace pitlab::internal
