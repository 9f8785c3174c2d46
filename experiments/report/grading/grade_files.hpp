// Internal. The files that `pitlab grade` writes into a run's folder, and other commands read.
#pragma once

#include <pitlab/experiments/report/measures/notable_games.hpp>

namespace pitlab::internal {

inline constexpr std::array kGradeFiles{"grades.csv", "grades.json", "blunders.csv"};

// A row of blunders.csv: a move that lowered the mover's value under perfect play.
struct Blunder {
  int ply;  // Counted from 1.
  std::string position;
  std::string move;
  std::string best;  // A move that keeps the value.
  int loss;          // Positive, and in the solver's units, such as counters of margin.
  bool changes_result;

  [[nodiscard]] std::string text() const;
};

Row blunder_row(const GameRecord& record, std::string_view agent, const Blunder& blunder);
// Reads one game's blunders from blunders.csv, by ply. An ungraded game has none.
std::map<int, Blunder> read_blunders(const std::filesystem::path& folder, std::int64_t id);

// The number of moves that the folder's grades.csv covers.
std::int64_t count_graded_moves(const std::filesystem::path& folder);

// The contents of grades.json.
struct GradeSummary {
  std::int64_t games = 0;  // How many games were graded, from the start of the run.
  std::vector<NotableGame> worst{};
  std::int64_t moves = 0;           // That were graded.
  std::int64_t ungraded_moves = 0;  // Those that the solver could not value.

  [[nodiscard]] std::string coverage_warning() const;

  void write(Report& report) const;
  static std::optional<GradeSummary> read(const std::filesystem::path& folder);
};

}  // namespace pitlab::internal
