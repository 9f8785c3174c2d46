// The experiment "tournament": a round robin, a gauntlet or a ladder.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/tournament/ladder.hpp>
#include <pitlab/experiments/runner/schedule.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

// Agents that are near each other in strength, whatever the game.
std::string close_agents(const StarterGame& game) {
  if (!game.preset()) {
    return R"(    {"name": "uct", "type": "mcts"},
    {"name": "uct-greedier", "type": "mcts", "exploration": 0.7},
    {"name": "ucb1-tuned", "type": "mcts", "selection": "ucb1_tuned"})";
  }
  return fmt::format(R"({},
    {{"name": "alphabeta", "type": "alphabeta", "preset": "{}"}})",
                     game.preset_and_rival(), *game.preset());
}

std::string tournament_starter(const StarterGame& game) {
  return fmt::format(R"({{
  // Which of these agents is strongest, given equal time? Every agent plays every other.
  // `pitlab list` names the games and agents, and `pitlab list mcts` gives one's options.
  "experiment": "tournament",
  "game": {},
  "agents": [
{}
  ],
  // Each agent gets this much processor time for a move. Timed games differ from run to run.
  "budget": {{"cpu_ms": {:g}}},
  // Each opening is played twice, with the seats swapped. To extend the run, raise this number or
  // add an agent, and run the config again.
  "games_per_pairing": 100,
  "openings": {{"random_plies": {}}},
  "seed": 1
}}
)",
                     game.quoted(), close_agents(game), game.milliseconds_for(300),
                     game.random_plies());
}

bool is_gauntlet(const Config& config) { return config.text("format") == "gauntlet"; }

void read_tournament(ConfigReader& reader) {
  const Json& agents = reader.read_agents();
  if (agents.size() < 2) {
    reader.node_for("agents").fail(
        R"(a tournament needs two agents or more; for self-play, use "experiment": "analysis")");
  }
  if (!reader.resolved.contains("anchor")) return;
  const std::string anchor = reader.resolved["anchor"];
  std::vector<std::string> labels;
  for (const Json& agent : agents) labels.push_back(agent["name"]);
  reader.resolved["anchor"] = reader.node_for("anchor").locate_errors(
      [&] { return labels[index_of_label(labels, anchor)]; });
}

std::optional<std::string> gauntlet_conflict(const Config& stored, const Config& wanted) {
  const std::string before = json_text(stored.agents("agents")[0]->label);
  const std::string after = json_text(wanted.agents("agents")[0]->label);
  if (!is_gauntlet(stored) || before == after) return {};
  return fmt::format("the gauntlet's first agent: the run has {}, the config has {}", before,
                     after);
}

Schedule::Lineup tournament_stage(const Config& config) {
  Schedule::Lineup stage{config.agents("agents"), {}, config.pairs("games_per_pairing")};
  const auto count = static_cast<int>(stage.agents.size());
  const int challengers = is_gauntlet(config) ? 1 : count;
  for (int one = 0; one < challengers; ++one) {
    for (int other = one + 1; other < count; ++other) stage.meetings.emplace_back(one, other);
  }
  return stage;
}

std::shared_ptr<const Plan> tournament_plan(const std::vector<Config>& configs) {
  if (configs.back().text("format") == "ladder") return std::make_shared<Ladder>(configs);
  return std::make_shared<Schedule>(configs, tournament_stage);
}

struct TournamentReporter final : Reporter {
  using Reporter::Reporter;

  [[nodiscard]] RatingOptions rating_options() const override {
    if (!config_.has("anchor")) return {};
    const auto agents = config_.agents("agents");
    return {std::ranges::find(agents, config_.text("anchor"), &AgentConfig::label) -
            agents.begin()};
  }
};

}  // namespace

Kind tournament_kind() {
  return {
      {.name = "tournament",
       .summary = "Agents play each other, and are rated.",
       .starters = {{"tournament", "choko:double_capture=true", tournament_starter}},
       .keys = {ConfigForm::Key::games("games_per_pairing", 100, 2, "games between each two agents",
                                       /*may_increase=*/true),
                {Option::choice("format", {"round_robin", "gauntlet", "ladder"},
                                "in a gauntlet the first agent plays each of the others; on a "
                                "ladder each plays those nearest in strength")},
                {.option = Option::unset(
                     "anchor", Option::Kind::kText,
                     "the name of the agent that is rated 0; without one, the mean rating is 0"),
                 .may_change = true}},
       .parts = {{.name = "agents",
                  .holds = ConfigForm::Part::Holds::kAgents,
                  .help = "a list of two agents or more",
                  .may_grow = true}},
       .rule_sets = ConfigForm::RuleSets::kGrowing,
       .read = read_tournament,
       .conflict = gauntlet_conflict},
      "Tournament",
      tournament_plan,
      make_reporter<TournamentReporter>};
}

}  // namespace pitlab::internal
