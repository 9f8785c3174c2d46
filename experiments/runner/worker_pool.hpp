// Internal. The workers that play a run's games: threads, and on a cluster MPI ranks too.
#pragma once

#include <pitlab/experiments/runner/plan.hpp>

#include <chrono>
#include <deque>

namespace pitlab::internal {

// A note may hold a network of megabytes, so tasks share it.
using Note = std::shared_ptr<const std::string>;

// The games with ids from `begin` up to `end`, and the note that their pairings depend on.
struct Task {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  Note note = std::make_shared<const std::string>();

  [[nodiscard]] std::int64_t games() const { return end - begin; }
  static void fields(const Task& self, ByteWriter& write) {
    write(self.begin, self.end, *self.note);
  }
  static void fields(Task& self, ByteReader& read) {
    std::string_view note;
    read(self.begin, self.end, note);
    self.note = std::make_shared<const std::string>(note);
  }
};

struct TaskQueue {
  std::deque<Task> tasks;

  [[nodiscard]] std::int64_t games() const;
  // Splits up to `games` games off the first task, and returns them as a task of their own.
  Task take(std::int64_t games);
};

// One thread, the coordinator, calls `submit` and `collect` in turn.
class WorkerPool {
 public:
  virtual ~WorkerPool() = default;

  // How many more games would keep every worker busy.
  [[nodiscard]] virtual std::int64_t games_wanted() = 0;
  virtual void submit(TaskQueue queue) = 0;
  // Returns the finished games, in any order. It stops waiting when the workers run short of games.
  // A worker's exception is thrown once the games that finished before it have been returned.
  virtual std::vector<Batch> collect(std::chrono::microseconds longest_wait) = 0;
};

using Coordinator = std::function<void(WorkerPool&)>;

// Calls `coordinate` on the current thread, while up to `workers` other threads play the games
// that it submits. With no other thread, `collect` plays them. Games that are under way when
// `coordinate` ends are abandoned.
void with_local_workers(const Experiment& experiment, int workers, const Coordinator& coordinate);

}  // namespace pitlab::internal
