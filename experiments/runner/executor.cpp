#include <pitlab/core/errors.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/experiments/runner/executor.hpp>

namespace pitlab::internal {
namespace {

using namespace std::chrono_literals;

// A kill loses the games of about this long.
constexpr double kCommitSeconds = 0.25;
// How far play may run ahead of one slow game, which bounds the memory for early results.
constexpr std::int64_t kMostGamesAhead = 200'000;

}  // namespace

void PairQueue::add(const GameRecord& record) {
  early_[record.id] = record.result();
  for (; open_ && early_.contains(next_) && early_.contains(next_ + 1); next_ += 2) {
    open_ = consume_({early_.extract(next_).mapped(), early_.extract(next_ + 1).mapped()});
  }
}

Executor::Executor(Store& store, Workforce& workforce, const std::string& title,
                   std::int64_t planned_games)
    : store_(store),
      workforce_(workforce),
      stored_(store.game_count()),
      progress_(title, "games", planned_games, stored_) {}

void Executor::store_finished(PairQueue& queue, std::chrono::microseconds longest_wait) {
  std::vector<GameRecord> records;
  try {
    records = workforce_.collect(longest_wait);
  } catch (...) {
    store_.commit();
    throw;
  }
  for (const GameRecord& record : records) {
    store_.add_game(record);
    queue.add(record);
  }
  stored_ += std::ssize(records);
}

void Executor::play(std::int64_t begin, std::int64_t end,
                    const std::function<Job(std::int64_t)>& job_at,
                    const PairQueue::Consumer& consume) {
  PairQueue queue(begin, consume);
  store_.scan(begin, end, [&](const GameRecord& record) {
    queue.add(record);
    return queue.open() && !stop_requested();
  });
  for (std::int64_t id = queue.next(); queue.open() && queue.next() < end;) {
    if (stop_requested()) {
      store_finished(queue, 0us);
      store_.commit();
      throw Interrupted();
    }
    std::vector<Job> jobs;
    const std::size_t wanted = workforce_.wanted();
    for (id = std::max(id, queue.next());
         id < std::min(end, queue.next() + kMostGamesAhead) && jobs.size() < wanted; ++id) {
      if (!queue.holds(id)) jobs.push_back(job_at(id));
    }
    workforce_.submit(std::move(jobs));
    store_finished(queue, 50ms);
    if (since_commit_.seconds() >= kCommitSeconds) {
      store_.commit();
      since_commit_ = {};
    }
    progress_.update(stored_);
  }
  if (!queue.open()) store_.delete_games_from(queue.next());
}

}  // namespace pitlab::internal
