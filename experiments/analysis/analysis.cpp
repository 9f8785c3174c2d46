#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/runner/schedule.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr const char* kAnalysisStarter = R"({
  // Each agent plays itself under each rule set, from the true start. Is the game fair, and
  // does the answer depend on skill or on the rules?
  "experiment": "analysis",
  "game": ["jimafesosh:max_rounds=1", "jimafesosh:max_rounds=1,gambit=never"],
  "agents": ["random", "mcts:iterations=100", "perfect:error_rate=0.1"],
  "games_per_pairing": 400,
  "seed": 1
}
)";

Schedule::Stage analysis_stage(const Config& config) {
  Schedule::Stage stage{config.agents("agents"), {}, config.pairs("games_per_pairing")};
  for (int agent = 0; agent < std::ssize(stage.agents); ++agent)
    stage.meetings.emplace_back(agent, agent);
  return stage;
}

std::string fairness_finding(const Fairness& fairness) {
  if (fairness.limit_bound()) {
    return fmt::format(
        "no verdict on fairness from match scores: {:.0f}% of matches ended at the round limit, "
        "where the score mostly measures who started the last round.",
        100 * fairness.share_decided_by_limit);
  }
  constexpr std::array kMeanings{"so the first player has the advantage",
                                 "so the second player has the advantage",
                                 "which shows no advantage either way"};
  return fmt::format("the first player scores {}, {}.",
                     percent_text(share_interval(fairness.score)),
                     kMeanings.at(static_cast<int>(fairness.verdict())));
}

class AnalysisReporter final : public Reporter {
 public:
  using Reporter::Reporter;

  ExactValues exact_values(std::size_t rule_set) override {
    const AnyGame& game = run_.game(rule_set);
    ExactValues exact = ExactValues::of(registry_, game);
    const int max_rounds = game.inspector().max_rounds();
    report_.find(
        game.text(),
        config_.from_true_start()
            ? "All games began from the true start, and the results hold from that position only."
            : "These games began from openings, which change the advantage being measured.");
    if (exact.margin && !game.inspector().margin(game.start())) {
      constexpr std::array kResults{"the game is a draw", "the first player wins",
                                    "the second player wins"};
      report_.find(game.text(), fmt::format("With perfect play from the true start, {}.",
                                            kResults[winner_by(*exact.margin)]));
    } else if (exact.margin) {
      report_.find(
          game.text(),
          fmt::format(
              "With perfect play from the true start, the first player's margin{} is exactly {:+}.",
              max_rounds > 0 ? " in round one" : "", *exact.margin));
    }
    if (exact.score && max_rounds > 1) {
      report_.find(
          game.text(),
          fmt::format("With perfect play and no round limit, he scores exactly {:.4g}% in the "
                      "match; one that never ends counts as a draw.",
                      100 * *exact.score));
    }
    return exact;
  }

  void present(const Tally& tally, const Measures& measures) override {
    for (std::size_t i = 0; i < measures.pairings.size(); ++i) {
      const Fairness& fairness = measures.pairings[i];
      const std::string& agent = tally.labels()[fairness.key.agent];
      Report::Section& section = report_.section(config_.games[fairness.key.game]);
      section.findings.push_back({agent + ": " + fairness_finding(fairness)});
      for (const std::string& remark : measures.remarks[i])
        section.findings.push_back({fmt::format("{}: {}", agent, remark), true});

      const PairingResults& results = tally.pairings().at(fairness.key).results;
      const auto [second_wins, draws, first_wins] = results.first_player_outcomes();
      const Interval score = share_interval(fairness.score);
      section.displays.resize(1);
      section.displays[0].push_back(
          {{"agent", agent},
           {"games", results.games()},
           {"first wins", first_wins},
           {"draws", draws},
           {"second wins", second_wins},
           {"first player's score", fairness.limit_bound() ? "no verdict" : percent_text(score)},
           {"in Elo", fairness.limit_bound() ? ""
                                             : signed_text(elo_interval(
                                                   score, static_cast<double>(results.games())))}});
    }
    if (!measures.differences.empty()) present_differences(tally, measures.differences);
  }

 private:
  void present_differences(const Tally& tally, const std::vector<RuleDifference>& differences) {
    constexpr std::size_t kMostSentences = 10;
    auto& findings = report_.section("Differences between rule sets").findings;
    findings.push_back({fmt::format(
        "{} of {} comparisons show a difference, with intervals corrected for their number; "
        "rule_differences.csv has them all.",
        std::ranges::count_if(differences, &RuleDifference::significant), differences.size())});
    for (const RuleDifference& found : differences) {
      if (!found.significant() || findings.size() > kMostSentences) continue;
      const auto [value, low, high] = found.change;
      findings.push_back(
          {fmt::format("{}: against {}, {} moves the first player's {}score by {} points.",
                       tally.labels()[found.key.agent], config_.games[found.baseline],
                       config_.games[found.key.game], found.by_round_one ? "round-one " : "",
                       signed_text({100 * value, 100 * low, 100 * high}, 1))});
    }
  }
};

}  // namespace

Kind analysis_kind() {
  return {
      {.name = "analysis",
       .summary = "Each agent plays itself, to measure the game.",
       .starter = kAnalysisStarter,
       .keys = {ConfigForm::Key::games("games_per_pairing", 1000, 2,
                                       "games of each agent under each rule set", true)},
       .parts = {{.name = "agents", .holds = ConfigForm::Part::Holds::kAgents, .may_grow = true}},
       .several_rule_sets = true,
       .random_plies = 0,
       .read = &ConfigReader::read_agents},
      "Analysis",
      [](const auto& configs) { return std::make_shared<Schedule>(configs, analysis_stage); },
      make_reporter<AnalysisReporter>};
}

}  // namespace pitlab::internal
