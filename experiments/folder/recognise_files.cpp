// Works out which files of a folder pitlab wrote, if the record of that was lost or never kept.
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/folder/written_files.hpp>

#include <algorithm>
#include <array>
#include <fstream>

namespace pitlab::internal {
namespace {

// A file is recognised by its name, together with how it starts.
struct KnownFiles {
  Author author;
  std::string_view names;
  std::string_view
      marks;  // Alternatives, separated by "|". After a "*", one may come a little later.
};

constexpr std::array<KnownFiles, 17> kKnownFiles{{
    {Author::kReport, "games.csv rounds.csv", "id,game,pair,|id,round,starter,"},
    {Author::kReport,
     "pairings.csv first_player.csv rating_differences.csv advantage.csv opening_scores.csv "
     "rule_differences.csv first_moves.csv game_stats.csv game_ends.csv round_ends.csv "
     "game_lengths.csv match_lengths.csv margins.csv relay_lengths.csv material.csv "
     "starter_advantage.csv holes_by_round.csv markov.csv transitions.csv",
     "game,agent,opponent,|game,budget,agent,opponent,"},
    {Author::kReport,
     "ratings.csv effort.csv first_move_elo.csv scaling.csv fairness.csv learning.csv",
     "game,agent,elo,elo_low,|game,agent,games,moves,|game,elo,elo_low,|game,family,agent,|"
     "game,label,agent,|game,generation,|game,budget,"},
    {Author::kReport,
     "across_games.csv per_game.csv interactions.csv balance.csv balance_scores.csv "
     "skill_trend.csv cures.csv",
     "agent,budget,score,|game,elo_gain,|parameter,from,to,|game,agent,option,|"
     "game,family,budget,|game,label,score,|game,budget,"},
    {Author::kReport,
     "sprt.csv trials.csv response.csv parameters.csv grid.csv option_effects.csv "
     "notable_games.csv",
     "games,llr|trial,opponent,|parameter,value,elo,|parameter,best,|games,score,score_low,|"
     "agent,option,value,|id,game,kind,"},
    {Author::kReport, "summary.json", "{\n  \"experiment\""},
    {Author::kReport, "tuned_agent.json trained_agent.json", "{\n  \"name\""},
    {Author::kReport, "summary.md", "# pitlab "},
    {Author::kReport, "standings.tex", "% "},
    {Author::kReport, "scaling.tex fairness.tex", "% Elo by |% The first player's score"},
    {Author::kReport, "fairness.tex across_games.tex tuning.tex", "*}\n\\multicolumn{"},
    {Author::kReport, "tables.tex", "*\\label{tab:pitlab-"},
    {Author::kReport, "network.safetensors", "*{\"__metadata__\":{"},
    {Author::kGrade, "grades.csv blunders.csv",
     "game,agent,games,moves,best_moves,|id,ply,agent,position,"},
    {Author::kGrade, "grades.json", "*\"worst\": ["},
    {Author::kFit, "weights.csv", "game,label,option,weight,"},
    {Author::kPlot, "report.html", "*default-src 'none'; img-src data:"},
}};

bool has_mark(const std::filesystem::path& path, std::string_view marks) {
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  // A report without games has these two, but empty.
  if (file.is_open() && head.empty())
    return path.filename() == "standings.tex" || path.filename() == "tables.tex";
  return std::ranges::any_of(split(marks, '|'), [&](std::string_view text) {
    return text.starts_with('*') ? head.find(text.substr(1)) != std::string::npos
                                 : head.starts_with(text);
  });
}

void add_stamped_files(const std::filesystem::path& folder,
                       std::vector<WrittenFiles::Entry>& found) {
  const std::string stamp = file_bytes(folder / kStampName);
  const auto lines = split(stamp, '\n');
  if (lines.size() < 2) return;
  for (const std::string_view name : words(lines[0])) {
    std::error_code missing;
    const std::string size = ' ' + std::to_string(file_size(folder / name, missing)) + ':';
    const bool edited = lines[1].find(size) == std::string_view::npos;
    if (!missing) found.push_back({Author::kReport, std::string(name), edited ? "edited" : ""});
  }
}

// A page's captions name its figures, as in "(figures/ratings.svg, .pdf, .png)". Nothing
// shows that they are still the files that it wrote, so they count as edited.
void add_figures(const std::filesystem::path& folder, std::vector<WrittenFiles::Entry>& found) {
  const std::string page = file_bytes(folder / "report.html");
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "figures", none)) {
    const std::string stem = "figures/" + entry.path().stem().string();
    const std::string extension = entry.path().extension();
    if ((extension == ".svg" || extension == ".pdf" || extension == ".png") &&
        page.find('(' + stem + ".svg, .pdf, .png)") != std::string::npos)
      found.push_back({Author::kPlot, stem + extension, "edited"});
  }
}

void add_networks(const std::filesystem::path& folder, std::vector<WrittenFiles::Entry>& found) {
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "networks", none)) {
    const std::string stem = entry.path().stem();
    if (stem.size() == digest_of("").size() && entry.path().extension() == ".safetensors" &&
        stem.find_first_not_of("0123456789abcdef") == std::string::npos)
      found.push_back({Author::kRun, "networks/" + stem + ".safetensors", ""});
  }
}

}  // namespace

std::vector<WrittenFiles::Entry> recognise_files(const std::filesystem::path& folder) {
  std::vector<WrittenFiles::Entry> found;
  add_stamped_files(folder, found);
  const bool has_stamp = !found.empty();
  for (const auto& [author, names, marks] : kKnownFiles) {
    if (author == Author::kReport && has_stamp) continue;
    for (const std::string_view name : words(names)) {
      if (has_mark(folder / name, marks)) found.push_back({author, std::string(name), ""});
    }
  }
  add_figures(folder, found);
  add_networks(folder, found);
  return found;
}

}  // namespace pitlab::internal
