#include <pitlab/core/text.hpp>
#include <pitlab/experiments/results/results.hpp>
#include <pitlab/experiments/statistics/ratings.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::size_t kLargestCrossTable = 16;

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

Row rating_row(std::string_view game, std::string_view agent, const Interval& elo,
               const std::array<std::int64_t, 3>& outcomes) {
  const auto [lost, drawn, won] = outcomes;
  return {{"game", game}, {"agent", agent}, {"elo", elo},    {"games", lost + drawn + won},
          {"wins", won},  {"draws", drawn}, {"losses", lost}};
}

Row effort_row(std::string_view game, std::string_view agent, const AgentTally& spent) {
  return {{"game", game},
          {"agent", agent},
          {"games", spent.games},
          {"moves", std::llround(spent.moves)},
          {"ms_per_move", 1000 * spent.seconds / spent.moves},
          {"nodes_per_move", spent.nodes / spent.moves},
          {"depth_per_move", spent.depth / spent.moves},
          {"forfeits", spent.forfeits}};
}

// How many times wider the interval is than it would be with a fresh opening for every pair.
double width_from_reuse(const PairingResults& results, bool self_play) {
  std::vector<Sample> fresh;
  fresh.reserve(5);
  const PairCounts pairs = results.pair_counts();
  const auto outcomes = results.first_player_outcomes();
  for (int i = 0; i < (self_play ? 3 : 5); ++i) {
    fresh.push_back(
        {i / 2.0, self_play ? 1.0 : 2.0, static_cast<double>(self_play ? outcomes[i] : pairs[i])});
  }
  const Interval ideal = share_interval(Estimate::of(fresh));
  const Interval actual =
      share_interval(self_play ? results.first_player_score() : results.agent_score());
  return (actual.high - actual.low) / (ideal.high - ideal.low);
}

// Empty if the pairing has variety enough.
std::string variety_warning(const Config& config, const PairingResults& results, bool self_play) {
  const std::string remedy = config.opening_lines() == 0
                                 ? R"(Raise "openings": {"random_plies": N})"
                                 : "Add openings to the file, or use random_plies";
  if (results.openings() == 1 && results.only_repeats() && results.games() > 2) {
    return fmt::format(
        "every pair is the same move for move, so the interval is that of one pair. {}, or use "
        "agents that vary with their seeds.",
        remedy);
  }
  if (results.openings() == 1 && 2 * results.distinct_games() < results.games()) {
    return fmt::format("the agents' seeds give too little variety: most games repeat another. {}.",
                       remedy);
  }
  if (results.openings() > 1 && results.games() >= 3 * results.openings() &&
      width_from_reuse(results, self_play) > 1.25) {
    return fmt::format(
        "too few openings limit the precision, and more games from these {} will not help much. "
        "{}.",
        results.openings(), remedy);
  }
  return {};
}

void warn_of_little_variety(const Config& config, const Tally& tally, Report& report) {
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> affected;
  for (const auto& [key, pairing] : tally.pairings()) {
    const std::string warning = variety_warning(config, pairing.results, key.agent == key.opponent);
    if (!warning.empty())
      affected[{key.game, warning}].push_back(tally.labels()[key.agent] + " v " +
                                              tally.labels()[key.opponent]);
  }
  for (const auto& [topic, names] : affected) {
    const std::string who =
        names.size() <= 3 ? join(names, "; ") : fmt::format("{} pairings", names.size());
    report.warnings.push_back(
        fmt::format("{}, {}: {}", config.games[topic.first], who, topic.second));
  }
}

class Standings {
 public:
  Standings(const Tally& tally, std::size_t game, std::optional<int> anchor)
      : config_(tally.config()), tally_(tally), game_(game), anchor_(anchor) {
    const auto& labels = tally.labels();
    for (const auto& [key, pairing] : tally.pairings()) {
      if (key.game == game && key.agent != key.opponent)
        pairings_.push_back({key.agent, key.opponent, &pairing.results});
    }
    for (int agent = 0; agent < std::ssize(labels); ++agent) {
      if (tally.agent(game, agent).games > 0) order_.push_back(agent);
    }
  }

