// Internal. The sections of an analysis's report that compare rule sets and openings.
#pragma once

#include <pitlab/experiments/kinds/analysis/rule_grid.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>

namespace pitlab::internal {

// A clause such as "the first player has the advantage". Only games from the true start can show
// an advantage. Any others show whom their openings favour.
std::string verdict_text(Fairness::Verdict verdict, const Config& config);
// The same, except that one game repeated is described. Its wide interval would suggest a fair
// game.
std::string verdict_text(const Fairness& fairness, const Config& config);

// Adds the section "Which rules are fairest", fairness.csv and option_effects.csv.
void rank_rule_sets(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                    Report& report);
// Adds the section "The recommended rules", and cures.csv.
void recommend_rules(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                     Report& report);
// Adds the section "The advantage by skill", and skill_trend.csv.
void present_skill_trends(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                          Report& report);
// Adds the section "Where the game becomes fair", and balance.csv.
void present_fair_values(const RuleGrid& grid, const Tally& tally, const Measures& measures,
                         Report& report);
// Adds a section that summarises opening_scores.csv.
void present_openings(const GameList& games, const Tally& tally, const Measures& measures,
                      Report& report);

}  // namespace pitlab::internal
