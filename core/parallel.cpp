#include <pitlab/core/cores.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/parallel.hpp>
#include <pitlab/core/progress.hpp>

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <semaphore>
#include <utility>

namespace pitlab::internal {
namespace {

thread_local int thread_limit = 0;

}  // namespace

int thread_count() { return thread_limit > 0 ? thread_limit : usable_cores().count; }

ThreadLimit::ThreadLimit(int threads)
    : outer_(std::exchange(thread_limit, threads > 0 ? threads : thread_limit)) {}

ThreadLimit::~ThreadLimit() { thread_limit = outer_; }

Team::Team(int size, const std::function<void(int)>& work) {
  std::promise<bool> complete;
  const std::shared_future<bool> may_work = complete.get_future();
  try {
    for (int thread = 0; thread < size; ++thread) {
      threads_.emplace_back([work, may_work, thread] {
        const ThreadLimit alone(1);
        if (may_work.get()) work(thread);
      });
    }
  } catch (const std::exception& error) {
    complete.set_value(false);
    const std::size_t started = std::exchange(threads_, {}).size();
    throw std::runtime_error(fmt::format(
        "only {} threads could be started ({}); ask for fewer with --threads, or raise the limit "
        "on memory or processes",
        started, error.what()));
  }
  complete.set_value(true);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work) {
  const int threads = static_cast<int>(std::min<std::size_t>(thread_count(), count));
  const std::size_t share = 1 + count / 256;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr error;
  const auto take_part = [&](int thread) {
    try {
      const StopCondition another_failed([&] { return failed.load(std::memory_order_relaxed); });
      for (std::size_t first = 0; (first = next.fetch_add(share)) < count;) {
        throw_if_stopped();
        for (std::size_t i = first; i < std::min(first + share, count); ++i) work(i, thread);
      }
    } catch (const std::exception&) {
      if (!failed.exchange(true)) error = std::current_exception();
    }
  };
  {
    std::counting_semaphore<> finished(0);
    const Team helpers(threads - 1, [&](int helper) {
      take_part(helper + 1);
      finished.release();
    });
    take_part(0);
    // Only the caller knows its reasons to stop, so it goes on looking while the others finish.
    for (int working = threads - 1; working > 0;) {
      working -= static_cast<int>(finished.try_acquire_for(std::chrono::milliseconds(20)));
      if (stop_requested() && !failed.exchange(true))
        error = std::make_exception_ptr(Interrupted());
    }
  }
  if (error) std::rethrow_exception(error);
}

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before) {
  parallel_for(count, [&](std::size_t index, int thread) {
    work(static_cast<std::int64_t>(index));
    if (thread == 0) progress.update(done_before + static_cast<std::int64_t>(index));
  });
}

}  // namespace pitlab::internal
