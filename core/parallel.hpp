// Internal. Threads. None outlives the call or the object that started it, so a host program may
// fork, or exit, at any other time.
#pragma once

#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace pitlab::internal {

class Progress;

// The threads that work started by this one may use: as a ThreadLimit says, or usable_cores().
int thread_count();

// Holds for the current thread, for as long as it lives. Zero changes nothing.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int outer_;
};

// Threads that each call work(thread), and start no others. If one cannot start, none works.
class Team {
 public:
  Team(int size, const std::function<void(int)>& work);

 private:
  std::vector<std::jthread> threads_;
};

// Calls work(index, thread); the caller is thread 0. Throws the first exception that any call
// threw, or Interrupted.
void parallel_for(std::size_t count, const std::function<void(std::size_t, int)>& work);

// The same, moving a progress bar on from `done_before`.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& work,
                  Progress& progress, std::int64_t done_before);

}  // namespace pitlab::internal
