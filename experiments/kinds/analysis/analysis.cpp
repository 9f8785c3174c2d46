// The experiment "analysis": each agent plays itself, to measure the first player's advantage.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/analysis/plan.hpp>
#include <pitlab/experiments/kinds/analysis/sections.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

std::string fairness_finding(const Fairness& fairness, const std::vector<OpeningScore>& openings,
                             const Config& config) {
  if (fairness.limit_dominates()) {
    return fmt::format(
        "{}, {} The round limit decided {} of the matches that were played, so his score of {} in "
        "them depends on who started the last round.",
        config.openings_text(), fairness.match_finding,
        percent_text(fairness.share_decided_by_limit, 0),
        percent_text(wilson_interval(fairness.score)));
  }
  if (fairness.repeats_one_game) {
    return fmt::format("{}, {}. One game says little about how fair the rules are.",
                       config.openings_text(), verdict_text(fairness, config));
  }
  if (fairness.openings_differ) {
    const auto [low, high] =
        std::ranges::minmax(openings, {}, [](const auto& opening) { return opening.score.value; });
    return fmt::format(
        "the openings differ too much for one score. The first player's runs from {} after the "
        "opening {} to {} after {}.",
        percent_text(low.score), quote(low.text), percent_text(high.score), quote(high.text));
  }
  return fmt::format("{}, the first player scores {}, so {}.", config.openings_text(),
                     percent_text(wilson_interval(fairness.score)),
                     verdict_text(fairness.verdict(), config));
}

// `pairings` has each agent's self-play, with the strongest last.
std::string overall_finding(const std::vector<const Fairness*>& pairings, const Tally& tally,
                            bool cut_short) {
  const Config& config = tally.config();
  const std::string conditions =
      config.openings_text() + (cut_short ? ", in matches with no round limit" : "");
  const std::string verdict = verdict_text(*pairings.back(), config);
  const auto other = std::find_if(pairings.rbegin(), pairings.rend(), [&](const Fairness* one) {
    return verdict_text(*one, config) != verdict;
  });
  if (other == pairings.rend())
    return fmt::format("When each of the {} agents plays itself {}, {}.", pairings.size(),
                       conditions, verdict);
  return fmt::format("When the last agent, {}, plays itself {}, {}. But with {}, {}.",
                     tally.labels()[pairings.back()->key.agent], conditions, verdict,
                     tally.labels()[(*other)->key.agent], verdict_text(**other, config));
}

// Whether an agent's games favour a player who does not win with perfect play.
bool contradicts(const ExactValues::Value& exact, Fairness::Verdict verdict) {
  const std::optional<double> lead = exact.score ? *exact.score - 0.5 : exact.margin;
  return lead && ((verdict == Fairness::Verdict::kFirst && *lead <= 0) ||
                  (verdict == Fairness::Verdict::kSecond && *lead >= 0));
}

// `from` says which position `exact` is the value of, as in "from the true start".
void add_exact_findings(const AnyGame& game, const ExactValues::Value& exact,
                        const std::string& from, Section& section) {
  if (!exact.margin) return;
  const int max_rounds = game.max_rounds();
  constexpr std::array kResults{"the game is a draw", "the first player wins",
                                "the second player wins"};
  std::string result = kResults[winner_by(*exact.margin)];
  if (game.margin(game.start()))
    result = fmt::format("the first player's margin{} is exactly {}",
                         max_rounds > 0 ? " in round one" : "", margin_text(*exact.margin));
  section.findings.push_back(
      {.text = fmt::format("With perfect play {}, {}{}.", from, result, quiet_limit_clause(game)),
       .conditions = from});
  if (!exact.score || max_rounds <= 1) return;
  section.findings.push_back(
      {.text = fmt::format("With perfect play {} and no round limit, the first player's score in "
                           "the match is {}; one that never ends counts as a draw.",
                           from, percent_text(*exact.score)),
       .conditions = from});
}

// A forced first move is easy to overlook, and may explain the whole result.
std::string true_start_finding(const AnyGame& game) {
  const MoveList moves = game.legal_moves(game.start());
  if (moves.size() != 1)
    return "All games began from the true start, and the results hold from that position only.";
  return fmt::format("All games began from the true start, where the rules force the move {}.",
                     quote(game.move_text(moves[0])));
}

// The row of a match that the round limit often cuts short, where its score would mislead.
Row match_row(const std::string& agent, const Fairness& fairness) {
  return {{"agent", agent},
          {"first player, round one", percent_text(wilson_interval(fairness.round_one.value()))},
          {"predicted, no limit", fairness.without_limit_text()}};
}

