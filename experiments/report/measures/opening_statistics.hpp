// Internal. One pairing's scores after each opening, and after each first move. The "first move" is
// the one at the first ply that has more than one legal move.
#pragma once

#include <pitlab/experiments/report/measures/game_statistics.hpp>
#include <pitlab/experiments/statistics/pairing_results.hpp>

#include <set>

namespace pitlab::internal {

struct OpeningScore {
  std::string text;
  std::int64_t games;
  Estimate estimate;                   // The first player's score.
  Interval score;                      // The interval of `estimate`.
  std::optional<double> exact_margin;  // The first player's; in a match, that of one round.
};

// The opening's interval, widened by Bonferroni's correction to cover all pairs of `count`
// openings.
Interval simultaneous_score(const OpeningScore& opening, std::size_t count);
// Whether the data separate any two of the openings.
bool scores_differ(const std::vector<OpeningScore>& openings);

class OpeningStatistics {
 public:
  // `pairing` must already hold all of the pairing's results.
  OpeningStatistics(const AnyGame& game, const Config& config, const PairingResults& pairing,
                    bool self_play);

  // Call this for both games of each pair, in order.
  void add(GameIdAndBlock source, const GameRecord& record, const Replay& replay);
  // Writes first_moves.csv and opening_scores.csv, and returns the rows of opening_scores.csv.
  [[nodiscard]] std::vector<OpeningScore> write(const PairingWriter& writer) const;

 private:
  struct FirstMove {
    Average score;  // The first player's, whoever makes the move.
    // The move's games as a pairing with one opening, whose clusters are pairs or games. Present
    // only while the openings force this move and all lead to one position, up to symmetry.
    std::optional<PairingResults> one_position;
    std::set<std::uint64_t> openings{};
    bool ends_openings = true;  // Whether every opening ends with this move.
  };

  struct OpeningResults {
    std::uint64_t key;
    std::string text;
    PairingResults results;
  };

  void add_first_move(GameIdAndBlock source, const GameRecord& record, const Replay& replay);
  void add_opening(const GameRecord& record, const Replay& replay);
  void add_pair_ending_with(const GameRecord& second, PairingResults& results) const;
  [[nodiscard]] Estimate estimate(const FirstMove& move, double clusters) const;

  const AnyGame& game_;
  const PairingResults& pairing_;
  bool self_play_;
  bool scores_each_opening_;
  Mover first_chooser_;
  std::size_t first_choice_ply_;
  std::map<Move, Move> canonical_moves_;  // Maps a first move to the lowest symmetric move.
  std::map<Move, FirstMove> first_moves_;
  std::vector<OpeningResults> openings_;
  std::map<std::uint64_t, std::size_t> opening_indices_;
  int last_half_points_ = 0;  // The result of the current pair's first game.
  std::uint64_t last_fingerprint_ = 0;
};

}  // namespace pitlab::internal
