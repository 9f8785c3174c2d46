#include <pitlab/experiments/report/results/across_games.hpp>
#include <pitlab/experiments/report/results/results.hpp>
#include <pitlab/experiments/report/results/scaling.hpp>
#include <pitlab/experiments/report/results/standings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

const char* scope_of(const PairingResults& results) {
  return results.openings() == 1 ? "one_position" : "openings";
}

// Returns a row of pairings.csv from the agent's side or, if `reversed`, from the opponent's.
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
  const Interval score = wilson_interval(estimate);
  return {tally.name_columns(key),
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
  const Interval score = wilson_interval(results.first_player_score());
  return {tally.name_columns(key),
          first_player_outcomes(results),
          {"decided_by_limit", pairing.decided_by_limit},
          {"score", score},
          {"elo", elo_interval(score, static_cast<double>(results.games()))},
          {"openings", results.openings()},
          {"distinct_games", results.distinct_games()},
          {"scope", scope_of(results)}};
}

Row effort_row(const Row& game, std::string_view agent, const AgentTally& spent) {
  return {game,
          {"agent", agent},
          {"games", spent.games},
          {"moves", std::llround(spent.moves)},
          {"ms_per_move", spent.ms_per_move()},
          {"nodes_per_move", spent.nodes / spent.moves},
          {"depth_per_move", spent.depth / spent.moves},
          {"forfeits", spent.forfeits}};
}

void report_effort(const Tally& tally, std::size_t rule_set, Report& report) {
  // A search checks the clock only at intervals, so a small overrun is normal.
  constexpr double kMaxOverrun = 1.5;
  const std::string title = tally.config().title(rule_set);
  for (int agent = 0; agent < std::ssize(tally.labels()); ++agent) {
    const AgentTally& spent = tally.agent(rule_set, agent);
    const AgentConfig& config = *tally.agents()[agent];
    if (spent.games > 0)
      report.add("effort", effort_row(game_columns(tally.config(), rule_set), config.label, spent));
    if (spent.forfeits > 0) {
      report.warnings.push_back(
          fmt::format("{}: {} forfeited {} of {} games; the column `end` of games.csv says why.",
                      title, config.label, spent.forfeits, spent.games));
    }
    const Spec spec = tally.config().spec_of(config, rule_set);
    const char* budget = number_in(spec, "cpu_ms") ? "cpu_ms" : "time_ms";
    if (const auto allowed = number_in(spec, budget);
        allowed > 0 && spent.ms_per_move() > kMaxOverrun * *allowed) {
      report.warnings.push_back(
          fmt::format("{}: {} used {:.3g} ms a move, {:.1f} times its {} of {}, so it did not play "
                      "at that budget.",
                      title, config.label, spent.ms_per_move(), spent.ms_per_move() / *allowed,
                      budget, *allowed));
    }
  }
}

// How many times wider the interval is than it would be with a fresh opening for every pair.
double widening_from_reuse(const PairingResults& results, bool self_play) {
  const Interval ideal =
      wilson_interval(self_play ? independent_score(results.first_player_outcomes())
                                : independent_score(results.pair_counts()));
  const Interval actual =
      wilson_interval(self_play ? results.first_player_score() : results.agent_score());
  return (actual.high - actual.low) / (ideal.high - ideal.low);
}

