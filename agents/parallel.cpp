#include <pitlab/agents/parallel.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/progress.hpp>

#include <omp.h>

#include <atomic>
#include <exception>

namespace pitlab::internal {

int default_threads() { return omp_get_max_threads(); }

void set_default_threads(int threads) { omp_set_num_threads(threads); }

void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work) {
  std::exception_ptr error;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic, 1 + count / 256)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      if (!failed) work(index, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before) {
  parallel_for(count, [&](std::size_t index, int thread) {
    work(static_cast<std::int64_t>(index));
    // Only the calling thread knows its reasons to stop.
    if (thread != 0) return;
    progress.update(done_before + static_cast<std::int64_t>(index));
    throw_if_stopped();
  });
}

}  // namespace pitlab::internal
