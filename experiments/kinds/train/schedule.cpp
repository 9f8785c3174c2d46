#include <pitlab/experiments/kinds/train/schedule.hpp>

namespace pitlab::internal {
namespace {

constexpr std::int64_t kMaxGenerations = 128;
constexpr std::int64_t kMinPairsPerGeneration = 8;
constexpr int kCheckpointHalvings = 6;
// A run that resumes fits at most so many generations again.
constexpr int kGenerationsBetweenStored = 16;

// The checkpoints are the generations last, last / 2, last / 4 and so on.
bool is_checkpoint(std::int64_t generation, std::int64_t last) {
  for (int halvings = 0; halvings <= kCheckpointHalvings; ++halvings) {
    if (generation == last >> halvings) return true;
  }
  return false;
}

}  // namespace

TrainingSchedule::TrainingSchedule(const std::vector<Config>& configs, std::int64_t opponents) {
  for (const Config& config : configs) {
    if (config.integer("max_games") > steps_.back().games_learnt) {
      const std::int64_t pairs_before = phases_.empty() ? 0 : phases_.back().end_pair;
      add_generations(config.pairs("max_games"), config.pairs("checkpoint_games") * opponents);
      add_phase(Phase::Kind::kValidation, /*pairs=*/0);
      phases_.back().first_opening = pairs_before;
    }
    phases_.back().end_pair = phases_.back().first_pair + config.pairs("validation_games");
  }
}

const TrainingSchedule::Phase& TrainingSchedule::phase_of(std::int64_t pair) const {
  return *std::prev(std::ranges::upper_bound(phases_, pair, {}, &Phase::first_pair));
}

void TrainingSchedule::add_phase(Phase::Kind kind, std::int64_t pairs) {
  const std::int64_t first = phases_.empty() ? 0 : phases_.back().end_pair;
  phases_.push_back({kind, last_generation(), first, first + pairs});
}

// An extension has the last generations of a run that was so long from the start, with their
// learning rates. The rate falls in a line to zero.
void TrainingSchedule::add_generations(std::int64_t self_play_pairs,
                                       std::int64_t checkpoint_pairs) {
  const std::int64_t done = steps_.back().games_learnt / 2;
  const std::int64_t last =
      std::clamp<std::int64_t>(self_play_pairs / kMinPairsPerGeneration, 1, kMaxGenerations);
  const std::int64_t skipped = last * done / self_play_pairs;
  for (std::int64_t number = skipped + 1; number <= last; ++number) {
    const std::int64_t before = steps_.back().games_learnt / 2;
    const std::int64_t after =
        done + (self_play_pairs - done) * (number - skipped) / (last - skipped);
    add_phase(Phase::Kind::kSelfPlay, after - before);
    const bool checks = is_checkpoint(number, last);
    steps_.push_back(
        {.games_learnt = 2 * after,
         .rate_share = 1 - static_cast<double>(before) / static_cast<double>(self_play_pairs),
         .is_checkpoint = checks,
         .stores_network = checks || number % kGenerationsBetweenStored == 0});
    if (checks) add_phase(Phase::Kind::kCheckpoint, checkpoint_pairs);
  }
}

}  // namespace pitlab::internal
