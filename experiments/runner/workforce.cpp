#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/stopwatch.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/workforce.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace pitlab::internal {
namespace {

// The OpenMP team runs under a thread of its own, which leaves the caller free to store games.
class ThreadWorkforce final : public Workforce {
 public:
  ThreadWorkforce(const Registry& registry, int threads)
      : threads_(threads), team_([this, &registry, threads] {
#pragma omp parallel num_threads(threads)
          work(registry);
        }) {
  }

  ~ThreadWorkforce() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    has_jobs_.notify_all();
    team_.join();
  }

  ThreadWorkforce(const ThreadWorkforce&) = delete;
  ThreadWorkforce& operator=(const ThreadWorkforce&) = delete;

  std::size_t wanted() override {
    const std::lock_guard lock(mutex_);
    return threads_ + backlog() - std::min(threads_ + backlog(), queue_.size() + playing_);
  }

  void submit(std::vector<Job> jobs) override {
    if (jobs.empty()) return;
    {
      const std::lock_guard lock(mutex_);
      for (Job& job : jobs) queue_.push_back(std::move(job));
    }
    has_jobs_.notify_all();
  }

  std::vector<GameRecord> collect(std::chrono::microseconds longest_wait) override {
    std::unique_lock lock(mutex_);
    has_news_.wait_for(lock, longest_wait, [this] { return needs_attention(); });
    if (finished_.empty() && error_) std::rethrow_exception(error_);
    return std::exchange(finished_, {});
  }

 private:
  // Jobs that wait. Quick games need many, to be handed over cheaply. Slow ones need none, and
  // should be left for whichever rank is free first.
  [[nodiscard]] std::size_t backlog() const {
    constexpr double kBacklogSeconds = 0.02;
    return static_cast<std::size_t>(
        std::min(kBacklogSeconds * static_cast<double>(threads_) / seconds_a_game_, 4096.0));
  }

  [[nodiscard]] bool needs_attention() const {
    return error_ || (!finished_.empty() && queue_.size() <= backlog() / 2);
  }

  void work(const Registry& registry) {
    const StopCondition closing([this] { return closing_.load(std::memory_order_relaxed); });
    try {
      Referee referee(registry);
      while (const auto job = take()) {
        const Stopwatch clock;
        GameRecord record = referee.play(*job);
        const std::lock_guard lock(mutex_);
        seconds_a_game_ += 0.2 * (clock.seconds() - seconds_a_game_);
        finished_.push_back(std::move(record));
        --playing_;
        if (needs_attention()) has_news_.notify_one();
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!error_) error_ = std::current_exception();
      has_news_.notify_one();
    }
  }

  std::optional<Job> take() {
    std::unique_lock lock(mutex_);
    has_jobs_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    if (closing_ || error_) return {};
    Job job = std::move(queue_.front());
    queue_.pop_front();
    ++playing_;
    return job;
  }

  std::size_t threads_;
  std::mutex mutex_;
  std::condition_variable has_jobs_;
  std::condition_variable has_news_;
  std::deque<Job> queue_;
  std::vector<GameRecord> finished_;
  std::size_t playing_ = 0;
  double seconds_a_game_ = 1;
  std::exception_ptr error_;
  std::atomic<bool> closing_ = false;
  std::thread team_;
};

}  // namespace

std::unique_ptr<Workforce> make_thread_workforce(const Registry& registry, int threads) {
  return std::make_unique<ThreadWorkforce>(registry, threads);
}

}  // namespace pitlab::internal
