#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/analysis/plan.hpp>
#include <pitlab/experiments/report/results/tally.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/referee.hpp>

namespace pitlab::internal {
namespace {

Schedule::Lineup analysis_stage(const Config& config) {
  Schedule::Lineup stage{config.agents("agents"), {}, config.pairs("games_per_pairing")};
  const auto count = static_cast<int>(stage.agents.size());
  for (int agent = 0; agent < count; ++agent) stage.meetings.emplace_back(agent, agent);
  if (recommends_rules(config)) stage.meetings.emplace_back(count - 1, 0);
  return stage;
}

// Plays one agent's extra rounds under one rule set. Self-play is the same from either side, so
// player 1 starts them all.
class RoundSampler {
 public:
  RoundSampler(const Experiment& experiment, std::size_t rule_set, const AgentConfig& agent)
      : registry_(experiment.registry),
        game_(*experiment.games[rule_set]),
        config_(round_config(experiment, rule_set)),
        games_(load_games(registry_, config_)),
        agent_(std::make_shared<const AgentConfig>(
            AgentConfig{agent.label, experiment.config().spec_of(agent, rule_set)})),
        empty_{game_.text(),
               experiment.config().budgets[rule_set],
               agent.label,
               static_cast<int>(config_.opening_line_count()) + 1,
               0,
               {}},
        margins_(empty_.holes),
        // At the most, these rounds about double the run's time.
        max_rounds_(std::max<std::size_t>(ExtraRounds::kEnoughToCallEndless,
                                          experiment.config().integer("games_per_pairing") *
                                              game_.max_rounds() / empty_.holes)) {}

  void add(const ExtraRounds& rounds) {
    std::ranges::copy(rounds.margins, std::back_inserter(margins_.at(rounds.owned)));
  }

  // Plays more rounds from each division from which no way to the match's end is known yet.
  std::vector<ExtraRounds> play_batch() {
    constexpr std::size_t kMinRounds = 32;
    constexpr std::size_t kMaxRounds = 256;
    const std::vector<bool> ends = leads_to_an_end();
    std::vector<ExtraRounds> batch;
    for (int owned = 1; owned < empty_.holes; ++owned) {
      const std::size_t played = margins_[owned].size();
      if (ends[owned] || played >= max_rounds_) continue;
      batch.emplace_back(empty_).owned = owned;
      batch.back().margins.resize(std::clamp(played, kMinRounds, kMaxRounds));
    }
    parallel_for(batch.size(), [&](std::size_t i, int /*thread*/) { play(batch[i]); });
    for (const ExtraRounds& rounds : batch) add(rounds);
    return batch;
  }

 private:
  // A match that begins in its last round is one round long.
  static Config round_config(const Experiment& experiment, std::size_t rule_set) {
    Spec rules = Spec::parse(experiment.games[rule_set]->plain().text());
    rules.set("max_rounds", "2");
    const auto game = experiment.registry.load_game(rules);
    Json json{{"experiment", ""}, {"game", {game->text()}}, {"seed", experiment.config().seed}};
    if (experiment.config().clock) json["clock"] = experiment.config().json()["clock"];
    for (const AnyState& start :
         experiment.registry.knowledge(game->name()).second_round_starts(*game))
      json["openings"]["list"].push_back(game->position_text(start));
    return Config(json_text(json));
  }

  void play(ExtraRounds& rounds) const {
    Referee referee(registry_, config_, games_);
    std::int64_t number = std::ssize(margins_[rounds.owned]);
    for (int& margin : rounds.margins) {
      const std::int64_t opening = number++ * config_.opening_line_count() + rounds.owned - 1;
      const GameRecord record = referee.play({0, opening, agent_, agent_}, /*id=*/0);
      // A forfeit loses the match, as losing every counter does.
      margin = record.ending == Ending::kByForfeit
                   ? (record.half_points - 1) * games_[0]->max_margin()
                   : static_cast<int>(games_[0]->margin(referee.match().state()).value());
    }
  }

  // By the starter's holes. A step counts once it has been seen a few times, since the chance of
  // one that was seen only once is little better than a guess.
  [[nodiscard]] std::vector<bool> leads_to_an_end() const {
    constexpr double kMinSightings = 5;
    std::vector<bool> ends(empty_.holes);
    for (int pass = 1; pass < empty_.holes; ++pass) {
      for (int owned = 1; owned < empty_.holes; ++owned) {
        if (ends[owned]) continue;
        double sightings = 0;
        for (const int margin : margins_[owned]) {
          for (const RoundTransition& next : game_.round_transitions(/*starter=*/1, margin)) {
            if (next.winner != 0 ||
                ends[next.starter == 1 ? next.owned : empty_.holes - next.owned])
              sightings += next.chance;
          }
        }
        if (sightings >= kMinSightings) ends[owned] = true;
      }
    }
    return ends;
  }

  const Registry& registry_;
  const AnyGame& game_;
  Config config_;
  GameList games_;
  AgentPointer agent_;
  ExtraRounds empty_;
  std::vector<std::vector<int>> margins_;  // By the starter's holes.
  std::size_t max_rounds_;                 // From one division.
};

void play_extra_rounds(Executor& executor, const std::vector<ExtraRounds>& stored,
                       std::size_t rule_set, const AgentConfig& agent) {
  RoundSampler sampler(executor.experiment(), rule_set, agent);
  for (const ExtraRounds& rounds : stored) {
    if (rounds.is_of(executor.experiment().config(), rule_set, agent.label)) sampler.add(rounds);
  }
  for (auto batch = sampler.play_batch(); !batch.empty(); batch = sampler.play_batch()) {
    const std::int64_t next = executor.writer().first_gap(Series::kNotes, 0).first;
    Batch notes{next, next};
    std::string bytes;
    ByteWriter{bytes}(batch);
    notes.add_note(bytes);
    executor.writer().add(Series::kNotes, notes);
  }
}

}  // namespace

AnalysisPlan::AnalysisPlan(const std::vector<Config>& configs)
    : Schedule(configs, analysis_stage) {}

std::vector<ExtraRounds> AnalysisPlan::extra_rounds(Store& store) const {
  std::vector<ExtraRounds> all;
  for (std::int64_t id = 0; const auto note = store.note(id); ++id) ByteReader{*note}(all);
  return all;
}

void AnalysisPlan::play(Executor& executor) const {
  const Experiment& experiment = executor.experiment();
  const Config& config = experiment.config();
  const auto is_match = [&](const auto& game) {
    return game->max_rounds() > 1 &&
           experiment.registry.knowledge(game->name()).second_round_starts;
  };
  if (std::ranges::none_of(experiment.games, is_match)) return executor.play(0, games());
  std::map<std::pair<std::size_t, std::string>, double> at_limit;  // By rule set and agent.
  executor.play(0, games(), [&](const GamePair& pair) {
    for (const GameRecord& game : pair) {
      if (game.ending == Ending::kByRoundLimit && game.players[0] == game.players[1])
        ++at_limit[{config.find_rule_set(game.game, game.budget), std::string(game.players[0])}];
    }
    return true;
  });
  const std::vector<ExtraRounds> stored = extra_rounds(executor.writer().store());
  for (std::size_t rule_set = 0; rule_set < config.games.size(); ++rule_set) {
    for (const AgentPointer& agent : agents_to_check()) {
      if (is_match(experiment.games[rule_set]) &&
          at_limit[{rule_set, agent->label}] >
              kMaxShareDecidedByLimit * config.real("games_per_pairing"))
        play_extra_rounds(executor, stored, rule_set, *agent);
    }
  }
}

}  // namespace pitlab::internal
