// Recommends one of an analysis's rule sets, as the cure for an unfair game.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/analysis/sections.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

// A rule set, as the strongest agent plays it.
struct Cure {
  std::size_t rule_set;
  Interval score;  // The first player's, in self-play.
  double draws;
  Interval skill;               // The strongest agent's score against the weakest.
  std::optional<double> exact;  // The first player's score with perfect play.

  [[nodiscard]] bool skill_decides() const { return skill.low > 0.5; }
  // The share of games that the worse seat wins, at this score. Bias and draws both lower it.
  [[nodiscard]] double worse_seats_wins(double at) const {
    return std::min(at, 1 - at) - draws / 2;
  }
  [[nodiscard]] double merit() const { return worse_seats_wins(score.value); }
  [[nodiscard]] double highest_merit() const {
    return worse_seats_wins(std::clamp(0.5, score.low, score.high));
  }
};

// Best first. A rule set whose matches do not end has no score, and is left out.
std::vector<Cure> ranked_cures(const Tally& tally, const Measures& measures) {
  const int strongest = static_cast<int>(tally.labels().size()) - 1;
  std::vector<Cure> cures;
  for (std::size_t i = 0; i < tally.config().games.size(); ++i) {
    const Fairness* fairness = measures.self_play(i, strongest);
    const auto skill = tally.pairings().find({i, strongest, 0});
    const auto score =
        fairness != nullptr ? fairness->estimate(FairnessMeasure::kWithoutLimit) : std::nullopt;
    if (!score || skill == tally.pairings().end()) continue;
    const PairingResults& results = tally.pairings().at(fairness->key).results;
    cures.push_back({i, wilson_interval(*score),
                     static_cast<double>(results.first_player_outcomes()[1]) /
                         static_cast<double>(results.games()),
                     wilson_interval(skill->second.results.agent_score()),
                     measures.exact[i].reference.score});
  }
  std::ranges::stable_sort(cures, std::greater(), [](const Cure& cure) {
    return std::pair(cure.skill_decides(), cure.merit());
  });
  return cures;
}

std::vector<Finding> cure_findings(const RuleGrid& grid, const Tally& tally,
                                   const std::vector<Cure>& cures) {
  const Cure& best = cures[0];
  const std::string& strongest = tally.labels().back();
  if (!best.skill_decides()) {
    return {
        {fmt::format("No rule set can be recommended: under none is {} shown to beat {}. List "
                     "the agents from weakest to strongest, and further apart.",
                     strongest, tally.labels()[0])}};
  }
  std::vector<Finding> findings{{fmt::format(
      "Recommended: {}. {}, as {} plays itself, the first player scores {} and {} of games are "
      "drawn. That agent scores {} against {}.",
      grid.label(best.rule_set),
      tally.config().from_true_start() ? "From the true start" : "After the openings", strongest,
      percent_text(best.score), percent_text(best.draws), percent_text(best.skill.value),
      tally.labels()[0])}};
  if (best.score.low > 0.5 || best.score.high < 0.5) {
    findings[0].text += fmt::format(" It is the best of these, but still favours player {}.",
                                    best.score.value > 0.5 ? 1 : 2);
  }
  if (best.exact == 0.0 || best.exact == 1.0)
    findings[0].text +=
        fmt::format(" With perfect play, though, player {} wins.", *best.exact > 0 ? 1 : 2);
  std::vector<std::string> rivals;
  for (const Cure& cure : std::span(cures).subspan(1)) {
    if (cure.skill_decides() && cure.highest_merit() >= best.merit())
      rivals.push_back(grid.label(cure.rule_set));
  }
  if (!rivals.empty())
    findings.push_back(
        {fmt::format("These games do not show it to be better than {}.", fmt::join(rivals, "; "))});
  return findings;
}

}  // namespace

void recommend_rules(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                     Report& report) {
  const std::vector<Cure> cures = ranked_cures(tally, measures);
  const bool has_best = !cures.empty() && cures[0].skill_decides();
  report.add_json_field("recommended",
                        has_best ? Json(tally.config().games[cures[0].rule_set]) : Json());
  if (cures.empty()) return;
  Table table;
  for (const Cure& cure : cures) {
    report.add("cures", {game_columns(tally.config(), cure.rule_set),
                         {"label", grid.label(cure.rule_set)},
                         {"score", cure.score},
                         {"draws", cure.draws},
                         {"skill_score", cure.skill},
                         {"exact_score", cure.exact},
                         {"recommended", has_best && table.empty()}});
    table.push_back(
        {{"rule set", grid.label(cure.rule_set)},
         {"first player", percent_text(cure.score)},
         {"draws", percent_text(cure.draws)},
         {"strong v weak", percent_text(cure.skill.value)},
         {"perfect", cure.exact ? percent_text(*cure.exact, /*decimals=*/0) : "unknown"}});
  }
  Section& section = report.section("The recommended rules", Section::Order::kAnswer);
  section.findings = cure_findings(grid, tally, cures);
  section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"fairness"});
}

}  // namespace pitlab::internal