// Returns a warning if the games are too alike for more of them to help, and otherwise "".
std::string variety_warning(const Config& config, const PairingResults& results, bool self_play) {
  std::string remedy = R"(Raise "openings": {"random_plies": N})";
  if (config.opening_line_count() > 0) remedy = "Add openings to the file, or use random_plies";
  if (config.first_moves_plies > 0) remedy = "Raise first_moves, or use random_plies";
  const bool repeats = results.repeats_from_one_position();
  const bool varies_little =
      results.openings() == 1 && 2 * results.distinct_games() < results.games();
  // Random openings would change the advantage that self-play from the true start measures.
  if (self_play && config.from_true_start() && (repeats || varies_little)) {
    return fmt::format(
        "{}. Use an agent that varies more, such as mcts without a preset.",
        repeats ? "every game is the same move for move, so the interval is that of one game"
                : "the seeds give too little variety, and most games repeat another");
  }
  if (repeats) {
    return fmt::format(
        "every pair is the same move for move, so the interval is that of one pair. {}, or use "
        "agents that vary with their seeds.",
        remedy);
  }
  if (varies_little) {
    return fmt::format("the agents' seeds give too little variety: most games repeat another. {}.",
                       remedy);
  }
  if (self_play && config.first_moves_plies > 0) {
    // A first_moves analysis is about the scores of single openings, which more games do improve.
    if (results.distinct_games() > results.openings() || results.games() <= 2 * results.openings())
      return {};
    return "every line always leads to the same game, so its interval is that of one game. Use "
           "agents that vary with their seeds.";
  }
  if (results.openings() > 1 && results.games() >= 3 * results.openings() &&
      widening_from_reuse(results, self_play) > 1.25) {
    return fmt::format(
        "too few openings limit a pooled score's precision, and more games from these {} will not "
        "help it much. {}.",
        results.openings(), remedy);
  }
  return {};
}

void warn_of_little_variety(const Tally& tally, Report& report) {
  const Config& config = tally.config();
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> affected;
  for (const auto& [key, pairing] : tally.pairings()) {
    const std::string warning = variety_warning(config, pairing.results, key.agent == key.opponent);
    if (warning.empty()) continue;
    const std::string opponent =
        key.agent == key.opponent ? "itself" : tally.labels()[key.opponent];
    affected[{key.game, warning}].push_back(tally.labels()[key.agent] + " v " + opponent);
  }
  for (const auto& [topic, names] : affected) {
    // A long list would push the advice off a terminal's screen.
    constexpr std::size_t kMaxListLength = 100;
    std::string who = fmt::to_string(fmt::join(names, "; "));
    if (names.size() > 3 || (names.size() > 1 && who.size() > kMaxListLength))
      who = fmt::format("{} pairings", names.size());
    report.warnings.push_back(
        fmt::format("{}, {}: {}", config.title(topic.first), who, topic.second));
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

EloByRuleSet report_results(Tally& tally, const RatingOptions& options, Report& report) {
  Standings standings(tally, options, report);
  AcrossGames across_games(tally);
  Scaling scaling(tally.config(), report);
  EloByRuleSet elos;
  report.declare("pairings", pairing_row(tally, {}, PairingResults(), /*reversed=*/false),
                 /*in_json=*/true);
  report.declare("first_player", first_player_row(tally, {}, {PairingResults()}), /*in_json=*/true);
  report.declare("effort", effort_row(game_columns(tally.config(), 0), "", {}));
  do {
    for (const auto& [key, pairing] : tally.pairings()) {
      report.add("pairings", pairing_row(tally, key, pairing.results, /*reversed=*/false));
      if (key.agent != key.opponent)
        report.add("pairings", pairing_row(tally, key, pairing.results, /*reversed=*/true));
      report.add("first_player", first_player_row(tally, key, pairing));
    }
    for (std::size_t i = tally.first_rule_set(); i < tally.end_rule_set(); ++i) {
      report_effort(tally, i, report);
      const RuleSetRatings ratings(tally, i, options.anchor, options.measured_lead);
      elos.emplace_back(tally.labels().size(), NAN);
      if (ratings.order().empty()) continue;
      for (const int agent : ratings.order()) elos.back()[agent] = ratings.elo(agent).value;
      standings.add(ratings);
      if (!options.in_summary) continue;
      across_games.add(ratings);
      scaling.add(ratings);
    }
    warn_of_little_variety(tally, report);
  } while (tally.next_rule_sets());
  across_games.report(report);
  scaling.finish();
  return elos;
}

}  // namespace pitlab::internal
