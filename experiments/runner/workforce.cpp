#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/parallel.hpp>
#include <pitlab/core/stopwatch.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/workforce.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>

namespace pitlab::internal {
namespace {

// A worker takes games for about this long at a time. A kill loses little more.
constexpr double kShiftSeconds = 0.02;
constexpr double kMostGamesInShift = 8192;

class LocalWorkforce final : public Workforce {
 public:
  LocalWorkforce(const Experiment& experiment, int own_threads)
      : experiment_(experiment), workers_(std::max(own_threads, 1)) {
    if (own_threads == 0)
      callers_referee_.emplace(experiment.registry, experiment.config(), experiment.games);
    team_.emplace(own_threads, [this](int /*thread*/) { work(); });
  }

  ~LocalWorkforce() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    has_orders_.notify_all();
    team_.reset();
  }

  LocalWorkforce(const LocalWorkforce&) = delete;
  LocalWorkforce& operator=(const LocalWorkforce&) = delete;

  std::int64_t wanted() override {
    const std::lock_guard lock(mutex_);
    return std::max<std::int64_t>(workers_ - busy_ + backlog() - queued_, 0);
  }

  void submit(Orders orders) override {
    {
      const std::lock_guard lock(mutex_);
      queued_ += orders.games();
      std::ranges::move(orders.queue, std::back_inserter(orders_.queue));
    }
    if (!orders.queue.empty()) has_orders_.notify_all();
  }

  std::vector<Batch> collect(std::chrono::microseconds longest_wait) override {
    std::unique_lock lock(mutex_);
    if (!callers_referee_) {
      has_news_.wait_for(lock, longest_wait, [this] { return needs_attention(); });
    } else if (queued_ > 0 && !error_ && longest_wait.count() > 0) {
      play_shift(*callers_referee_, lock);
    }
    if (finished_.empty() && error_) std::rethrow_exception(error_);
    return std::exchange(finished_, {});
  }

 private:
  // Games that wait. Quick ones must, to be handed over cheaply. Slow ones should be left for
  // whichever rank is free first.
  [[nodiscard]] std::int64_t backlog() const {
    return static_cast<std::int64_t>(2 * workers_ *
                                     std::min(kShiftSeconds / seconds_a_game_, kMostGamesInShift));
  }

  [[nodiscard]] bool needs_attention() const {
    return error_ || (!finished_.empty() && queued_ <= backlog() / 2);
  }

  void work() {
    const StopCondition closing([this] { return closing_.load(std::memory_order_relaxed); });
    Referee referee(experiment_.registry, experiment_.config(), experiment_.games);
    std::unique_lock lock(mutex_);
    for (;;) {
      has_orders_.wait(lock, [this] { return closing_ || queued_ > 0; });
      if (closing_ || error_) return;
      play_shift(referee, lock);
      if (needs_attention()) has_news_.notify_one();
    }
  }

  void play_shift(Referee& referee, std::unique_lock<std::mutex>& lock) {
    Order order =
        orders_.take(std::max<std::int64_t>(std::min(backlog() / 2, queued_) / workers_, 1));
    queued_ -= order.end - order.begin;
    ++busy_;
    lock.unlock();
    const Stopwatch clock;
    Batch batch{order.begin, order.begin};
    std::exception_ptr error;
    try {
      play(referee, order, batch);
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    lock.lock();
    --busy_;
    if (!error_) error_ = error;
    if (batch.end == batch.begin) return;
    seconds_a_game_ +=
        (clock.seconds() / static_cast<double>(batch.end - batch.begin) - seconds_a_game_) / 2;
    order.begin = batch.end;
    finished_.push_back(std::move(batch));
    if (order.begin == order.end) return;
    // The games were slower than expected, so the rest are shared out again.
    queued_ += order.end - order.begin;
    orders_.queue.push_front(std::move(order));
    has_orders_.notify_all();
  }

  void play(Referee& referee, const Order& order, Batch& batch) const {
    Pairing pairing{};
    std::string bytes;
    for (const Stopwatch clock; batch.end < order.end && clock.seconds() < 2 * kShiftSeconds;) {
      if (!pairing.one || batch.end % 2 == 0)
        pairing = experiment_.plan->pairing(batch.end / 2, order.note);
      const GameRecord record = referee.play(pairing, batch.end);
      record.write(bytes);
      batch.add_new(bytes, record.half_points);
    }
  }

  const Experiment& experiment_;
  int workers_;
  std::mutex mutex_;
  std::condition_variable has_orders_;
  std::condition_variable has_news_;
  Orders orders_;
  std::int64_t queued_ = 0;
  int busy_ = 0;
  std::vector<Batch> finished_;
  double seconds_a_game_ = 1;
  std::exception_ptr error_;
  std::atomic<bool> closing_ = false;
  std::optional<Referee> callers_referee_;
  std::optional<Team> team_;
};

}  // namespace

std::int64_t Orders::games() const {
  std::int64_t count = 0;
  for (const Order& order : queue) count += order.end - order.begin;
  return count;
}

Order Orders::take(std::int64_t games) {
  Order taken = queue.front();
  taken.end = queue.front().begin = std::min(taken.end, taken.begin + games);
  if (queue.front().begin == queue.front().end) queue.pop_front();
  return taken;
}

std::unique_ptr<Workforce> make_local_workforce(const Experiment& experiment, int own_threads) {
  return std::make_unique<LocalWorkforce>(experiment, own_threads);
}

}  // namespace pitlab::internal
