#include <pitlab/experiments/report/results/results.hpp>
#include <pitlab/experiments/report/results/scaling.hpp>
#include <pitlab/experiments/report/results/standings.hpp>
#include <pitlab/experiments/report/results/variety.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

const char* scope_of(const PairingResults& results) {
  return results.openings() == 1 ? "one_position" : "openings";
}

// As the agent sees it, or else the opponent.
Row pairing_row(const Tally& tally, PairingKey key, const PairingResults& results, bool reversed) {
  Estimate estimate = results.agent_score();
  auto outcomes = results.agent_outcomes();
  PairCounts pairs = results.pair_counts();
  if (reversed) {
    std::swap(key.agent, key.opponent);
    estimate.mean = 1 - estimate.mean;
    std::ranges::reverse(outcomes);
    std::ranges::reverse(pairs);
  }
  const Interval score = share_interval(estimate);
  return {tally.names(key),
          {"games", results.games()},
          {"openings", results.openings()},
          {"distinct_games", results.distinct_games()},
          {"wins", outcomes[2]},
          {"draws", outcomes[1]},
          {"losses", outcomes[0]},
          {"score", score},
          {"pairs_0", pairs[0]},
          {"pairs_0_5", pairs[1]},
          {"pairs_1", pairs[2]},
          {"pairs_1_5", pairs[3]},
          {"pairs_2", pairs[4]},
          {"elo", elo_interval(score, static_cast<double>(results.games()))},
          {"nelo", normalized_elo(pairs)},
          {"los", likelihood_of_superiority(estimate)},
          {"scope", scope_of(results)}};
}

Row first_player_row(const Tally& tally, const PairingKey& key, const PairingTally& pairing) {
  const PairingResults& results = pairing.results;
  const Interval score = share_interval(results.first_player_score());
  return {tally.names(key),
          first_player_outcomes(results),
          {"decided_by_limit", pairing.decided_by_limit},
          {"score", score},
          {"elo", elo_interval(score, static_cast<double>(results.games()))},
          {"openings", results.openings()},
          {"distinct_games", results.distinct_games()},
          {"scope", scope_of(results)}};
}

Row effort_row(std::string_view game, std::string_view agent, const AgentTally& spent) {
  return {{"game", game},
          {"agent", agent},
          {"games", spent.games},
          {"moves", std::llround(spent.moves)},
          {"ms_per_move", spent.ms_per_move()},
          {"nodes_per_move", spent.nodes / spent.moves},
          {"depth_per_move", spent.depth / spent.moves},
          {"forfeits", spent.forfeits}};
}

void report_effort(const Tally& tally, std::size_t game, Report& report) {
  // A search reads the clock only now and then, so a little more is usual.
  constexpr double kMostOverrun = 1.5;
  const std::string title = tally.config().title(game);
  for (int agent = 0; agent < std::ssize(tally.labels()); ++agent) {
    const AgentTally& spent = tally.agent(game, agent);
    const AgentConfig& config = *tally.agents()[agent];
    if (spent.games > 0)
      report.add("effort", effort_row(tally.config().games[game], config.label, spent));
    if (spent.forfeits > 0) {
      report.warnings.push_back(
          fmt::format("{}: {} forfeited {} of {} games; the column `end` of games.csv says why.",
                      title, config.label, spent.forfeits, spent.games));
    }
    const char* budget = config.number("cpu_ms") ? "cpu_ms" : "time_ms";
    if (const auto allowed = config.number(budget);
        allowed > 0 && spent.ms_per_move() > kMostOverrun * *allowed) {
      report.warnings.push_back(
          fmt::format("{}: {} used {:.3g} ms a move, {:.1f} times its {} of {}, so it did not play "
                      "at that budget.",
                      title, config.label, spent.ms_per_move(), spent.ms_per_move() / *allowed,
                      budget, *allowed));
    }
  }
}

}  // namespace

Row first_player_outcomes(const PairingResults& results) {
  const auto [second_wins, draws, first_wins] = results.first_player_outcomes();
  return {{"games", results.games()},
          {"first_wins", first_wins},
          {"draws", draws},
          {"second_wins", second_wins}};
}

EloByRuleSet report_results(Tally& tally, const RatingView& view, Report& report) {
  Standings standings(view.shown, report);
  Scaling scaling(tally.config(), report);
  EloByRuleSet elos;
  report.declare("pairings", pairing_row(tally, {}, PairingResults(), false), true);
  report.declare("first_player", first_player_row(tally, {}, {PairingResults()}), true);
  report.declare("effort", effort_row("", "", {}));
  do {
    for (const auto& [key, pairing] : tally.pairings()) {
      report.add("pairings", pairing_row(tally, key, pairing.results, false));
      if (key.agent != key.opponent)
        report.add("pairings", pairing_row(tally, key, pairing.results, true));
      report.add("first_player", first_player_row(tally, key, pairing));
    }
    for (std::size_t game = tally.first_rule_set(); game < tally.end_rule_set(); ++game) {
      report_effort(tally, game, report);
      const RatedField field(tally, game, view.anchor);
      elos.emplace_back(tally.labels().size(), NAN);
      if (field.order().empty()) continue;
      for (const int agent : field.order()) elos.back()[agent] = field.elo(agent).value;
      standings.add(field);
      scaling.add(field);
    }
    warn_of_little_variety(tally, report);
  } while (tally.next_group());
  standings.finish();
  scaling.finish();
  return elos;
}

}  // namespace pitlab::internal
