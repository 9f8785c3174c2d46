// Internal. Whatever plays the games: threads, or threads and MPI ranks.
#pragma once

#include <pitlab/experiments/runner/job.hpp>

#include <chrono>

namespace pitlab::internal {

// One thread calls submit and collect in turn. Destroying it abandons the games under way.
class Workforce {
 public:
  virtual ~Workforce() = default;

  // How many more jobs would keep it busy.
  [[nodiscard]] virtual std::size_t wanted() = 0;
  virtual void submit(std::vector<Job> jobs) = 0;
  // Finished games, in any order. Returns early when it runs short of work. A worker's error is
  // thrown once the games finished before it have been handed over.
  virtual std::vector<GameRecord> collect(std::chrono::microseconds longest_wait) = 0;
};

std::unique_ptr<Workforce> make_thread_workforce(const Registry& registry, int threads);

}  // namespace pitlab::internal
