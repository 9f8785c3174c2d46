#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/runner/executor.hpp>

namespace pitlab::internal {

Executor::Executor(const Experiment& experiment, StoreWriter& writer, WorkerPool& pool, int threads)
    : experiment_(experiment),
      writer_(writer),
      pool_(pool),
      threads_(threads),
      stored_games_(writer.game_count()),
      progress_(experiment.config().experiment, "games", experiment.plan->games(), stored_games_) {}

TaskQueue Executor::next_tasks(std::int64_t& next, std::int64_t end, const Note& given) {
  const Plan& plan = *experiment_.plan;
  TaskQueue queue;
  for (std::int64_t wanted = pool_.games_wanted(); wanted > 0;) {
    const auto [begin, gap_end] = writer_.first_gap(Series::kGames, next);
    const std::int64_t limit = std::min({end, gap_end, begin + wanted});
    if (begin >= limit) break;
    const auto note = plan.note_of(begin / 2);
    next = begin + 1;
    while (next < limit && plan.note_of(next / 2) == note) ++next;
    Task& task = queue.tasks.emplace_back(Task{begin, next});
    if (given) {
      task.note = given;
    } else if (note) {
      task.note = std::make_shared<const std::string>(writer_.store().note(*note).value());
    }
    wanted -= next - begin;
  }
  return queue;
}

void Executor::store_finished(std::chrono::microseconds longest_wait) {
  for (const Batch& batch : pool_.collect(longest_wait)) {
    writer_.add(Series::kGames, batch);
    stored_games_ += batch.size();
  }
  progress_.update(stored_games_);
}

void Executor::play(std::int64_t begin, std::int64_t end, const Consumer& consume,
                    const Note& note) {
  using namespace std::chrono_literals;
  std::int64_t consumed = begin;
  std::int64_t next = begin;
  for (;;) {
    // Every pair before `ready` is in the store.
    const std::int64_t ready =
        std::min(writer_.first_gap(Series::kGames, consumed).first, end) / 2 * 2;
    if (consume && ready > consumed) {
      const Store::ScanEnd scanned = writer_.store().scan_pairs(consumed, ready, consume);
      if (scanned.by_visitor) return writer_.discard_games_from(scanned.next_id);
    }
    if (ready == end) return;
    consumed = ready;
    if (stop_requested()) {
      store_finished(0us);
      throw Interrupted();
    }
    pool_.submit(next_tasks(next, end, note));
    store_finished(50ms);
  }
}

}  // namespace pitlab::internal
