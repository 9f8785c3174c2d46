// Internal. Statistics of one pairing in a game that is played in rounds, such as Jimafesosh.
// A margin is player 1's lead at the end of a round, unless it is said to be the starter's. A relay
// is a move that sows on from where it ended, in laps.
#pragma once

#include <pitlab/experiments/report/measures/game_statistics.hpp>
#include <pitlab/experiments/report/measures/markov.hpp>
#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

class RoundStatistics {
 public:
  explicit RoundStatistics(const AnyGame& game) : game_(game) {}

  void add(GameIdAndBlock source, const GameRecord& record, const Trace& trace);
  // These come after all the matches.
  void add(const ExtraRounds& extra);
  void write(const PairingWriter& writer);

  [[nodiscard]] Estimate round_one_score(double clusters) const {
    return round_one_.score.estimate(clusters);
  }
  // The cells of a summary's table: who won the rounds, by how much, and how they ended.
  [[nodiscard]] Row outcomes(double clusters) const;
  // Call these three after write(), which solves the Markov chain. The score is missing if the
  // chain has too little data, or if matches do not end. A single round has no finding.
  [[nodiscard]] std::optional<Estimate> score_without_limit() const;
  [[nodiscard]] bool is_endless() const;
  [[nodiscard]] std::string match_finding(double clusters) const;

 private:
  static constexpr int kExactLaps = 20;  // Longer relays share the rows of their histogram.

  struct Results {
    Average score;
    Average margin;

    void add(GameIdAndBlock source, double lead);
  };

  void add_rounds(GameIdAndBlock source, const std::vector<RoundRecord>& rounds);
  void add_transitions(GameIdAndBlock source, MarkovChain::State from, int starter, int lead);
  void add_turns(GameIdAndBlock source, const Trace& trace);
  void move_short_relays_to_histogram();
  void write_starter_advantage(const PairingWriter& writer) const;
  void write_holes(const PairingWriter& writer) const;
  void write_markov(const PairingWriter& writer);

  const AnyGame& game_;
  Results round_one_;
  // The starter's results, by whether the round is the first and by the starter's holes.
  std::map<std::pair<bool, int>, Results> starter_results_;
  Distribution<double> margins_;
  Distribution<std::string_view> end_reasons_;
  Distribution<int> laps_histogram_;
  // By block, the turns of each number of laps. Adding each to the histogram would be too slow.
  std::vector<std::array<std::int64_t, kExactLaps + 1>> short_relays_;
  Distribution<int> rounds_histogram_;
  std::map<int, Average> owned_by_round_;  // Player 1's holes.
  std::map<int, Average> owned_at_end_;    // Player 1's final holes, by the match's last round.
  int first_starter_ = 1;                  // The player who starts round one: 1 or 2.
  Average rounds_;
  Average starter_score_;
  Average winning_margin_;  // Of the rounds that were not level.
  Average lots_;
  Average endless_relays_;
  Average passes_;
  Average laps_;
  Average round_comebacks_;
  Average match_comebacks_;
  MarkovChain chain_;
  int holes_ = 0;
  std::map<int, std::size_t> extra_rounds_;  // Their number, by the starter's holes.
  std::int64_t last_extra_id_ = -1;          // Below those of all games.
  std::vector<MarkovChain::Forecast> forecasts_;
};

}  // namespace pitlab::internal
