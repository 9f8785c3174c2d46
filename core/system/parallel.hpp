// Internal. Parallel loops, on OpenMP's threads. A host program may fork at any time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace pitlab::internal {

class Progress;

// How many threads a loop that the current thread starts may use: the innermost ThreadLimit, or
// else usable_cores().
int thread_count();

// Sets thread_count() for the current thread, until it is destroyed. A limit of 0 changes nothing.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int outer_;
};

// Calls work(thread, granted) once on each thread of an OpenMP parallel region. The caller is
// thread 0. OpenMP may grant fewer threads than are `wanted`, even just one.
//
// When one call throws, or the caller is asked to stop, stop_requested() becomes true on every
// thread. After all have returned, this throws the first exception, or Interrupted.
void parallel_region(int wanted, const std::function<void(int thread, int granted)>& work);

// Calls work(index, thread) for each index below `count`, and throws as parallel_region does.
// `thread` is below thread_count(), so it can pick a per-thread buffer.
void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work);

// A parallel_for that advances a progress bar, which stood at `done_before` when the loop began.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before);

// Keeps `object` alive until the current thread leaves its parallel region or, outside one, ends.
// A thread_local would outlive the work, because OpenMP keeps its threads for the next region.
void keep_while_thread_works(std::shared_ptr<const void> object);

}  // namespace pitlab::internal
