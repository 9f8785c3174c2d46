#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/report/measures/game_table.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>
#include <pitlab/experiments/workflow/provenance.hpp>
#include <pitlab/experiments/workflow/report.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace pitlab::internal {
namespace {

namespace fs = std::filesystem;

std::string file_stamp(const fs::path& path) {
  std::error_code ignored;
  return fmt::format(" {}:{}", file_size(path, ignored),
                     last_write_time(path, ignored).time_since_epoch().count());
}

// The stamp has a line of the tables' names, and a line with pitlab's version, the run's state and
// the tables' sizes and times. The summary follows it in the file.
std::string stamp_of(const std::string& run_state, const fs::path& folder, std::string_view names) {
  std::string stamp = fmt::format("{}\n{} {}", names, program_version(), run_state);
  for (const std::string_view name : words(names)) stamp += file_stamp(folder / name);
  for (const char* name : kGradeFiles) stamp += file_stamp(folder / name);
  return stamp + '\n';
}

// Feeds each pair to the tally and the reporter. Returns whether the run is complete.
bool report_games(OpenRun& open, Tally& tally, Reporter& reporter, Report& report) {
  const std::int64_t planned = open.plan->games();
  bool wants_more = true;
  const std::int64_t count = open.run.scan_pairs(planned, [&](const GamePair& pair) {
    wants_more = reporter.add(pair, tally.add(pair));
    return wants_more;
  });
  const bool complete = count == planned || !wants_more;
  report.add_json_fields({{"complete", complete}, {"games", count}, {"planned_games", planned}});
  if (!complete)
    report.warnings.push_back(fmt::format(
        "the run is not finished: these are its first {} games of {}.", count, planned));
  if (open.run.loss())
    report.warnings.push_back(
        fmt::format("{}. `pitlab run` plays the lost games again.", open.run.loss()->what()));
  return complete;
}

// A joint report is a folder into which join_runs has copied the games of several runs.
void report_joint(const Config& config, Report& report) {
  if (!config.has("joint")) return;
  const Json& joint = config.json()["joint"];
  for (const Json& warning : joint["warnings"]) report.warnings.push_back(warning);
  report.section("Joint report", Section::Order::kAside)
      .findings.push_back({fmt::format(
          "It has {} games from {}, without {} that were in an earlier one of these.",
          joint["games"].dump(), fmt::join(joint["runs"].get<std::vector<std::string>>(), ", "),
          joint["repeats"].dump())});
}

// Says how many games `pitlab grade` has covered, and returns the worst blunders that it found.
std::vector<NotableGame> report_grades(const fs::path& folder, std::int64_t games, Report& report) {
  const bool graded = WrittenFiles(folder).has("grades.csv");
  const auto summary = graded ? GradeSummary::read(folder) : std::nullopt;
  report.add_json_field("graded_games", summary ? Json(summary->games) : Json());
  report.add_json_field("ungraded_moves", summary ? Json(summary->ungraded_moves) : Json());
  if (summary && summary->ungraded_moves > 0)
    report.warnings.push_back(summary->coverage_warning());
  if (graded && !summary)
    report.warnings.emplace_back(
        "grades.csv does not say which games it covers; `pitlab grade` brings it up to date.");
  if (summary && summary->games < games) {
    report.warnings.push_back(fmt::format(
        "the grades cover only the first {} games of {}; `pitlab grade` brings them up to date.",
        summary->games, games));
  }
  return summary ? summary->worst : std::vector<NotableGame>();
}

std::vector<ExactValues> exact_values(const Registry& registry, const StoredRun& run, bool wanted,
                                      SolvedPositions& solved, Report& report) {
  std::vector<ExactValues> exact(run.games().size());
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (!run.games()[i]) {
      // First, since the screen may cut the list, and no file will then be written to hold the
      // rest.
      report.warnings.insert(report.warnings.begin(),
                             "games were not replayed, since " + run.why_game_is_missing(i) + '.');
    } else if (wanted) {
      exact[i] = ExactValues::solve(registry, run.config(), run.game(i), solved);
    }
  }
  return exact;
}

// What the figures need to know about each rule set, since they see only the tables.
void report_rule_sets(const GameList& games, Report& report) {
  std::vector<std::string> with_margins;
  Json boards = Json::object();
  for (const auto& game : games) {
    if (!game) continue;
    if (game->margin(game->start())) with_margins.push_back(game->text());
    const std::optional<Diagram> board = game->diagram(game->start());
    if (!board || board->style == Diagram::Style::kHoles || board->places.empty()) continue;
    boards[game->text()] = {{"style", board->style_name()},
                            {"a1_at_top", board->places[0].name == "a1"}};
  }
  report.add_json_field("games_with_margins", with_margins);
  if (!boards.empty()) report.add_json_field("boards", boards);
}

}  // namespace

