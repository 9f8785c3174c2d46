// The configs that `pitlab init analysis` and `pitlab init fairness` write.
#include <pitlab/experiments/kinds/analysis/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

// The lines of a config that list three agents of rising skill.
std::string agents_by_skill(const StarterGame& game, int games_of_strongest) {
  const int most = game.iterations_for(games_of_strongest);
  return fmt::format(
      R"(  // The list makes one agent for each budget. Keep the strongest last.{}
  "agents": [{{"type": "mcts", "iterations": [{}, {}, {}]}}],)",
      game.preset() ? "\n  // For stronger play, add \"preset\": \"" + *game.preset() + "\"." : "",
      std::max(most / 25, 2), most / 5, most);
}

std::string analysis_starter(const StarterGame& game) {
  return fmt::format(R"({{
  // Does the first player have an advantage, and does it depend on skill?
  // Each agent plays itself from the true start.
  "experiment": "analysis",
  "game": {},  // Or a list of rule sets to compare.
{}
  "games_per_pairing": 400,
  "seed": 1
}}
)",
                     game.quoted(), agents_by_skill(game, 600));
}

// Values of komi on both sides of the first player's usual margin.
std::vector<double> komi_to_try(const StarterGame& game) {
  const AnyGame& rules = game.rules();
  const int step = std::max(rules.max_margin() / 24, 1);
  const int middle = game.typical_margin();
  std::vector<double> values;
  for (int steps = -2; steps <= 2; ++steps) values.push_back(middle + steps * step + 0.5);
  std::erase_if(values, [&](double komi) { return std::abs(komi) >= rules.max_margin(); });
  return values;
}

std::string fairness_starter(const StarterGame& game) {
  const AnyGame& rules = game.rules();
  const std::string plain = game.quoted({"pie", "komi"});
  std::string others;
  if (rules.margin(rules.start()) && rules.max_rounds() <= 1) {
    others += fmt::format(
        ",\n    // Komi is subtracted from player 1's margin. A half rules out draws.\n"
        "    {{\"type\": {}, \"komi\": [{}]}}",
        plain, fmt::join(komi_to_try(game), ", "));
  }
  if (const auto handicap = game.handicap()) {
    others += fmt::format(
        ",\n    // A handicap is another start. Here player 1 has had to open with {}.\n"
        "    {{\"type\": {}, \"start\": {}}}",
        handicap->first, game.quoted({"pie", "komi", "start"}), handicap->second);
  }
  return fmt::format(R"({{
  // Which rule makes this game fair? The report recommends the one under which the strongest
  // agent wins as often from either side, draws seldom, and still beats the weakest.
  "experiment": "analysis",
  "recommend": true,
  "game": [
    {0},
    // Under the pie rule, player 2 may swap sides instead of his first move.
    {{"type": {0}, "pie": true}}{1}
  ],
{2}
  "games_per_pairing": 400,
  "seed": 1
}}
)",
                     plain, others, agents_by_skill(game, 2400));
}

}  // namespace

std::vector<Starter> analysis_starters() {
  return {{"analysis", "jimafesosh:max_rounds=1", analysis_starter},
          {"fairness", "jimafesosh:gambit=never,max_rounds=1", fairness_starter}};
}

}  // namespace pitlab::internal
