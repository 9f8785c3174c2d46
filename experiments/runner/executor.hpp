// Internal. The one way that games get played. Results are consumed in the order of their ids,
// whether they are fresh or stored, so threads, ranks and resuming cannot change what follows.
#pragma once

#include <pitlab/core/progress.hpp>
#include <pitlab/experiments/runner/store.hpp>
#include <pitlab/experiments/runner/workforce.hpp>

namespace pitlab::internal {

// Puts games that arrive in any order into pairs that leave in order.
class PairQueue {
 public:
  // Returns false to hear no more.
  using Consumer = std::function<bool(const PairResult&)>;

  PairQueue(std::int64_t first_id, Consumer consume)
      : next_(first_id), consume_(std::move(consume)) {}

  void add(const GameRecord& record);
  [[nodiscard]] bool open() const { return open_; }
  // The first id that has not been consumed.
  [[nodiscard]] std::int64_t next() const { return next_; }
  [[nodiscard]] bool holds(std::int64_t id) const { return early_.contains(id); }

 private:
  std::int64_t next_;
  Consumer consume_;
  bool open_ = true;
  std::map<std::int64_t, GameResult> early_;
};

class Executor {
 public:
  Executor(Store& store, Workforce& workforce, const std::string& title,
           std::int64_t planned_games);

  // Plays those games from `begin` up to `end` that are not stored yet. If the consumer stops
  // early, later games are deleted, and the executor must not be used again.
  void play(std::int64_t begin, std::int64_t end, const std::function<Job(std::int64_t)>& job_at,
            const PairQueue::Consumer& consume);

  Progress& progress() { return progress_; }

 private:
  void store_finished(PairQueue& queue, std::chrono::microseconds longest_wait);

  Store& store_;
  Workforce& workforce_;
  std::int64_t stored_;
  Progress progress_;
  Stopwatch since_commit_;
};

}  // namespace pitlab::internal