  void report(Report& report) {
    if (pairings_.empty()) return;
    const auto& labels = tally_.labels();
    const Ratings ratings = fit_ratings(static_cast<int>(labels.size()), pairings_, anchor_);
    std::stable_sort(order_.begin(), order_.end(), [&](int a, int b) {
      return ratings.agents[a].value > ratings.agents[b].value;
    });
    Table standings;
    for (const int agent : order_) {
      const auto [lost, drawn, won] = outcomes_of(agent);
      const std::int64_t games = lost + drawn + won;
      const double score = static_cast<double>(2 * won + drawn) / static_cast<double>(2 * games);
      report.add("ratings", rating_row(config_.games[game_], labels[agent], ratings.agents[agent],
                                       {lost, drawn, won}));
      standings.push_back(
          {{"#", standings.size() + 1},
           {"agent", labels[agent]},
           {"Elo (95% interval)", agent == anchor_ ? "0" : signed_text(ratings.agents[agent])},
           {"score", fmt::format("{:.1f}%", 100 * score)},
           {"games", games},
           {"won", won},
           {"drawn", drawn},
           {"lost", lost}});
    }
    Report::Section& section = report.section(config_.games[game_]);
    section.displays.push_back(standings);
    if (order_.size() > 2 && order_.size() <= kLargestCrossTable)
      section.displays.push_back(cross_table());
    report.find(section.title, leader_finding());
    report.find(section.title, fmt::format("In the joint fit, moving first is worth {} Elo.",
                                           signed_text(ratings.first_player)));
    if (pairings_[0].results->openings() == 1)
      report.find(
          section.title,
          "All games began from one position, so these results hold from that position only.");
    report.add("first_move_elo", {{"game", config_.games[game_]}, {"elo", ratings.first_player}});
    warn_of_circle(report);
  }

 private:
  [[nodiscard]] std::array<std::int64_t, 3> outcomes_of(int agent) const {
    std::array<std::int64_t, 3> total{};
    for (const RatedPairing& pairing : pairings_) {
      const auto outcomes = pairing.results->agent_outcomes();
      for (int i = 0; i < 3; ++i) {
        if (pairing.agent == agent) total[i] += outcomes[i];
        if (pairing.opponent == agent) total[i] += outcomes[2 - i];
      }
    }
    return total;
  }

  [[nodiscard]] std::optional<Interval> score_between(int agent, int opponent) const {
    for (const RatedPairing& pairing : pairings_) {
      if (std::minmax(pairing.agent, pairing.opponent) != std::minmax(agent, opponent)) continue;
      Estimate estimate = pairing.results->agent_score();
      if (pairing.agent != agent) estimate.mean = 1 - estimate.mean;
      return share_interval(estimate);
    }
    return {};
  }

  [[nodiscard]] Table cross_table() const {
    Table table;
    for (const int agent : order_) {
      Row row{{"#", table.size() + 1}, {"score against", tally_.labels()[agent]}};
      for (int place = 0; const int opponent : order_) {
        const auto score = score_between(agent, opponent);
        row.add(std::to_string(++place), score ? fmt::format("{:.1f}%", 100 * score->value) : "-");
      }
      table.push_back(row);
    }
    return table;
  }

  [[nodiscard]] std::string leader_finding() const {
    const int rival = *std::find_if(order_.begin() + 1, order_.end() - 1, [&](int agent) {
      return score_between(order_[0], agent).has_value();
    });
    const Interval score = score_between(order_[0], rival).value();
    return fmt::format("{} is rated highest. It scores {} against {}{}.",
                       tally_.labels()[order_[0]], percent_text(score), tally_.labels()[rival],
                       score.low > 0.5 || score.high < 0.5 ? "" : ", which does not separate them");
  }

  void warn_of_circle(Report& report) const {
    std::vector<std::string> names;
    for (const int agent : find_circle(static_cast<int>(tally_.labels().size()), pairings_))
      names.push_back(tally_.labels()[agent]);
    if (names.empty()) return;
    report.warnings.push_back(
        fmt::format("{}: the results go round in a circle ({} beats {}), so one rating an agent "
                    "misleads. Read the pairings instead.",
                    config_.games[game_], join(names, " beats "), names[0]));
  }

  const Config& config_;
  const Tally& tally_;
  std::size_t game_;
  std::optional<int> anchor_;
  std::vector<RatedPairing> pairings_;
  std::vector<int> order_;
};

void report_effort(const Tally& tally, std::size_t game, Report& report) {
  const std::string& rule_set = tally.config().games[game];
  for (int agent = 0; agent < std::ssize(tally.labels()); ++agent) {
    const AgentTally& spent = tally.agent(game, agent);
    if (spent.games > 0) report.add("effort", effort_row(rule_set, tally.labels()[agent], spent));
    if (spent.forfeits == 0) continue;
    report.warnings.push_back(
        fmt::format("{}: {} forfeited {} of {} games; the column `end` of games.csv says why.",
                    rule_set, tally.labels()[agent], spent.forfeits, spent.games));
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

void report_results(Tally& tally, std::optional<int> anchor, Report& report) {
  report.declare("ratings", rating_row("", "", {}, {}), true);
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
      Standings(tally, game, anchor).report(report);
      report_effort(tally, game, report);
    }
    warn_of_little_variety(tally.config(), tally, report);
  } while (tally.next_group());
}

}  // namespace pitlab::internal
