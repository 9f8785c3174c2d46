// Internal. What `grade` leaves in a run's folder for other commands to read.
#pragma once

#include <pitlab/experiments/report/measures/notable_games.hpp>

namespace pitlab::internal {

inline constexpr std::array kGradeFiles{"grades.csv", "grades.json", "blunders.csv"};

// A move that lost value.
struct Blunder {
  int ply;  // From 1.
  std::string position;
  std::string move;
  std::string best;
  int loss;
  bool changes_result;

  [[nodiscard]] std::string text() const;
};

Row blunder_row(const GameRecord& record, std::string_view agent, const Blunder& blunder);
// By ply. None if the game was not graded.
std::map<int, Blunder> read_blunders(const std::filesystem::path& folder, std::int64_t id);

// grades.json.
struct GradeNote {
  std::int64_t games = 0;  // The first so many were graded.
  std::vector<NotableGame> worst{};

  void write(Report& report) const;
  static std::optional<GradeNote> read(const std::filesystem::path& folder);
};

}  // namespace pitlab::internal
