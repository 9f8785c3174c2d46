#include <pitlab/experiments/report/sprt_report.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

SprtReport::SprtReport(const Config& config, const std::filesystem::path& folder)
    : config_(config),
      settings_(sprt_settings(config.settings)),
      test_(settings_),
      path_(folder / "sprt.csv", {"games", "llr"}) {}

void SprtReport::add(const StoredRun::Pair& pair, std::size_t opening) {
  openings_ = std::max(openings_, static_cast<std::int64_t>(opening) + 1);
  const PairResult result(pair[0].result(), pair[1].result());
  test_.add(result.half_points, result.fingerprint);
  path_.write(Row::of(2 * test_.pairs(), test_.llr()));
}

void SprtReport::finish(std::int64_t planned_games, Report& report) {
  path_.commit();
  const std::string verdict = test_.verdict();
  report.fact("verdict", verdict);
  report.fact("llr", test_.llr());
  report.fact("llr_lower", settings_.lower_bound());
  report.fact("llr_upper", settings_.upper_bound());

  const std::int64_t games = 2 * test_.pairs();
  std::string meaning = "the test is still going";
  if (verdict != "undecided") {
    const bool h1 = verdict == "H1";
    meaning = fmt::format("the lead of {} over {} is better described as {} than as {} {} Elo",
                          config_.agents[0].label, config_.agents[1].label,
                          h1 ? settings_.elo1 : settings_.elo0,
                          h1 ? settings_.elo0 : settings_.elo1, config_.settings.text("elo_model"));
  } else if (test_.only_repeats()) {
    meaning =
        "every pair was the same move for move, which is no evidence. Use random or varied "
        "openings";
  } else if (games == planned_games) {
    meaning = games == config_.settings.integer("max_games") ? "max_games was reached"
                                                             : "the openings ran out";
  }
  if (verdict != "undecided" && 2 * openings_ < test_.pairs()) {
    report.warnings.push_back(fmt::format(
        "the verdict rests on {} starting position{}, played again and again, and its error rates "
        "hold for no others. Raise random_plies.",
        openings_, openings_ == 1 ? "" : "s"));
  }
  auto& findings = report.section("SPRT").findings;
  findings.push_back(fmt::format("Verdict after {} games: {}; {}.", games, verdict, meaning));
  findings.push_back(
      fmt::format("The log-likelihood ratio is {:.2f}, against bounds of {:.2f} and {:.2f}.",
                  test_.llr(), settings_.lower_bound(), settings_.upper_bound()));
  findings.emplace_back(
      "The test stops when the results look extreme, so its Elo estimate leans towards the "
      "verdict.");
}

}  // namespace pitlab::internal