Row self_play_row(const std::string& agent, const Fairness& fairness,
                  const PairingResults& results) {
  const auto [second_wins, draws, first_wins] = results.first_player_outcomes();
  const Interval score = wilson_interval(fairness.score);
  const bool has_elo = !fairness.openings_differ && score.value > 0 && score.value < 1;
  return {{"agent", agent},
          {"first player's score", fairness.openings_differ ? "by opening" : percent_text(score)},
          {"games", results.games()},
          {"first wins", first_wins},
          {"draws", draws},
          {"second wins", second_wins},
          {"in Elo",
           has_elo ? signed_text(elo_interval(score, static_cast<double>(results.games()))) : ""}};
}

void read_analysis(ConfigReader& reader) {
  const std::size_t agents = reader.read_agents().size();
  if (!reader.resolved.value("recommend", false)) {
    reader.resolved.erase("recommend");
  } else if (agents < 2 || reader.games.size() < 2 || reader.budgets.size() > 1) {
    reader.node_for("recommend")
        .fail(
            "this needs several rule sets, several agents from weakest to strongest, and no list "
            "of budgets");
  }
}

class AnalysisReporter final : public Reporter {
 public:
  using Reporter::Reporter;

  [[nodiscard]] bool wants_exact_values() const override { return true; }

  [[nodiscard]] bool answers_from_replays() const override { return true; }

  [[nodiscard]] RatingOptions rating_options() const override { return {.in_summary = false}; }

  void present(const Tally& tally, const Measures& measures) override {
    const RuleGrid grid(registry_, config_, run_.games());
    if (recommends_rules(config_)) recommend_rules(grid, tally, measures, report_);
    present_fair_values(grid, tally, measures, report_);
    rank_rule_sets(grid, tally, measures, report_);
    present_skill_trends(grid, tally, measures, report_);
    present_openings(run_.games(), tally, measures, report_);
    for (std::size_t rule_set = 0; rule_set < config_.games.size(); ++rule_set) {
      if (run_.games()[rule_set]) present_rule_set(tally, measures, rule_set);
    }
    present_round_outcomes(grid, tally, measures);
    if (!measures.differences.empty()) present_differences(tally, measures.differences);
  }

 private:
  void present_rule_set(const Tally& tally, const Measures& measures, std::size_t rule_set) {
    Section& section = report_.section(config_.title(rule_set));
    const bool cut_short = tally.limit_dominates(rule_set);
    Table table;
    std::vector<const Fairness*> pairings;
    std::vector<Finding> by_agent;
    for (std::size_t i = 0; i < measures.pairings.size(); ++i) {
      const Fairness& fairness = measures.pairings[i];
      if (fairness.key.game != rule_set || fairness.key.agent != fairness.key.opponent) continue;
      const std::string& agent = tally.labels()[fairness.key.agent];
      pairings.push_back(&fairness);
      table.push_back(
          cut_short ? match_row(agent, fairness)
                    : self_play_row(agent, fairness, tally.pairings().at(fairness.key).results));
      by_agent.push_back(
          {agent + ": " + fairness_finding(fairness, measures.openings[i], config_)});
      std::vector<std::string> remarks = measures.remarks[i];
      if (!fairness.limit_dominates() && !fairness.match_finding.empty())
        remarks.insert(remarks.begin(), fairness.match_finding);
      for (const std::string& remark : remarks)
        by_agent.push_back(
            {fmt::format("{}: {}, {}", agent, report_.conditions, remark), /*detail=*/true});
    }
    if (!table.empty()) section.tables.push_back({table, /*caption=*/"", /*tex_file=*/"standings"});
    if (table.size() > 1) section.findings.push_back({overall_finding(pairings, tally, cut_short)});

    // A section's first finding is its answer. Without an overall one, the agent's own comes first.
    const bool has_answer = !section.findings.empty();
    const ExactValues& exact = measures.exact[rule_set];
    const bool from_opening = !config_.from_true_start() && exact.played.margin;
    const ExactValues::Value& value = from_opening ? exact.played : exact.true_start;
    add_exact_findings(run_.game(rule_set), value,
                       from_opening ? report_.conditions : "from the true start", section);
    if ((from_opening || config_.from_true_start()) && !pairings.empty() && value.margin &&
        contradicts(value, pairings.back()->verdict()))
      section.findings.back().text += " So the advantage that was measured comes from mistakes.";
    section.findings.push_back(
        {config_.from_true_start()
             ? true_start_finding(run_.game(rule_set))
             : "These games were played " + report_.conditions +
                   ", so they do not show how fair the game is from its true start."});
    // With several agents, the table already has each one's score.
    for (Finding& finding : by_agent) finding.detail = finding.detail || has_answer;
    section.findings.insert(has_answer ? section.findings.end() : section.findings.begin(),
                            by_agent.begin(), by_agent.end());
  }

