
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/core/system/suspension.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/thread_budget.hpp>
#include <pitlab/experiments/runner/worker_pool.hpp>
#include <pitlab/experiments/store/packed_games.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace pitlab::internal {
namespace {

// A worker plays for about this long before it hands its games over, so a kill loses little more.
constexpr double kBatchSeconds = 0.02;
constexpr double kMaxTaskGames = 8192;

bool has_timed_agent(const Experiment& experiment) {
  for (const AgentPointer& agent : experiment.plan->agents_to_check()) {
    for (std::size_t rule_set = 0; rule_set < experiment.games.size(); ++rule_set) {
      if (experiment.ms_per_move(*agent, rule_set)) return true;
    }
  }
  return false;
}

// The games that a worker has finished of one task.
struct Played {
  explicit Played(std::int64_t begin) : open(begin) {}

  void close_batch() {
    if (open.size() == 0) return;
    batches.push_back(open.batch());
    open = GamePacker(open.end());
  }

  std::vector<Batch> batches;
  GamePacker open;  // The games after those of `batches`.
};

class LocalWorkerPool final : public WorkerPool {
 public:
  explicit LocalWorkerPool(const Experiment& experiment)
      : experiment_(experiment), is_timed_(has_timed_agent(experiment)) {
    // The agents of trials are not known in advance.
    if (experiment.most_threads() > 1 || experiment.plan->trials() > 0)
      thread_budget_.emplace(thread_count());
  }

  // The coordinator's part. `workers` other threads call `run_worker` meanwhile.
  void run_coordinator(int workers, const Coordinator& coordinate) {
    workers_ = std::max(workers, 1);
    if (workers == 0)
      coordinators_referee_.emplace(experiment_.registry, experiment_.config(), experiment_.games);
    try {
      coordinate(*this);
    } catch (...) {
      close();
      throw;
    }
    close();
  }

  void run_worker() {
    const StopCondition when_closed([this] { return closed_.load(std::memory_order_relaxed); });
    Referee referee(experiment_.registry, experiment_.config(), experiment_.games);
    std::unique_lock lock(mutex_);
    for (;;) {
      wake_workers_.wait(lock, [this] { return closed_ || queued_games_ > 0; });
      if (closed_ || error_) return;
      play_next_batch(referee, lock);
      if (needs_coordinator()) wake_coordinator_.notify_one();
    }
  }

  std::int64_t games_wanted() override {
    const std::lock_guard lock(mutex_);
    return std::max<std::int64_t>(workers_ - busy_workers_ + target_backlog() - queued_games_, 0);
  }

  void submit(TaskQueue queue) override {
    {
      const std::lock_guard lock(mutex_);
      queued_games_ += queue.games();
      std::ranges::move(queue.tasks, std::back_inserter(queue_.tasks));
    }
    if (!queue.tasks.empty()) wake_workers_.notify_all();
  }

  std::vector<Batch> collect(std::chrono::microseconds longest_wait) override {
    std::unique_lock lock(mutex_);
    if (!coordinators_referee_) {
      wake_coordinator_.wait_for(lock, longest_wait, [this] { return needs_coordinator(); });
    } else if (queued_games_ > 0 && !error_ && longest_wait.count() > 0) {
      play_next_batch(*coordinators_referee_, lock);
    }
    if (finished_.empty() && error_) std::rethrow_exception(error_);
    return std::exchange(finished_, {});
  }

 private:
  void close() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    wake_workers_.notify_all();
  }

  // How many games to keep queued: two batches for each worker. That is none if games are slow,
  // which leaves them for whichever MPI rank is free first.
  [[nodiscard]] std::int64_t target_backlog() const {
    return static_cast<std::int64_t>(2 * workers_ *
                                     std::min(kBatchSeconds / seconds_per_game_, kMaxTaskGames));
  }

  [[nodiscard]] bool needs_coordinator() const {
    return error_ || (!finished_.empty() && queued_games_ <= target_backlog() / 2);
  }

