#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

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

void Validation::report(const StoredRun& run, bool complete, const std::string& section,
                        const std::string& original, Report& report) {
  Interval gain = kNoInterval;
  // An unfinished validation shows no gain, since optional stopping would bias it.
  if (complete) {
    gain = run.config().has("opponents") ? difference(elo_of(results_[0]), elo_of(results_[1]))
                                         : elo_of(results_[0]);
    gain_ = gain;
  }
  report.add_json_fields({{"improved", gain.low > 0}, {"elo_gain", gain}});
  if (!complete) return;
  const char* verdict = "no improvement is shown";
  if (gain.high < 0) verdict = "the 95% interval lies below zero, so it looks worse";
  if (gain.low > 0) verdict = "the 95% interval lies above zero";
  // A score of 0 or 1 has no finite Elo, so it bounds the gain on one side only.
  const double score = results_[0].agent_score().mean;
  const double before = results_[1].games() > 0 ? results_[1].agent_score().mean : 0.5;
  const bool one_sided = ((score == 1 || before == 0) && gain.low > 0) ||
                         ((score == 0 || before == 1) && gain.high < 0);
  const std::string amount = one_sided ? one_sided_text(gain) : signed_text(gain);
  auto& findings = report.section(section).findings;
  findings.push_back({fmt::format("In {} fresh validation games, {}, it gains {} Elo on {}: {}.",
                                  results_[0].games() + results_[1].games(), report.conditions,
                                  amount, original, verdict)});
  if (run.configs()[0].integer("validation_games") != run.config().integer("validation_games"))
    findings.push_back(
        {"The validation was extended. If its first result prompted that, the interval is a "
         "little too sure."});
}

}  // namespace pitlab::internal
