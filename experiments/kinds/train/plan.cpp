#include <pitlab/agents/network/library.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/experiments/kinds/train/experience.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>
#include <pitlab/experiments/runner/executor.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {
namespace {

using PhaseKind = TrainPlan::Phase::Kind;

constexpr std::int64_t kMostGenerations = 128;
constexpr std::int64_t kFewestPairsInGeneration = 8;
constexpr int kCheckpointHalvings = 6;
constexpr std::int64_t kMostSolvedPositions = 500;
// Checkpoints share their openings, and random ones are none of the validation's.
constexpr std::int64_t kCheckpointOpenings = std::int64_t{1} << 40;

// The last generation, and those at half, a quarter and so on of the way to it.
bool is_checkpoint(int generation, int last) {
  for (int halvings = 0; halvings <= kCheckpointHalvings; ++halvings) {
    if (generation == last >> halvings) return generation > 0;
  }
  return false;
}

void store_generation(StoreWriter& writer, int number, const Generation& generation) {
  std::string bytes;
  ByteWriter{bytes}(generation);
  Batch notes{number, number};
  notes.add_new(bytes);
  writer.add(Series::kNotes, notes);
}

}  // namespace

Generation Generation::read(Store& store, std::int64_t number) {
  const auto note = store.note(number);
  if (!note) throw Damage(store.archive().path(), "a generation's network is missing");
  Generation generation;
  ByteReader{*note}(generation);
  return generation;
}

TrainPlan::TrainPlan(const Config& config)
    : config_(config),
      untrained_(std::make_shared<const AgentConfig>(
          AgentConfig{kUntrainedLabel, config.agents("agent").at(0)->spec})),
      opponents_(config.has("opponents") ? config.agents("opponents") : std::vector{untrained_}),
      generations_(static_cast<int>(std::clamp<std::int64_t>(
          config.pairs("max_games") / kFewestPairsInGeneration, 1, kMostGenerations))) {
  const auto append = [&](PhaseKind kind, int generation, std::int64_t pairs) {
    const std::int64_t first = phases_.empty() ? 0 : phases_.back().end_pair;
    phases_.push_back({kind, generation, first, first + pairs});
  };
  for (int next = 1; next <= generations_; ++next) {
    append(PhaseKind::kSelfPlay, next - 1, (games_before(next) - games_before(next - 1)) / 2);
    if (is_checkpoint(next, generations_))
      append(PhaseKind::kCheckpoint, next,
             config.pairs("checkpoint_games") * std::ssize(opponents_));
  }
  append(PhaseKind::kValidation, generations_, config.pairs("validation_games"));
}

const TrainPlan::Phase& TrainPlan::phase_of(std::int64_t pair) const {
  return *std::prev(std::ranges::upper_bound(phases_, pair, {}, &Phase::first_pair));
}

AgentPointer TrainPlan::agent_with(std::string_view network, std::string label) const {
  AgentConfig agent{std::move(label), untrained_->spec, true,
                    network.empty() ? nullptr : hold_network(network, "of this run")};
  agent.spec.set("network",
                 network.empty() ? std::string(kUntrainedNetwork) : agent.network->reference());
  return std::make_shared<const AgentConfig>(std::move(agent));
}

std::vector<AgentPointer> TrainPlan::agents_to_check() const {
  std::vector<AgentPointer> agents = config_.agents("opponents");
  agents.insert(agents.begin(), {agent_with("", kTrainedLabel), untrained_});
  return agents;
}

std::vector<AgentPointer> TrainPlan::rated_agents(Store& store) const {
  std::vector<AgentPointer> agents = agents_to_check();
  if (store.note(generations_))
    agents[0] = agent_with(Generation::read(store, generations_).network, kTrainedLabel);
  return agents;
}

Pairing TrainPlan::pairing(std::int64_t pair, const std::string& note) const {
  const Phase& phase = phase_of(pair);
  std::string_view network;
  if (!note.empty()) ByteReader{note}(network);
  const AgentPointer learner =
      agent_with(network, phase.kind == PhaseKind::kValidation
                              ? kTrainedLabel
                              : fmt::format("generation-{}", phase.generation));
  if (phase.kind == PhaseKind::kSelfPlay)
    return {0, pair, learner, learner, config_.real("random_moves")};
  const std::int64_t index = pair - phase.first_pair;
  const auto count = std::ssize(opponents_);
  if (phase.kind == PhaseKind::kCheckpoint)
    return {0, kCheckpointOpenings + index / count, learner, opponents_[index % count]};
  // Against named opponents the gain is a difference, so the untrained agent must play them too.
  if (!config_.has("opponents")) return {0, index, learner, untrained_};
  return {0, index / 2, index % 2 == 0 ? learner : untrained_, opponents_[index / 2 % count]};
}

Generation TrainPlan::first_generation(const Experiment& experiment) const {
  const AnyGame& game = *experiment.games[0];
  const Options options = experiment.registry.agent_options(game.name(), untrained_->spec);
  Weights weights = options.has("network")
                        ? experiment.registry.network_for(game, options.text("network"))->weights()
                        : Weights::untrained(game, static_cast<int>(config_.integer("hidden")),
                                             combine(config_.seed, "network"));
  weights.game = game.text();
  return {write_safetensors(weights)};
}

// Each network depends only on the one before and on stored games, so a run resumes exactly.
void TrainPlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const AnyGame& game = *experiment.games[0];
  StoreWriter& writer = executor.writer();
  const std::int64_t noted = writer.gap(Series::kNotes, 0).first;
  if (const auto orphan = std::ranges::find(phases_, noted, &Phase::generation);
      orphan != phases_.end())
    writer.discard_games_from(2 * orphan->first_pair);  // Any that outlived their network.
  if (noted == 0) store_generation(writer, 0, first_generation(experiment));

  Experience experience(game, experiment.registry.agent_options(game.name(), untrained_->spec),
                        config_);
  std::optional<std::vector<SuitePosition>> positions;
  for (const Phase& phase : phases_) {
    const int next = phase.generation + 1;
    const bool needed = phase.kind == PhaseKind::kSelfPlay && noted <= generations_ &&
                        next + Experience::kGenerationsKept > noted;
    const Executor::Consumer remember = [&](const GamePair& pair) {
      for (const GameRecord& record : pair) experience.add(record, phase.generation);
      return true;
    };
    executor.play(2 * phase.first_pair, 2 * phase.end_pair, needed ? remember : nullptr);
    if (!needed || next < noted) continue;

    const Generation last = Generation::read(writer.store(), phase.generation);
    const double began = thread_seconds();
    const double way_to_go = 1 - static_cast<double>(phase.generation) / generations_;
    Generation made{
        write_safetensors(experience.teach(read_safetensors(last.network), phase.generation,
                                           config_.real("learning_rate") * way_to_go))};
    made.learning_nanoseconds =
        last.learning_nanoseconds + std::llround(1e9 * (thread_seconds() - began));
    if (is_checkpoint(next, generations_)) {
      if (!positions)
        positions = exact_positions(experiment.registry, game,
                                    std::min(config_.integer("max_games"), kMostSolvedPositions));
      made.positions = std::ssize(*positions);
      made.mistakes =
          count_mistakes(experiment.registry, game, agent_with(made.network, "")->spec, *positions);
    }
    store_generation(writer, next, made);
  }
}

}  // namespace pitlab::internal
