// The experiment "train": its config keys, their checks, and its report.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

std::string train_starter(const StarterGame& game) {
  // Fitting the network costs about as much as the games, and an iteration as much as a few nodes.
  const int cost_of_move = game.has_alphabeta() ? 40 : 150;
  return fmt::format(R"({{
  // How much does a network learn from self-play? At the end it plays fresh games against the
  // same search without a network, and only those games give the gain.
  "experiment": "train",
  "game": {},
  "agent": "{}",  // The search that plays.{}
  "max_games": {},  // A strong network needs 100000 or more. Raise this to extend the training.
  "checkpoint_games": 100,
  "validation_games": 400,
  "seed": 1
}}
)",
                     game.quoted(),
                     game.has_alphabeta() ? "alphabeta:nodes=100,quiescence=true,history=true"
                                          : "mcts:iterations=100",
                     game.preset() ? R"(
  // To measure it against a preset, add "opponents": ["alphabeta:preset=strong-1,nodes=100"].)"
                                   : "",
                     game.games_for(cost_of_move, 20000));
}

// Null if the agent starts from material alone.
NetworkPointer starting_network(const Registry& registry, const AnyGame& game, const Spec& agent) {
  const Options options = registry.agent_options(game.name(), agent);
  if (!options.has("network")) return nullptr;
  return registry.network_for(game, options.text("network"));
}

// A network that the agent brings has its own size, and is what the result is measured against.
void read_starting_network(const ConfigReader& reader) {
  if (const auto node = reader.root.find("baseline"))
    reader.resolved["baseline"] = read_label(*node, node->scalar());
  const Spec agent = agent_config(reader.resolved["agent"]).spec;
  const NetworkPointer network = starting_network(reader.registry, *reader.games[0], agent);
  if (!network) return;
  const int hidden = network->weights().hidden;
  if (reader.root.find("hidden") && reader.resolved["hidden"] != hidden) {
    reader.node_for("hidden").fail(fmt::format(
        "the agent's network has {} hidden units, and training cannot change that; leave out "
        "\"hidden\", or the network",
        hidden));
  }
  reader.resolved["hidden"] = hidden;
  if (reader.resolved["agent"].value("network", "") == kUntrainedNetwork) return;
  if (!reader.resolved.contains("baseline")) reader.resolved["baseline"] = "starting network";
  // At the rate that suits a new network, a trained one forgets more than a short run teaches it.
  if (!reader.root.find("learning_rate")) reader.resolved["learning_rate"] = 0.0002;
}

// Release 1.1.0 learnt in another way, and its configs lack the keys of today's.
std::optional<std::string> older_method(const Config& stored, const Config& /*wanted*/) {
  if (stored.has("start_plies")) return {};
  return "an earlier release began this training, by another method. To train further, start a "
         R"(new run with {"file": ".../trained_agent.json"} as its agent)";
}

void read_train(ConfigReader& reader) {
  const AnyGame& game = *reader.games[0];
  if (game.has_pie_or_komi())
    reader.node_for("game").fail(
        "train without pie and komi; the searches apply both to a network of the plain game");
  const bool has_budget = reader.root.find("budget").has_value();
  const char* by_alphabeta = has_budget ? R"("alphabeta:quiescence=true,history=true")"
                                        : R"("alphabeta:nodes=100,quiescence=true,history=true")";
  const char* by_mcts = has_budget ? R"("mcts")" : R"("mcts:iterations=100")";
  const Document default_agent(
      reader.registry.plays("alphabeta", game.name()) ? by_alphabeta : by_mcts,
      "the default agent");
  // This throws for a game that cannot be learnt.
  reader.node_for("game").locate_errors([&] { return Weights::untrained(game, 1, 0); });
  Json agent =
      reader.agent(reader.root.find("agent").value_or(default_agent.root()),
                   {{{"network", {std::string(kUntrainedNetwork)}}}, /*trains_network=*/true});
  if (agent.contains(kPerGameKey))
    reader.node_for("agent").fail("a training has one game, so its agent takes no per_game");
  if (!takes_network(reader.registry.describe_agent(agent["type"], game.name())))
    reader.node_for("agent").fail("only alphabeta and mcts can be trained");
  Spec learner = agent_config(agent).spec;
  learner.set("network", std::string(kUntrainedNetwork));
  if (agent.value(kEvaluationOption, "none") != "none")
    reader.node_for("agent").fail("the network that is trained takes the place of its evaluation");
  if (const auto reason = reader.registry.why_inactive(game, learner, "network"))
    reader.node_for("agent").fail("the search would never ask the network that it trains. " +
                                  *reason);
  if (agent["type"] == "mcts" && game.margin(game.start())) {
    if (agent.value("reward", "auto") == "win")
      reader.node_for("agent").fail("the network learns margins here, so reward must be margin");
    agent["reward"] = "margin";
  }
  reader.resolved["agent"] = agent;
  read_starting_network(reader);
  reader.read_opponents();
}

