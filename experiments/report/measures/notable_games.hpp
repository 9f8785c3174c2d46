// Internal. A few games that are worth replaying.
#pragma once

#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/replay.hpp>

namespace pitlab::internal {

struct NotableGame {
  double size;  // How notable it is, among those of its kind.
  std::int64_t id;
  std::uint64_t fingerprint;
  std::string game;
  std::string text;
};

// Keeps the largest few, and of games that are the same move for move only the first.
class Shortlist {
 public:
  [[nodiscard]] bool would_take(double size) const {
    return games_.size() < kLength || size > games_.back().size;
  }
  void offer(double size, const GameRecord& record, std::string text);
  [[nodiscard]] const std::vector<NotableGame>& games() const { return games_; }

 private:
  static constexpr std::size_t kLength = 3;

  std::vector<NotableGame> games_;
};

class NotableGames {
 public:
  // `lead` is the first player's rating less the second's, or not a number.
  void add(const GameRecord& record, const Replay& replay, double lead);
  // Writes notable_games.csv, and lists them in the summary.
  void report(const std::vector<NotableGame>& blunders, Report& report) const;

 private:
  void add_comeback(const GameRecord& record, const Replay& replay, int winner);

  Shortlist upsets_;
  Shortlist comebacks_;   // In material, within a game of one round.
  Shortlist recoveries_;  // In holes, within a match.
};

}  // namespace pitlab::internal
