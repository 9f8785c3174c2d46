#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/kinds/train/replay_buffer.hpp>
#include <pitlab/experiments/report/grading/suite.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/referee.hpp>

#include <fmt/format.h>

#include <cmath>

namespace pitlab::internal {
namespace {

using Phase = TrainingSchedule::Phase;

constexpr std::int64_t kMaxTestPositions = 500;
// All checkpoints take their openings from this index on, far beyond the validation's.
constexpr std::int64_t kFirstCheckpointOpening = std::int64_t{1} << 40;

void store_generation(StoreWriter& writer, int number, Generation generation, bool with_network) {
  if (!with_network) generation.network = nullptr;
  Batch notes{number, number};
  notes.add_note(generation.note());
  writer.add(Series::kNotes, notes);
}

// The policy learns the moves that are played. Under PUCT those follow the policy, which would then
// keep its first whims. So MCTS teaches by UCT, unless the config names a rule.
AgentPointer without_priors(const AgentPointer& agent) {
  const bool names_rule = std::ranges::any_of(agent->spec.settings, [](const auto& setting) {
    return (setting.first == kSelectionOption && setting.second != "auto") ||
           (setting.first == kRootOption && setting.second == "gumbel");
  });
  if (agent->spec.name != "mcts" || names_rule) return agent;
  AgentConfig changed = *agent;
  changed.spec.set(kSelectionOption, "uct");
  return std::make_shared<const AgentConfig>(std::move(changed));
}

NetworkPointer network_of(const Weights& weights) {
  return load_network(write_safetensors(weights), "of this run");
}

}  // namespace

TrainPlan::TrainPlan(const std::vector<Config>& configs)
    : config_(configs.back()),
      untrained_(std::make_shared<const AgentConfig>(
          AgentConfig{baseline_label(config_), config_.agents("agent").at(0)->spec})),
      opponents_(config_.has("opponents") ? config_.agents("opponents") : std::vector{untrained_}),
      schedule_(configs, std::ssize(opponents_)),
      self_play_{config_.json().value("start_plies", 0), config_.real("random_moves")} {}

AgentPointer TrainPlan::agent_with(const NetworkPointer& network, std::string label) const {
  AgentConfig agent{std::move(label), untrained_->spec, /*short_lived=*/true, network};
  agent.spec.set("network", network ? network->reference() : std::string(kUntrainedNetwork));
  return std::make_shared<const AgentConfig>(std::move(agent));
}

std::vector<AgentPointer> TrainPlan::agents_to_check() const {
  std::vector<AgentPointer> agents = config_.agents("opponents");
  agents.insert(agents.begin(), {agent_with(/*network=*/nullptr, kTrainedLabel), untrained_});
  return agents;
}

std::vector<AgentPointer> TrainPlan::rated_agents(Store& store) const {
  std::vector<AgentPointer> agents = agents_to_check();
  if (const auto note = store.note(schedule_.last_generation()))
    agents[0] = agent_with(Generation::from_note(*note).network, kTrainedLabel);
  return agents;
}

Pairing TrainPlan::pairing(std::int64_t pair, const std::string& note) const {
  const Phase& phase = schedule_.phase_of(pair);
  const NetworkPointer network = note.empty() ? nullptr : Generation::from_note(note).network;
  AgentPointer learner = agent_with(network, phase.kind == Phase::Kind::kValidation
                                                 ? kTrainedLabel
                                                 : fmt::format("generation-{}", phase.generation));
  // A training run has only rule set 0.
  if (phase.kind == Phase::Kind::kSelfPlay) {
    learner = without_priors(learner);
    return {0, pair, learner, learner, self_play_};
  }
  const std::int64_t index = pair - phase.first_pair;
  const auto opponent_count = std::ssize(opponents_);
  if (phase.kind == Phase::Kind::kCheckpoint)
    return {0, kFirstCheckpointOpening + index / opponent_count, learner,
            opponents_[index % opponent_count]};
  // Against named opponents the gain is a difference, so the untrained agent must play them too.
  if (!config_.has("opponents")) return {0, phase.first_opening + index, learner, untrained_};
  return {0, phase.first_opening + index / 2, index % 2 == 0 ? learner : untrained_,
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
  const bool has_policy = config_.json()["policy"] && game.move_codes() <= Weights::kMaxMoveCodes;
  weights.set_move_codes(has_policy ? game.move_codes() : 0);
  return {network_of(weights)};
}

// Fits the first generation to some of its games, and scales that time to all the generations.
double TrainPlan::fitting_seconds(const Experiment& experiment) const {
  constexpr double kPlayingSeconds = 0.3;
  const AnyGame& game = *experiment.games[0];
  const Generation first = first_generation(experiment);
  const std::string note = first.note();
  ReplayBuffer buffer(game, experiment.registry.agent_options(game.name(), untrained_->spec),
                      config_);
  Referee referee(experiment.registry, config_, experiment.games);
  const std::int64_t games = 2 * schedule_.phases()[0].end_pair;
  std::int64_t played = 0;
  for (const Stopwatch watch; played < games && watch.seconds() < kPlayingSeconds; ++played) {
    GameRecord record = referee.play(pairing(played / 2, note), played);
    const std::string moves = game.moves_text(referee.match().moves());
    record.moves = moves;
    buffer.add(record, /*generation=*/0);
  }
  Learner learner = buffer.learner_from(first.network->weights());
  const Stopwatch watch;
  buffer.train(learner, *first.network, /*generation=*/0, config_.real("learning_rate"));
  const double fitting = watch.seconds();
  network_of(learner.weights());
  return schedule_.last_generation() *
         (watch.seconds() +
          fitting * (static_cast<double>(games) / static_cast<double>(played) - 1));
}

int TrainPlan::generation_to_resume(const StoreWriter& writer) const {
  const std::int64_t notes = writer.first_gap(Series::kNotes, 0).first;
  int latest = 0;
  for (const Phase& phase : schedule_.phases()) {
    if (phase.generation >= notes) break;
    if (schedule_.step_to(phase.generation).stores_network) latest = phase.generation;
    const bool is_whole =
        writer.first_gap(Series::kGames, 2 * phase.first_pair).first >= 2 * phase.end_pair;
    if (phase.kind == Phase::Kind::kSelfPlay && !is_whole) break;
  }
  return latest;
}

// The learner starts afresh from each stored network. So every network depends only on a stored one
// and on stored games, and a run resumes exactly.
void TrainPlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const AnyGame& game = *experiment.games[0];
  StoreWriter& writer = executor.writer();
  const std::int64_t stored_notes = writer.first_gap(Series::kNotes, 0).first;
  // Games of a generation that has no note can only exist if damage has lost that note.
  const auto unstored = std::ranges::find(schedule_.phases(), stored_notes, &Phase::generation);
  if (unstored != schedule_.phases().end()) writer.discard_games_from(2 * unstored->first_pair);
  if (stored_notes == 0)
    store_generation(writer, 0, first_generation(experiment), /*with_network=*/true);

  const int resumed = generation_to_resume(writer);
  Generation current = Generation::read(writer.store(), resumed);
  ReplayBuffer buffer(game, experiment.registry.agent_options(game.name(), untrained_->spec),
                      config_);
  std::optional<Learner> learner;
  std::optional<std::vector<SuitePosition>> positions;
  for (const Phase& phase : schedule_.phases()) {
    const int next = phase.generation + 1;
    if (phase.kind != Phase::Kind::kSelfPlay) {
      executor.play(2 * phase.first_pair, 2 * phase.end_pair);
      continue;
    }
    if (resumed == schedule_.last_generation() || next + ReplayBuffer::kGenerationsKept <= resumed)
      continue;
    const auto add_to_buffer = [&](const GamePair& pair) {
      for (const GameRecord& record : pair) buffer.add(record, phase.generation);
      return true;
    };
    executor.play(2 * phase.first_pair, 2 * phase.end_pair, add_to_buffer,
                  std::make_shared<const std::string>(current.note()));
    if (next <= resumed) continue;

    const ThreadLimit while_workers_wait(executor.threads());
    const TrainingSchedule::Step& step = schedule_.step_to(next);
    if (schedule_.step_to(phase.generation).stores_network)
      learner = buffer.learner_from(current.network->weights());
    const double seconds = buffer.train(*learner, *current.network, phase.generation,
                                        config_.real("learning_rate") * step.rate_share);
    current = {network_of(learner->weights()),
               current.learning_nanoseconds + std::llround(1e9 * seconds)};
    if (next < stored_notes) {
      if (step.stores_network) current = Generation::read(writer.store(), next);
      continue;
    }
    if (step.is_checkpoint) {
      if (!positions)
        positions = exact_positions(experiment.registry, game,
                                    std::min(config_.integer("max_games"), kMaxTestPositions));
      current.positions = std::ssize(*positions);
      current.mistakes = count_mistakes(
          experiment.registry, game, agent_with(current.network, /*label=*/"")->spec, *positions);
    }
    store_generation(writer, next, current, step.stores_network);
  }
}

}  // namespace pitlab::internal