void check_train(const ConfigReader& reader, const Config& config) {
  const std::string baseline = TrainPlan::baseline_label(config);
  if (baseline == TrainPlan::kTrainedLabel)
    reader.node_for("baseline").fail("that name is kept for the result");
  refuse_reserved_labels(reader, config, {TrainPlan::kTrainedLabel, baseline});
}

// Writes the latest network, an agent that uses it, the learning curve and the validated gain.
class TrainReporter final : public Reporter {
  using Phase = TrainingSchedule::Phase;

 public:
  explicit TrainReporter(const Context& context) : Reporter(context), plan_(run_.configs()) {
    report_.declare("learning", learning_row(0, {}, "", kNoInterval), /*in_json=*/true);
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    const Phase& phase = plan_.schedule().phase_of(pair.number());
    if (phase.kind == Phase::Kind::kValidation) {
      if (pair.number() >= plan_.trials()) validation_.add(pair, opening);
    } else if (phase.kind == Phase::Kind::kSelfPlay) {
      for (const GameRecord& record : pair)
        playing_nanoseconds_ += record.effort[0].nanoseconds + record.effort[1].nanoseconds;
    } else {
      const std::size_t opponents = plan_.opponents().size();
      checkpoint_results_.resize(opponents, PairingResults());
      add_pair(checkpoint_results_[(pair.number() - phase.first_pair) % opponents], pair, opening);
      if (pair.number() + 1 == phase.end_pair) add_checkpoint(phase.generation);
    }
    return true;
  }

  void conclude(bool complete) override {
    Json agent;
    Section& section = report_.section("Training", Section::Order::kAnswer);
    if (const auto gain = validation_.report(
            complete, "The trained agent",
            starts_from_network() ? "the starting network" : "the untrained agent", report_))
      section.findings.push_back({*gain});
    if (latest_) {
      agent = config_.json()["agent"];
      const AgentPointer original = config_.agents("agent")[0];
      agent["name"] = original->given_name().value_or(TrainPlan::kTrainedLabel);
      agent["network"] = "network.safetensors";
      // The new network is of these rules, and takes the place of the weighted features.
      for (const auto& setting : original->spec.settings) {
        if (setting.first == "transfer" || setting.first.starts_with("weight_"))
          agent.erase(setting.first);
      }
      refer_to_copies(config_, agent);
      report_.file("network.safetensors").write(latest_->network->bytes());
      report_.file("trained_agent.json").write(json_text(agent) + '\n');
      section.findings.push_back(
          {fmt::format("network.safetensors has learnt from {} games, in {} of processor time (see "
                       "trained_agent.json).",
                       games_learnt_, duration_text(seconds_learnt_))});
      Table shown;
      for (const Table& curve : curves_) shown.insert(shown.end(), curve.begin(), curve.end());
      section.tables.push_back({shown, "The learning curve"});
      section.chart = {"Games of self-play", "Score (%)", scores_, {{50, ""}}};
    } else {
      section.findings.push_back({"The training has not reached its first checkpoint."});
    }
    if (complete) validation_.note_extension("Training", report_);
    report_.add_json_field("trained_agent", agent);
  }

  [[nodiscard]] RatingOptions rating_options() const override {
    return validation_.rating_options();
  }

 private:
  [[nodiscard]] bool starts_from_network() const {
    const auto options =
        known_options(registry_, run_.games()[0].get(), config_.agents("agent")[0]->spec);
    if (!options) return config_.has("baseline");
    return options->has("network") && options->text("network") != kUntrainedNetwork;
  }

  static Interval mistake_rate(const Generation& trained) {
    return binomial_interval(static_cast<double>(trained.mistakes),
                             static_cast<double>(trained.positions));
  }

  [[nodiscard]] Row learning_row(int generation, const Generation& trained,
                                 const std::string& opponent, const Interval& score) const {
    return {{"game", config_.games[0]},       {"generation", generation},
            {"games", games_learnt_},         {"cpu_s", seconds_learnt_},
            {"opponent", opponent},           {"score", score},
            {"positions", trained.positions}, {"mistake_rate", mistake_rate(trained)}};
  }

