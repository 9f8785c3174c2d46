// Internal. The option `threads`, which both searches have.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/options.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <atomic>

namespace pitlab::internal {

inline constexpr const char* kThreadsOption = "threads";
inline constexpr int kMaxSearchThreads = 256;

inline Option threads_option() {
  return Option::integer(kThreadsOption, 1, 1, kMaxSearchThreads,
                         "threads that search one position together")
      .not_tuned();
}

inline int threads_in(const Options& options) {
  return static_cast<int>(options.integer(kThreadsOption));
}

// A parallel_region in which the other threads are asked to stop once the caller's `work` returns.
// A search that is interrupted still has an answer, so this does not throw Interrupted.
template <class Work>
void search_in_parallel(int threads, Work work) try {
  std::atomic<bool> finished = false;
  parallel_region(threads, [&](int thread, int granted) {
    const StopCondition when_finished([&] { return finished.load(std::memory_order_relaxed); });
    work(thread, granted);
    if (thread == 0) finished = true;
  });
} catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the caller polls for that.
}

}  // namespace pitlab::internal
