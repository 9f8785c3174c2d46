#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/core/text/flags.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/workflow/run_folder.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::vector<std::string> report_files(const Config& config) {
  std::vector<std::string> names{"summary.json", "summary.md", "standings.tex", "tables.tex"};
  for (const std::string_view table :
       words("games rounds pairings ratings rating_differences first_move_elo first_player effort "
             "advantage rule_differences first_moves opening_scores notable_games game_stats "
             "game_ends game_lengths material round_ends match_lengths margins relay_lengths "
             "starter_advantage holes_by_round markov transitions"))
    names.push_back(std::string(table) + ".csv");
  if (config.has("families")) names.insert(names.end(), {"scaling.csv", "scaling.tex"});
  if (config.games.size() > 1) names.insert(names.end(), {"across_games.csv", "across_games.tex"});
  const std::vector<std::string>& own = kind_named(config.experiment).files;
  names.insert(names.end(), own.begin(), own.end());
  return names;
}

void prepare_folder(const std::filesystem::path& folder, const Config& config, bool overwrite) {
  const std::filesystem::path archive = folder / kArchiveName;
  const WrittenFiles written(folder);
  std::error_code error;
  const bool has_file = exists(archive, error) && file_size(archive, error) > 0;
  if (has_file && overwrite && !has_archive_header(archive) && written.any_name().empty())
    written.check_free({std::string(kArchiveName)});
  if (!overwrite && (!has_file || Archive(archive).empty())) {
    const std::string result =
        exists(folder / kJournalName, error) ? std::string(kJournalName) : written.any_name();
    if (!result.empty()) {
      throw InputError(fmt::format(
          "{} holds {}, but its {} is missing or damaged. Choose another folder, or pass {} to "
          "remove those results",
          folder.string(), result, kArchiveName, switch_name("overwrite")));
    }
  }
  written.check_free(report_files(config));
  create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

void clear_folder(const std::filesystem::path& folder) {
  check_writable(folder / kArchiveName);
  WrittenFiles::remove(folder, {Author::kRun, Author::kReport, Author::kGrade, Author::kFit,
                                Author::kPlot, Author::kSolver});
  for (const std::string_view name : {kStampName, kJournalName, kArchiveName})
    remove(folder / name);
  remove_sqlite_log(folder / kArchiveName);
}

void copy_inputs(const Registry& registry, const Config& config,
                 const std::filesystem::path& folder) {
  std::map<std::string, std::string> missing;
  for (const NetworkPointer& network : networks_in(config.resolved())) {
    if (file_bytes(folder / network->reference()) != network->bytes())
      missing[network->reference()] = network->bytes();
  }
  for (const auto& [name, copy] : python_copies(config)) {
    const std::string& text = registry.python_files().at(name).text;
    if (file_bytes(folder / copy) != text) missing[copy] = text;
  }
  if (!missing.empty() || !exists(folder / kArchiveName))
    WrittenFiles::commit_contents(folder, Author::kRun, missing);
}

}  // namespace pitlab::internal
