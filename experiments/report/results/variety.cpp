#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/results/variety.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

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
  std::string remedy = R"(Raise "openings": {"random_plies": N})";
  if (config.opening_lines() > 0) remedy = "Add openings to the file, or use random_plies";
  if (config.first_moves > 0) remedy = "Raise first_moves, or use random_plies";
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
  if (self_play && config.first_moves > 0) {
    // Here the rows of single openings are the point, and more games do help them.
    if (results.distinct_games() > results.openings() || results.games() <= 2 * results.openings())
      return {};
    return "every line always leads to the same game, so its interval is that of one game. Use "
           "agents that vary with their seeds.";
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

}  // namespace

void warn_of_little_variety(const Tally& tally, Report& report) {
  const Config& config = tally.config();
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> affected;
  for (const auto& [key, pairing] : tally.pairings()) {
    const std::string warning = variety_warning(config, pairing.results, key.agent == key.opponent);
    if (!warning.empty())
      affected[{key.game, warning}].push_back(tally.labels()[key.agent] + " v " +
                                              tally.labels()[key.opponent]);
  }
  for (const auto& [topic, names] : affected) {
    const std::string who = names.size() <= 3 ? fmt::to_string(fmt::join(names, "; "))
                                              : fmt::format("{} pairings", names.size());
    report.warnings.push_back(
        fmt::format("{}, {}: {}", config.title(topic.first), who, topic.second));
  }
}

}  // namespace pitlab::internal
