// Internal. Hands games to the workers, and stores them as they finish. A kind of experiment reads
// the results back from the store in the order of their ids, so threads, ranks and resuming cannot
// change what follows.
#pragma once

#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/runner/worker_pool.hpp>
#include <pitlab/experiments/store/writer.hpp>

namespace pitlab::internal {

class Executor {
 public:
  // Takes each pair of games in order, and returns false to end the run there.
  using Consumer = std::function<bool(const GamePair&)>;

  Executor(const Experiment& experiment, StoreWriter& writer, WorkerPool& pool, int threads);

  // Plays those games from `begin` up to `end` that are not stored yet. If the consumer stops
  // early, later games are discarded, and the executor must not be used again. A `note` takes the
  // place of the stored one for all of these games.
  void play(std::int64_t begin, std::int64_t end, const Consumer& consume = {},
            const Note& note = {});

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  // How many threads the run has here. A plan may use them itself between calls of `play`.
  [[nodiscard]] int threads() const { return threads_; }
  StoreWriter& writer() { return writer_; }
  Progress& progress() { return progress_; }

 private:
  // Returns as many unplayed games as the pool wants, from the id `next` on, and advances `next`.
  TaskQueue next_tasks(std::int64_t& next, std::int64_t end, const Note& given);
  void store_finished(std::chrono::microseconds longest_wait);

  const Experiment& experiment_;
  StoreWriter& writer_;
  WorkerPool& pool_;
  int threads_;
  std::int64_t stored_games_;
  Progress progress_;
};

}  // namespace pitlab::internal