  // Takes games from the queue and plays them. `lock` is released while they are played.
  void play_next_batch(Referee& referee, std::unique_lock<std::mutex>& lock) {
    const std::int64_t share = std::min(target_backlog() / 2, queued_games_) / workers_;
    Task task = queue_.take(std::max<std::int64_t>(share, 1));
    queued_games_ -= task.games();
    ++busy_workers_;
    lock.unlock();
    const Stopwatch clock;
    Played played(task.begin);
    std::exception_ptr error;
    try {
      play_undisturbed(referee, task, played);
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    played.close_batch();
    const std::int64_t games = played.open.end() - task.begin;
    lock.lock();
    --busy_workers_;
    if (!error_) error_ = error;
    if (games == 0) return;
    seconds_per_game_ += (clock.seconds() / static_cast<double>(games) - seconds_per_game_) / 2;
    task.begin += games;
    std::ranges::move(played.batches, std::back_inserter(finished_));
    if (task.games() == 0) return;
    // The games were slower than expected, so the rest go back to the queue.
    queued_games_ += task.games();
    queue_.tasks.push_front(std::move(task));
    wake_workers_.notify_all();
  }

  // A suspension runs down clocks, cuts searches short and inflates the time a move, so the games
  // that it disturbed are played again. An overloaded machine causes short ones all the time, and
  // must not stop the run, so those lead to only a few attempts.
  void play_undisturbed(Referee& referee, const Task& task, Played& played) {
    constexpr double kLongSeconds = 1;
    constexpr int kMaxAttempts = 4;
    for (int attempt = 1;; ++attempt) {
      const double before = suspensions_.seconds_suspended();
      const Stopwatch clock;
      const bool forfeited = play(referee, task, played);
      const double suspended = suspensions_.seconds_suspended() - before;
      const bool may_matter = is_timed_ && suspended > (forfeited ? 0 : clock.seconds() / 20);
      if (suspended < kLongSeconds && (!may_matter || attempt >= kMaxAttempts)) return;
      played = Played(task.begin);
    }
  }

  // Plays the task's games, until they are done or have taken twice the time planned. Returns
  // whether any was forfeited.
  bool play(Referee& referee, const Task& task, Played& played) {
    bool forfeited = false;
    Pairing pairing{};
    int threads = 1;
    const Stopwatch clock;
    for (std::int64_t id = task.begin; id < task.end; ++id) {
      if (!pairing.one || id % 2 == 0) {
        pairing = experiment_.plan->pairing(id / 2, *task.note);
        if (thread_budget_) threads = threads_of(pairing);
      }
      std::optional<ThreadBudget::Share> share;
      if (thread_budget_) share.emplace(*thread_budget_, threads);
      const GameRecord record = referee.play(pairing, id);
      played.open.add(record, *experiment_.games[pairing.rule_set], referee.match().moves());
      if (played.open.size() == kMaxGamesInBatch) played.close_batch();
      forfeited = forfeited || record.ending == Ending::kByForfeit;
      // Reading the clock after each of the quickest games would slow them.
      const bool was_quick = record.effort[0].nanoseconds + record.effort[1].nanoseconds < 10'000;
      if ((!was_quick || id % 16 == 0) && clock.seconds() >= 2 * kBatchSeconds) break;
    }
    return forfeited;
  }

  // The players take turns, so a game needs only as many threads as the greedier does.
  [[nodiscard]] int threads_of(const Pairing& pairing) const {
    return std::max(experiment_.threads_of(*pairing.one, pairing.rule_set),
                    experiment_.threads_of(*pairing.other, pairing.rule_set));
  }

  const Experiment& experiment_;
  std::optional<ThreadBudget> thread_budget_;  // Only if an agent may have several threads.
  bool is_timed_;
  SuspensionWatch suspensions_;
  int workers_ = 1;                              // Set before the first task is submitted.
  std::optional<Referee> coordinators_referee_;  // Only where there is no other thread to play.

  std::mutex mutex_;  // Guards the members below.
  std::condition_variable wake_workers_;
  std::condition_variable wake_coordinator_;
  TaskQueue queue_;
  std::int64_t queued_games_ = 0;
  int busy_workers_ = 0;
  std::vector<Batch> finished_;
  double seconds_per_game_ = 1;  // A moving average.
  std::exception_ptr error_;     // The first exception that a game threw.
  std::atomic<bool> closed_ = false;
};

}  // namespace

std::int64_t TaskQueue::games() const {
  std::int64_t count = 0;
  for (const Task& task : tasks) count += task.games();
  return count;
}

Task TaskQueue::take(std::int64_t games) {
  Task taken = tasks.front();
  taken.end = std::min(taken.end, taken.begin + games);
  tasks.front().begin = taken.end;
  if (tasks.front().games() == 0) tasks.pop_front();
  return taken;
}

void with_local_workers(const Experiment& experiment, int workers, const Coordinator& coordinate) {
  LocalWorkerPool pool(experiment);
  parallel_region(1 + workers, [&](int thread, int granted) {
    if (thread == 0) {
      pool.run_coordinator(granted - 1, coordinate);
    } else {
      pool.run_worker();
    }
  });
}

}  // namespace pitlab::internal
