#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/kinds/train/replay_buffer.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>
#include <pitlab/experiments/runner/executor.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {
namespace {

using PhaseKind = TrainPlan::Phase::Kind;

constexpr std::int64_t kMaxGenerations = 128;
constexpr std::int64_t kMinPairsPerGeneration = 8;
constexpr int kCheckpointHalvings = 6;
constexpr std::int64_t kMaxTestPositions = 500;
// All checkpoints take their openings from this index on, far beyond the validation's.
constexpr std::int64_t kFirstCheckpointOpening = std::int64_t{1} << 40;

// The checkpoints are the generations last, last / 2, last / 4 and so on.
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
  notes.add_note(bytes);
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
          AgentConfig{baseline_label(config), config.agents("agent").at(0)->spec})),
      opponents_(config.has("opponents") ? config.agents("opponents") : std::vector{untrained_}),
      generations_(static_cast<int>(std::clamp<std::int64_t>(
          config.pairs("max_games") / kMinPairsPerGeneration, 1, kMaxGenerations))) {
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
  AgentConfig agent{std::move(label), untrained_->spec, /*short_lived=*/true,
                    network.empty() ? nullptr : load_network(network, "of this run")};
  agent.spec.set("network",
                 network.empty() ? std::string(kUntrainedNetwork) : agent.network->reference());
  return std::make_shared<const AgentConfig>(std::move(agent));
}

std::vector<AgentPointer> TrainPlan::agents_to_check() const {
  std::vector<AgentPointer> agents = config_.agents("opponents");
  agents.insert(agents.begin(), {agent_with(/*network=*/"", kTrainedLabel), untrained_});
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
  if (!note.empty()) ByteReader{note}(network);  // The network is a Generation's first field.
  const AgentPointer learner =
      agent_with(network, phase.kind == PhaseKind::kValidation
                              ? kTrainedLabel
                              : fmt::format("generation-{}", phase.generation));
  // A training run has only rule set 0.
  if (phase.kind == PhaseKind::kSelfPlay)
    return {0, pair, learner, learner, config_.real("random_moves")};
  const std::int64_t index = pair - phase.first_pair;
  const auto opponent_count = std::ssize(opponents_);
  if (phase.kind == PhaseKind::kCheckpoint)
    return {0, kFirstCheckpointOpening + index / opponent_count, learner,
            opponents_[index % opponent_count]};
  // Against named opponents the gain is a difference, so the untrained agent must play them too.
  if (!config_.has("opponents")) return {0, index, learner, untrained_};
  return {0, index / 2, index % 2 == 0 ? learner : untrained_,
          opponents_[index / 2 % opponent_count]};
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

Generation TrainPlan::next_generation(const Generation& last, int number,
                                      const ReplayBuffer& buffer) const {
  const double began = thread_seconds();
  // The learning rate falls linearly to zero.
  const double rate =
      config_.real("learning_rate") * (1 - static_cast<double>(number) / generations_);
  return {write_safetensors(buffer.train(read_safetensors(last.network), number, rate)),
          last.learning_nanoseconds + std::llround(1e9 * (thread_seconds() - began))};
}

// Each network depends only on the one before and on stored games, so a run resumes exactly.
void TrainPlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const AnyGame& game = *experiment.games[0];
  StoreWriter& writer = executor.writer();
  const std::int64_t stored_notes = writer.first_gap(Series::kNotes, 0).first;
  // Games of a generation that is not stored can only exist if damage has lost its network.
  const auto unstored = std::ranges::find(phases_, stored_notes, &Phase::generation);
  if (unstored != phases_.end()) writer.discard_games_from(2 * unstored->first_pair);
  if (stored_notes == 0) store_generation(writer, 0, first_generation(experiment));

  ReplayBuffer buffer(game, experiment.registry.agent_options(game.name(), untrained_->spec),
                      config_);
  std::optional<std::vector<SuitePosition>> positions;
  for (const Phase& phase : phases_) {
    const int next = phase.generation + 1;
    // On resuming, the buffer needs only the games that an unstored generation will learn from.
    const bool needed = phase.kind == PhaseKind::kSelfPlay && stored_notes <= generations_ &&
                        next + ReplayBuffer::kGenerationsKept > stored_notes;
    const Executor::Consumer add_to_buffer = [&](const GamePair& pair) {
      for (const GameRecord& record : pair) buffer.add(record, phase.generation);
      return true;
    };
    executor.play(2 * phase.first_pair, 2 * phase.end_pair, needed ? add_to_buffer : nullptr);
    if (!needed || next < stored_notes) continue;

    const Generation last = Generation::read(writer.store(), phase.generation);
    Generation trained = next_generation(last, phase.generation, buffer);
    if (is_checkpoint(next, generations_)) {
      if (!positions)
        positions = exact_positions(experiment.registry, game,
                                    std::min(config_.integer("max_games"), kMaxTestPositions));
      trained.positions = std::ssize(*positions);
      trained.mistakes = count_mistakes(
          experiment.registry, game, agent_with(trained.network, /*label=*/"")->spec, *positions);
    }
    store_generation(writer, next, trained);
  }
}

}  // namespace pitlab::internal
