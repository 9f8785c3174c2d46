#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>

#include <fmt/format.h>
#include <boost/tokenizer.hpp>

#include <fstream>

namespace pitlab::internal {

namespace {

std::vector<std::string> cells_of(const std::string& line) {
  using Separator = boost::escaped_list_separator<char>;
  const boost::tokenizer<Separator> tokens(line, Separator("", ",", "\""));
  return {tokens.begin(), tokens.end()};
}

}  // namespace

std::string Blunder::text() const {
  return fmt::format("loses {}{}{}", loss, changes_result ? " and changes the result" : "",
                     best.empty() ? "" : "; " + best + " was best");
}

Row blunder_row(const GameRecord& record, std::string_view agent, const Blunder& blunder) {
  return {{"id", record.id},      {"ply", blunder.ply},
          {"agent", agent},       {"position", blunder.position},
          {"move", blunder.move}, {"best", blunder.best},
          {"loss", blunder.loss}, {"changes_result", blunder.changes_result},
          {"game", record.game}};
}

std::map<int, Blunder> read_blunders(const std::filesystem::path& folder, std::int64_t id) {
  std::map<int, Blunder> found;
  std::ifstream file(folder / "blunders.csv");
  const std::string prefix = std::to_string(id) + ',';
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(prefix)) continue;
    std::vector<std::string> cells = cells_of(line);
    cells.resize(8);  // The columns are those of blunder_row.
    const auto integer = [&](int column) {
      return static_cast<int>(parse_number(cells[column]).value_or(0));
    };
    found[integer(1)] = {integer(1), cells[3],   cells[4],
                         cells[5],   integer(6), lower(cells[7]) == "true"};
  }
  return found;
}

std::int64_t count_graded_moves(const std::filesystem::path& folder) {
  constexpr std::size_t kMovesColumn = 3;
  double moves = 0;
  std::ifstream file(folder / "grades.csv");
  for (std::string line; std::getline(file, line);) {
    if (const auto cells = cells_of(line); cells.size() > kMovesColumn)
      moves += parse_number(cells[kMovesColumn]).value_or(0);
  }
  return std::llround(moves);
}

std::string GradeSummary::coverage_warning() const {
  return fmt::format(
      "{} of {} chosen moves are beyond the solver or its tables, and are not graded. The grades "
      "hold for the other moves only.",
      ungraded_moves, moves + ungraded_moves);
}

void GradeSummary::write(Report& report) const {
  Json list = Json::array();
  for (const NotableGame& game : worst)
    list.push_back({{"id", game.id}, {"game", game.game}, {"text", game.text}});
  report.file("grades.json")
      .write(json_text({{"games", games},
                        {"moves", moves},
                        {"ungraded_moves", ungraded_moves},
                        {"worst", list}}) +
             '\n');
}

std::optional<GradeSummary> GradeSummary::read(const std::filesystem::path& folder) try {
  const Json json = Json::parse(file_bytes(folder / "grades.json"));
  GradeSummary summary{json.at("games")};
  summary.moves = json.value("moves", std::int64_t{0});
  summary.ungraded_moves = json.value("ungraded_moves", std::int64_t{0});
  for (const Json& game : json.at("worst"))
    summary.worst.push_back(
        {.id = game.at("id"), .game = game.at("game"), .text = game.at("text")});
  return summary;
} catch (const Json::exception&) {
  return {};
}

}  // namespace pitlab::internal
