// The configs that `pitlab init analysis` and `pitlab init fairness` write.
#include <pitlab/experiments/kinds/analysis/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace pitlab::internal {
namespace {

// The lines of a config that list three agents of rising skill, up to `most` iterations.
std::string agents_by_skill(int most) {
  return fmt::format(
      R"(  // The list makes one agent for each budget. Keep the strongest last.
  // For stronger play, raise the budgets. A preset may play the same game every time.
  "agents": [{{"type": "mcts", "iterations": [{}, {}, {}]}}],)",
      std::max(most / 25, 2), most / 5, most);
}

std::string analysis_starter(const StarterGame& game) {
  return fmt::format(R"({{
  // Does the first player have an advantage, and does it depend on skill?
  // Each agent plays itself from the true start. The run's summary.md also has the games' length and
  // draws, and the outcomes of any rounds.
  "experiment": "analysis",
  "game": {},  // Or a list of rule sets to compare.
{}
  "games_per_pairing": 400,
  "seed": 1
}}
)",
                     game.quoted(), agents_by_skill(game.iterations_for(600)));
}

// The fair komi is the first player's median margin. The outer values make sure that it is
// bracketed, although the sample is small.
std::set<double> komi_to_try(const StarterGame& game, int iterations) {
  const std::vector<double> margins = game.sample_margins(iterations);
  const double most = game.rules().max_margin() - 0.5;
  std::set<double> values;
  for (const std::size_t percentile : {30, 43, 50, 57, 70})
    values.insert(std::min(margins[margins.size() * percentile / 100] + 0.5, most));
  return values;
}

std::string fairness_starter(const StarterGame& game) {
  const AnyGame& rules = game.rules();
  const std::string plain = game.quoted({"pie", "komi"});
  const int iterations = game.iterations_for(2400);
  std::string others;
  if (rules.margin(rules.start()) && rules.max_rounds() <= 1) {
    others += fmt::format(
        ",\n    // Komi is subtracted from player 1's margin. A half rules out draws.\n"
        "    {{\"type\": {}, \"komi\": [{}]}}",
        plain, fmt::join(komi_to_try(game, iterations), ", "));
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
                     plain, others, agents_by_skill(iterations));
}

}  // namespace

std::vector<Starter> analysis_starters() {
  return {{"analysis", "jimafesosh:max_rounds=1", analysis_starter},
          {"fairness", "jimafesosh:gambit=never,max_rounds=1", fairness_starter}};
}

}  // namespace pitlab::internal
