// A training's keys, and their checks.
#include <pitlab/agents/network/library.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/kinds/train/report.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

namespace pitlab::internal {
namespace {

constexpr const char* kTrainStarter = R"({
  // Learns an evaluation from self-play, then tests it on fresh games against the untrained agent.
  "experiment": "train",
  "game": "choko:double_capture=true",
  "agent": "alphabeta:nodes=200,quiescence=true",  // The search that plays; or "mcts".
  "max_games": 20000,  // More games make it stronger.
  "validation_games": 1000,
  "seed": 1
}
)";

void read_train(ConfigReader& reader) {
  const AnyGame& game = *reader.games[0];
  const Document usual(reader.root.find("budget") ? R"("alphabeta:quiescence=true")"
                                                  : R"("alphabeta:nodes=200,quiescence=true")",
                       "the default agent");
  reader.place_of("game").blame([&] {
    static_cast<void>(reader.registry.describe_agent("alphabeta", game.name()));
    return Weights::untrained(game, 1, 0);
  });
  Json agent = reader.agent(reader.root.find("agent").value_or(usual.root()));
  if (!takes_network(reader.registry.describe_agent(agent["type"], game.name())))
    reader.place_of("agent").fail("only alphabeta and mcts can be trained");
  if (agent.value("evaluator", "none") != "none")
    reader.place_of("agent").fail("with an evaluator, the search would never ask the network");
  if (agent["type"] == "mcts" && game.margin(game.start())) {
    if (agent.value("reward", "auto") == "win")
      reader.place_of("agent").fail("the network learns margins here, so reward must be margin");
    agent["reward"] = "margin";
  }
  reader.resolved["agent"] = agent;
  if (const auto opponents = reader.root.find("opponents"))
    reader.resolved["opponents"] = reader.agents(*opponents);
}

void check_train(const ConfigReader& reader, const Config& config) {
  reserve_names(reader, config, {TrainPlan::kTrainedLabel, TrainPlan::kUntrainedLabel});
}

}  // namespace

Kind train_kind() {
  using Holds = ConfigForm::Part::Holds;
  return {{.name = "train",
           .summary = "Learns an evaluation from self-play, then tests it on fresh games.",
           .starter = kTrainStarter,
           .keys = {ConfigForm::Key::games("max_games", 20000, 2, "games of self-play"),
                    ConfigForm::Key::games("checkpoint_games", 200, 2,
                                           "games of each checkpoint against each opponent"),
                    ConfigForm::Key::games("validation_games", 1000, 4,
                                           "further games that test the result", true),
                    {Option::integer("hidden", 128, 1, Weights::kMostHidden,
                                     "hidden units, unless the agent brings a network")},
                    {Option::real("learning_rate", 0.003, 1e-6, 0.1, "at first; it falls to zero")},
                    {Option::real("lambda", 0.8, 0, 1,
                                  "0 learns the search's own value, and 1 the result")},
                    {Option::real("random_moves", 0.04, 0, 1,
                                  "the share of self-play's moves that are random")}},
           .parts = {{.name = "agent", .holds = Holds::kAgent, .required = false},
                     {.name = "opponents", .holds = Holds::kAgents, .required = false}},
           .distinct_openings = true,
           .read = read_train,
           .check = check_train},
          "Training",
          [](const auto& configs) { return std::make_shared<TrainPlan>(configs.back()); },
          make_train_reporter};
}

}  // namespace pitlab::internal
