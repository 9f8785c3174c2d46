// Internal. How one pairing did after each first move, and after each opening.
#pragma once

#include <pitlab/experiments/report/measures/game_statistics.hpp>
#include <pitlab/experiments/statistics/pairing_results.hpp>

#include <set>

namespace pitlab::internal {

struct OpeningScore {
  std::string text;
  std::int64_t games;
  Estimate estimate;  // Of the first player's score.
  Interval score;
  std::optional<int> exact_margin;
};

class OpeningStatistics {
 public:
  // `pairing` already has all the results.
  OpeningStatistics(const AnyGame& game, const Config& config, const PairingResults& pairing,
                    bool self_play);

  // Both games of each pair, in order.
  void add(Source source, const GameRecord& record, const Replay& replay);
  // Writes first_moves.csv and opening_scores.csv, and returns the rows of the second.
  [[nodiscard]] std::vector<OpeningScore> write(const RowContext& context) const;

 private:
  struct FirstMove {
    Average score;  // The first player's.
    // While its games all began from one position, up to symmetry, they count as a run's from
    // there.
    std::optional<PairingResults> alone;
    std::set<std::uint64_t> openings{};
    bool only_this_move = true;
  };

  struct Line {
    std::uint64_t key;
    std::string text;
    PairingResults results;
  };

  void add_first_move(Source source, const GameRecord& record, const Replay& replay);
  void add_line(const GameRecord& record, const Replay& replay);
  void finish_pair(PairingResults& results, const GameRecord& second) const;
  [[nodiscard]] Estimate estimate(const FirstMove& move, double samples) const;

  const AnyGame& game_;
  const PairingResults& pairing_;
  bool self_play_;
  bool by_line_;
  Mover first_chooser_;
  std::size_t first_choice_ply_;
  std::map<Move, Move> merged_into_;  // Each first free move's least symmetric twin.
  std::map<Move, FirstMove> first_moves_;
  std::vector<Line> lines_;
  std::map<std::uint64_t, std::size_t> line_places_;
  int last_half_points_ = 0;
  std::uint64_t last_fingerprint_ = 0;
};

}  // namespace pitlab::internal
