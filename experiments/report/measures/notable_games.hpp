// Internal. Picks the games most worth replaying: the largest upsets, comebacks and blunders.
#pragma once

#include <pitlab/experiments/report/tables/report.hpp>
#include <pitlab/experiments/store/replay.hpp>

namespace pitlab::internal {

struct NotableGame {
  double magnitude = 0;  // The size of the upset, comeback or blunder.
  std::int64_t id;
  std::uint64_t fingerprint = 0;
  std::string game;  // The rule set.
  std::string text;
};

// Keeps the games of the largest magnitude. Of games with identical moves, it keeps the first.
class TopGames {
 public:
  [[nodiscard]] bool qualifies(double magnitude) const {
    return games_.size() < kMaxGames || magnitude > games_.back().magnitude;
  }
  void offer(double magnitude, const GameRecord& record, std::string text);
  [[nodiscard]] const std::vector<NotableGame>& games() const { return games_; }

 private:
  static constexpr std::size_t kMaxGames = 3;

  std::vector<NotableGame> games_;
};

class NotableGames {
 public:
  // `elo_lead` is the first player's rating minus the second's, or NaN if they are unrated.
  void add(const GameRecord& record, const Replay& replay, double elo_lead);
  // Writes notable_games.csv, and lists the games in the summary.
  void report(const std::vector<NotableGame>& blunders, bool names_rule_sets, Report& report) const;

 private:
  // `winner` is a seat: 0 or 1.
  void add_hole_comeback(const GameRecord& record, const Trace& trace, int winner);
  void add_material_comeback(const GameRecord& record, const Replay& replay, int winner);

  TopGames upsets_;
  TopGames material_comebacks_;  // Within a game of one round.
  TopGames hole_comebacks_;      // Within a match of several rounds.
};

}  // namespace pitlab::internal
