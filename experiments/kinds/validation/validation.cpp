#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

Interval mean_score(std::span<const PairingResults> by_rule_set) {
  std::vector<Interval> scores;
  for (const PairingResults& results : by_rule_set)
    scores.push_back(wilson_interval(results.agent_score()));
  return mean_of_intervals(scores);
}

std::int64_t games_in(std::span<const PairingResults> by_rule_set) {
  std::int64_t games = 0;
  for (const PairingResults& results : by_rule_set) games += results.games();
  return games;
}

}  // namespace

Interval elo_of(const PairingResults& results) {
  return elo_interval(wilson_interval(results.agent_score()), static_cast<double>(results.games()));
}

void refuse_reserved_labels(const ConfigReader& reader, const Config& config,
                            const std::array<std::string, 2>& labels) {
  for (const AgentPointer& opponent : config.agents("opponents")) {
    if (std::ranges::count(labels, opponent->label) > 0)
      reader.node_for("opponents")
          .fail("the name " + quote(opponent->label) + " is kept for the agent being " + labels[0]);
  }
}

Interval Validation::gain_over(std::size_t first, std::size_t count) const {
  const auto elo = [&](int agent) {
    const auto results = std::span(results_[agent]).subspan(first, count);
    return elo_interval(mean_score(results), static_cast<double>(games_in(results)));
  };
  return run_.config().has("opponents") ? difference(elo(0), elo(1)) : elo(0);
}

std::optional<std::string> Validation::report(bool complete, const std::string& result,
                                              const std::string& original, Report& report) {
  Interval gain = kNoInterval;
  // An unfinished validation shows no gain, since optional stopping would bias it.
  const std::size_t rule_sets = run_.games().size();
  if (complete) gain = gain_over(0, rule_sets);
  if (complete && rule_sets == 1) gain_ = gain;
  report.add_json_fields({{"improved", gain.low > 0}, {"elo_gain", gain}});
  if (!complete) return {};
  const char* verdict = "is not shown to be stronger";
  if (gain.high < 0) verdict = "is weaker";
  if (gain.low > 0) verdict = "is stronger";
  // A score of 0 or 1 has no finite Elo, so it bounds the gain on one side only.
  const double score = mean_score(results_[0]).value;
  const double before = games_in(results_[1]) > 0 ? mean_score(results_[1]).value : 0.5;
  const bool one_sided = ((score == 1 || before == 0) && gain.low > 0) ||
                         ((score == 0 || before == 1) && gain.high < 0);
  const std::string amount = one_sided ? one_sided_text(gain) : signed_text(gain);
  return fmt::format(
      "{} {}: it gains {} Elo on {}{}, in {} fresh validation games {}.", result, verdict, amount,
      original,
      rule_sets > 1 ? fmt::format(", in its mean score over the {} rule sets", rule_sets) : "",
      games_in(results_[0]) + games_in(results_[1]), report.conditions);
}

void Validation::note_extension(const std::string& section, Report& report) const {
  // A raised max_games starts the validation afresh.
  const Config& config = run_.config();
  const Config& first = *std::ranges::find(run_.configs(), config.integer("max_games"),
                                           [](const Config& c) { return c.integer("max_games"); });
  if (first.integer("validation_games") != config.integer("validation_games"))
    report.add_finding(
        section,
        "The validation was extended. If its first result prompted that, the interval is a "
        "little too sure.");
}

}  // namespace pitlab::internal
