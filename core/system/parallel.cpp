#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/core/text/flags.hpp>

#include <fmt/format.h>
#include <omp.h>
#include <pthread.h>

#include <atomic>
#include <mutex>
#include <semaphore>
#include <thread>
#include <utility>
#include <vector>

namespace pitlab::internal {
namespace {

thread_local int thread_limit = 0;
thread_local std::vector<std::shared_ptr<const void>> kept_by_thread;

// A forked child lacks OpenMP's idle threads, and its first region would wait for them for ever.
// The soft pause makes OpenMP start new ones. The hard pause would crash LLVM's libomp.
[[maybe_unused]] const int kPauseBeforeFork =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

// OpenMP ends the whole process, which may be a user's Python, if it cannot start a thread. So
// the threads that a region would add are first tried here, where failure is an exception.
void check_that_threads_can_start(int wanted) {
  thread_local int most_started = 1;
  std::mutex gate;
  std::vector<std::jthread> trials;
  const std::lock_guard closed(gate);
  try {
    while (most_started + std::ssize(trials) < wanted)
      trials.emplace_back([&] { const std::lock_guard passed(gate); });
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format(
        "only {} threads could be started ({}); ask for fewer with {}, or raise the limit "
        "on memory or processes",
        most_started + trials.size(), error.what(), argument_name("threads")));
  }
  most_started = std::max(most_started, wanted);
}

}  // namespace

int thread_count() { return thread_limit > 0 ? thread_limit : usable_cores().count; }

ThreadLimit::ThreadLimit(int threads)
    : outer_(std::exchange(thread_limit, threads > 0 ? threads : thread_limit)) {}

ThreadLimit::~ThreadLimit() { thread_limit = outer_; }

void keep_while_thread_works(std::shared_ptr<const void> object) {
  kept_by_thread.push_back(std::move(object));
}

void parallel_region(int wanted, const std::function<void(int, int)>& work) {
  if (wanted <= 1) return work(0, 1);
  check_that_threads_can_start(wanted);
  // The compiler decides the runtime. Its header is no guide, since GCC may find LLVM's omp.h.
#ifdef __clang__
  kmp_set_blocktime(0);  // By default, LLVM's libomp lets a waiting thread spin for 200 ms.
#endif
  std::atomic<bool> failed = false;
  std::exception_ptr first_error;
  const auto fail = [&](const std::exception_ptr& error) {
    if (!failed.exchange(true)) first_error = error;
  };
  std::counting_semaphore<> finished(0);

#pragma omp parallel num_threads(wanted)
  {
    const int thread = omp_get_thread_num();
    const int granted = omp_get_num_threads();
    omp_set_max_active_levels(2);  // A worker of a run may start the threads of a search.
    // An exception must not leave an OpenMP region.
    try {
      const ThreadLimit no_nested_threads(1);
      const StopCondition another_failed([&] { return failed.load(std::memory_order_relaxed); });
      work(thread, granted);
    } catch (...) {
      fail(std::current_exception());
    }
    if (thread > 0) {
      kept_by_thread.clear();
      finished.release();
    } else {
      // Only the caller has its StopConditions, so it polls them until the others finish.
      for (int working = granted - 1; working > 0;) {
        if (finished.try_acquire_for(std::chrono::milliseconds(20))) --working;
        if (stop_requested()) fail(std::make_exception_ptr(Interrupted()));
      }
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work) {
  const std::size_t chunk = 1 + count / 256;
  std::atomic<std::size_t> next = 0;
  const auto take_chunks = [&](int worker) {
    for (std::size_t first = next.fetch_add(chunk); first < count; first = next.fetch_add(chunk)) {
      throw_if_stopped();
      for (std::size_t i = first; i < std::min(first + chunk, count); ++i) work(i, worker);
    }
  };
  const int workers = static_cast<int>(std::min<std::size_t>(thread_count(), count));
  if (workers <= 1) return take_chunks(0);
  // The last thread does no work. With more threads than cores, GCC's libgomp lets waiting threads
  // sleep. Otherwise they spin, which triples the cost of a loop on a busy machine.
  parallel_region(workers + 1, [&](int thread, int /*granted*/) {
    if (thread < workers) take_chunks(thread);
  });
}

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before) {
  parallel_for(count, [&](std::size_t index, int thread) {
    work(static_cast<std::int64_t>(index));
    if (thread == 0) progress.update(done_before + static_cast<std::int64_t>(index));
  });
}

}  // namespace pitlab::internal