  void add_checkpoint(int generation) {
    const Generation& trained = latest_.emplace(Generation::read(run_.store(), generation));
    games_learnt_ = plan_.schedule().step_to(generation).games_learnt;
    seconds_learnt_ =
        static_cast<double>(playing_nanoseconds_ + trained.learning_nanoseconds) / 1e9;
    for (std::size_t i = 0; i < checkpoint_results_.size(); ++i) {
      const std::string& opponent = plan_.opponents()[i]->label;
      const Interval score = wilson_interval(checkpoint_results_[i].agent_score());
      report_.add("learning", learning_row(generation, trained, opponent, score));
      scores_[i].name = "against " + opponent;
      scores_[i].points.push_back({static_cast<double>(games_learnt_),
                                   {100 * score.value, 100 * score.low, 100 * score.high}});
      Row& shown = curves_[i].emplace_back(Row{{"against", opponent},
                                               {"games", games_learnt_},
                                               {"time", duration_text(seconds_learnt_)},
                                               {"score", percent_text(score)}});
      if (trained.positions > 0) shown.add("mistakes", percent_text(mistake_rate(trained)));
    }
    checkpoint_results_.clear();
  }

  TrainPlan plan_;
  Validation validation_{run_, {TrainPlan::kTrainedLabel, TrainPlan::baseline_label(config_)}};
  std::int64_t playing_nanoseconds_ = 0;
  std::vector<PairingResults> checkpoint_results_;  // By opponent.
  // The remaining members describe the run up to its last complete checkpoint.
  std::optional<Generation> latest_;
  std::int64_t games_learnt_ = 0;
  double seconds_learnt_ = 0;
  std::vector<Table> curves_{plan_.opponents().size()};  // By opponent.
  std::vector<Chart::Series> scores_{plan_.opponents().size()};
};

}  // namespace

Kind train_kind() {
  using Holds = ConfigForm::Part::Holds;
  return {
      {.name = "train",
       .summary = "Learns an evaluation from self-play, then tests it on fresh games.",
       .starters = {{"train", "choko:double_capture=true", train_starter}},
       .keys =
           {ConfigForm::Key::games("max_games", 20000, 2, "games of self-play",
                                   /*may_increase=*/true),
            ConfigForm::Key::games("checkpoint_games", 200, 2,
                                   "games of each checkpoint against each opponent"),
            ConfigForm::Key::games("validation_games", 1000, 4,
                                   "further games that test the result", /*may_increase=*/true),
            {Option::integer("hidden", 128, 1, Weights::kMaxHidden,
                             "hidden units, unless the agent brings a network")},
            {Option::unset(
                "baseline", Option::Kind::kText,
                "the agent's name before training (default: untrained, or starting network)")},
            {Option::real("learning_rate", 0.002, 1e-6, 0.1,
                          "the first step size, which falls to zero; from a starting network the "
                          "default is 0.0002")},
            {Option::real("weight_decay", 0.2, 0, 5, "how fast the weights shrink, as in AdamW")},
            {Option::boolean("policy", true, "also learn priors for the moves, which MCTS uses")},
            {Option::real("lambda", 0.7, 0, 1,
                          "the lambda of the target: 0 learns the search's own value, and 1 the "
                          "game's result")},
            {Option::real("discount", 0.995, 0.5, 1,
                          "the factor by which a result shrinks for each ply before it, in a game "
                          "without margins")},
            {Option::integer("start_plies", 20, 0, 10000,
                             "self-play starts after 0 to this many random plies")},
            {Option::real("random_moves", 0.04, 0, 1,
                          "the share of the later moves of self-play that are random")}},
       .parts = {{.name = "agent",
                  .holds = Holds::kAgent,
                  .help = "the search that plays, alphabeta or mcts; by default "
                          "alphabeta:nodes=100,quiescence=true,history=true, or "
                          "mcts:iterations=100 in a game with chance",
                  .required = false},
                 {.name = "opponents",
                  .holds = Holds::kAgents,
                  .help = "a list of agents for the checkpoints and the result to play; by "
                          "default, the agent before training",
                  .required = false}},
       .distinct_openings = true,
       .read = read_train,
       .check = check_train,
       .conflict = older_method},
      "Training",
      [](const auto& configs) { return std::make_shared<TrainPlan>(configs); },
      make_reporter<TrainReporter>,
      {"learning.csv", "network.safetensors", "trained_agent.json"}};
}

}  // namespace pitlab::internal