Reported write_report(const Registry& registry, const fs::path& folder,
                      const std::optional<std::string>& anchor) {
  static_cast<void>(Store(folder));  // Refuses a folder without a run before a lock is made in it.
  const auto out = std::make_shared<TableFolder>(folder, ".tables.lock");
  const std::string archive_stamp = file_stamp(folder / kArchiveName);
  OpenRun open(registry, folder);
  StoredRun& run = open.run;
  const bool lacks_game = std::ranges::count(run.games(), nullptr) > 0;
  // Tables that a Python game's code once helped to make need no trust to be read.
  if (lacks_game && run.config().has(kPythonFilesKey) && !anchor && !out->is_temporary()) {
    if (const auto text = current_report(folder)) {
      out->unlock();
      return {*text, out};
    }
  }
  const bool keeps_old_tables =
      (lacks_game || run.has_lost_games()) && exists(folder / "games.csv");
  std::optional<std::string> warning = out->warning();
  if (keeps_old_tables && !out->is_temporary()) {
    warning =
        "the tables in " + folder.string() + " stay as they are, since new ones would hold less.";
    const auto missing = std::ranges::find(run.games(), nullptr) - run.games().begin();
    log_warning(*warning +
                (lacks_game ? " That is because " + run.why_game_is_missing(missing) + '.' : ""));
    out->use_temporary_folder();
  }
  Report report(out->path());
  report.conditions = run.config().openings_text();
  if (warning) report.warnings.push_back(*warning);
  report.add_json_fields({{"experiment", open.kind->form.name},
                          {"title", open.kind->title},
                          {"conditions", report.conditions}});
  const auto reporter = open.kind->reporter({registry, run, report});
  Tally tally(run, *open.plan);
  const auto anchor_index =
      anchor ? std::optional(index_of_label(tally.labels(), *anchor)) : std::nullopt;
  const bool complete = report_games(open, tally, *reporter, report);
  const std::vector<Stage>& stages = run.stages();
  report_provenance(registry, open, tally, folder, report);
  report_rule_sets(run.games(), report);
  report_joint(run.config(), report);
  reporter->conclude(complete);
  RatingOptions options = reporter->rating_options();
  if (anchor_index) options.anchor = anchor_index;
  report.add_json_field("anchor", options.anchor ? Json(tally.labels()[*options.anchor]) : Json());
  const EloByRuleSet elos = report_results(tally, options, report);
  const std::vector<NotableGame> blunders = report_grades(folder, tally.games(), report);
  SolvedPositions solved;
  if (reporter->wants_exact_values()) solved.load(folder);
  const std::vector<ExactValues> exact =
      exact_values(registry, run, reporter->wants_exact_values(), solved, report);
  if (lacks_game && keeps_old_tables) {
    run.scan_replays(tally.games(), GameTable(tally, report));
  } else {
    const Measures measures = measure_run(run, *open.plan, tally, elos, exact, report);
    reporter->present(tally, measures);
    measures.notable.report(blunders, run.games().size() > 1, report);
  }

  const std::string text = report.summarise(
      open.kind->form.name,
      fmt::format("pitlab {}, signature {}", stages.back().version, stages.back().signature),
      run.config().resolved());
  const std::vector<std::string> names = report.commit(Author::kReport);
  solved.save(out->path());
  if (!lacks_game) {
    replace_file(out->path() / kStampName,
                 stamp_of(std::to_string(run.store().token()) + archive_stamp, out->path(),
                          fmt::to_string(fmt::join(names, " "))) +
                     text);
  }
  out->unlock();
  return {text, out};
}

Preview preview_report(const Registry& registry, OpenRun& open, const fs::path& folder) {
  const TemporaryFolder scratch;
  Report report(scratch.path());
  StoredRun& run = open.run;
  report.conditions = run.config().openings_text();
  const auto reporter = open.kind->reporter({registry, run, report});
  Tally tally(run, *open.plan);
  Preview preview{};
  PairCounts results{};
  bool wants_more = true;
  preview.games = run.scan_pairs(open.plan->games(), [&](const GamePair& pair) {
    throw_if_stopped();
    ++results[pair.half_points()];
    for (const GameRecord& record : pair) {
      if (!preview.ends.contains(record.end)) preview.ends.emplace(record.end);
    }
    wants_more = reporter->add(pair, tally.add(pair));
    return wants_more;
  });
  preview.complete = preview.games == open.plan->games() || !wants_more;
  preview.likely_games = open.plan->likely_games(results);
  reporter->conclude(preview.complete);
  const EloByRuleSet elos = report_results(tally, reporter->rating_options(), report);
  if (reporter->answers_from_replays()) {
    SolvedPositions solved;
    solved.load(folder);
    const auto exact = exact_values(registry, run, reporter->wants_exact_values(), solved, report);
    reporter->present(tally, measure_run(run, *open.plan, tally, elos, exact, report));
  }
  preview.agents = tally.labels();
  preview.sections = report.sorted_sections();
  preview.warnings = report.warnings;
  return preview;
}

std::optional<std::string> current_report(const fs::path& folder) {
  const std::string stored = file_bytes(folder / kStampName);
  const std::string stamp =
      stamp_of(std::to_string(Store(folder).token()) + file_stamp(folder / kArchiveName), folder,
               std::string_view(stored).substr(0, stored.find('\n')));
  if (!stored.starts_with(stamp)) return {};
  return stored.substr(stamp.size());
}

}  // namespace pitlab::internal