  void present_round_outcomes(const RuleGrid& grid, const Tally& tally, const Measures& measures) {
    Table table;
    for (std::size_t i = 0; i < measures.pairings.size(); ++i) {
      const PairingKey& key = measures.pairings[i].key;
      if (key.agent != key.opponent || measures.round_outcomes[i].empty()) continue;
      table.push_back({config_.games.size() > 1 ? Row("rule set", grid.label(key.game)) : Row(),
                       {"agent", tally.labels()[key.agent]},
                       measures.round_outcomes[i]});
    }
    if (table.empty()) return;
    Section& section = report_.section("Round outcomes");
    section.findings.push_back(
        {"These are all the rounds that were played, and not only the first of each match. \"Won "
         "by\" is the winner's mean margin."});
    section.tables.push_back({table});
  }

  void present_differences(const Tally& tally, const std::vector<RuleDifference>& differences) {
    constexpr std::size_t kMaxFindings = 10;
    auto& findings = report_.section("Differences between rule sets").findings;
    const auto doubtful =
        std::ranges::count_if(differences, [](const auto& found) { return !found.caveat.empty(); });
    findings.push_back({fmt::format(
        "The difference is significant in {} of {} comparisons, after a correction for their "
        "number.{} rule_differences.csv has them all.",
        std::ranges::count_if(differences, &RuleDifference::significant), differences.size(),
        doubtful > 0
            ? fmt::format(
                  " In {} of the comparisons, the matches could not show what the rules change.",
                  doubtful)
            : "")});
    for (const RuleDifference& found : differences) {
      if (!found.significant() || found.key.agent != found.key.opponent ||
          findings.size() > kMaxFindings)
        continue;
      const auto [value, low, high] = found.change;
      findings.push_back(
          {fmt::format("{}: against {}, {} moves the first player's {} by {} points, {}.",
                       tally.labels()[found.key.agent], config_.title(found.baseline),
                       config_.title(found.key.game), in_words(found.measure),
                       signed_text({100 * value, 100 * low, 100 * high}, 1), report_.conditions)});
    }
  }
};

}  // namespace

std::string verdict_text(Fairness::Verdict verdict, const Config& config) {
  constexpr std::array kOfTheGame{"the first player has the advantage",
                                  "the second player has the advantage",
                                  "no advantage shows either way"};
  constexpr std::array kOfOpenings{"player 1 scores above half", "player 2 scores above half",
                                   "neither player is shown to score above half"};
  if (verdict == Fairness::Verdict::kNone) return "too few matches end to show who is favoured";
  if (verdict == Fairness::Verdict::kEndless) return "matches can go on for ever";
  if (verdict == Fairness::Verdict::kOpeningsDiffer) return "the score depends on the opening";
  return (config.from_true_start() ? kOfTheGame : kOfOpenings)
      .at(static_cast<std::size_t>(verdict));
}

std::string verdict_text(const Fairness& fairness, const Config& config) {
  if (!fairness.repeats_one_game) return verdict_text(fairness.verdict(), config);
  if (fairness.score.mean == 0.5) return "every game is the same draw";
  return fmt::format("every game is the same win for player {}", fairness.score.mean > 0.5 ? 1 : 2);
}

Kind analysis_kind() {
  return {{.name = "analysis",
           .summary = "Each agent plays itself, to measure the game.",
           .starters = analysis_starters(),
           .keys = {ConfigForm::Key::games("games_per_pairing", 1000, 2,
                                           "games of each agent under each rule set",
                                           /*may_increase=*/true),
                    {without_default(Option::boolean(
                        "recommend", false,
                        "recommend a rule set; the last agent then also plays the first"))}},
           .parts = {{.name = "agents",
                      .holds = ConfigForm::Part::Holds::kAgents,
                      .help = "a list of agents, from the weakest to the strongest",
                      .may_grow = true}},
           .rule_sets = ConfigForm::RuleSets::kGrowing,
           .default_random_plies = 0,
           .read = read_analysis},
          "Analysis",
          [](const auto& configs) { return std::make_shared<AnalysisPlan>(configs); },
          make_reporter<AnalysisReporter>,
          {"fairness.csv", "fairness.tex", "option_effects.csv", "balance.csv",
           "balance_scores.csv", "skill_trend.csv", "cures.csv"}};
}

}  // namespace pitlab::internal
