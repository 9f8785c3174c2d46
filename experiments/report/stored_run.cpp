#include <pitlab/core/errors.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/experiments/report/stored_run.hpp>
#include <pitlab/experiments/runner/schedule.hpp>
#include <pitlab/experiments/tuning/plan.hpp>

#include <algorithm>
#include <limits>

namespace pitlab::internal {

StoredRun::StoredRun(const Registry& registry, const std::filesystem::path& folder)
    : store_(Store::for_reading(folder)), stages_(store_.stages()) {
  for (const Stage& stage : stages_) configs_.push_back(from_resolved_json(stage.config));
  if (configs_.empty()) throw InputError(folder.string() + " holds a run without a config");
  for (const std::string& text : config().games) {
    try {
      games_.push_back(registry.load_game(Spec::parse(text)));
    } catch (const InputError&) {
      games_.emplace_back();
    }
  }
}

std::int64_t StoredRun::planned_games() const {
  return config().experiment == Experiment::kTune ? TunePlan(config()).games()
                                                  : Schedule(configs_).games();
}

std::size_t StoredRun::game_index(const std::string& text) const {
  const auto& texts = config().games;
  const auto found = std::find(texts.begin(), texts.end(), text);
  if (found == texts.end())
    throw std::runtime_error("the run has a game of " + text + ", which its config lacks");
  return found - texts.begin();
}

const AnyGame& StoredRun::game_of(const GameRecord& record) const {
  const AnyGame* found = game(game_index(record.game));
  if (found == nullptr)
    throw InputError("this program lacks the game " + record.game +
                     "; use the one that played the run");
  return *found;
}

void StoredRun::scan_pairs(const std::function<bool(const Pair&)>& visit) {
  Pair pair;
  std::int64_t expected = 0;
  store_.scan(0, std::numeric_limits<std::int64_t>::max(), [&](GameRecord& record) {
    if (record.id != expected) return false;
    if (expected % 4096 == 0) throw_if_stopped();
    std::swap(pair[expected % 2], record);
    return ++expected % 2 == 1 || visit(pair);
  });
}

void StoredRun::scan_batches(std::int64_t most_games,
                             const std::function<void(const std::vector<GameRecord>&)>& visit) {
  constexpr std::int64_t kPliesInBatch = 200'000;
  std::vector<GameRecord> batch;
  std::int64_t plies = 0;
  scan_pairs([&](const Pair& pair) {
    if (pair[0].id >= most_games) return false;
    batch.insert(batch.end(), pair.begin(), pair.end());
    plies += pair[0].plies + pair[1].plies + 1;
    if (plies < kPliesInBatch) return true;
    visit(batch);
    batch.clear();
    plies = 0;
    return true;
  });
  visit(batch);
}

}  // namespace pitlab::internal
