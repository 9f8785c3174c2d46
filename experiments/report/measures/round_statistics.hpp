// Internal. How the rounds and matches of one pairing went.
#pragma once

#include <pitlab/experiments/report/measures/game_statistics.hpp>
#include <pitlab/experiments/report/measures/markov.hpp>

namespace pitlab::internal {

class RoundStatistics {
 public:
  explicit RoundStatistics(const AnyGame& game) : game_(game) {}

  void add(Source source, const GameRecord& record, const Trace& trace);
  void write(const RowContext& context);

  [[nodiscard]] Estimate round_one_score(double samples) const;
  // These two, after write. The first is missing where the chain has too little data.
  [[nodiscard]] std::optional<Estimate> score_without_limit() const;
  [[nodiscard]] std::vector<std::string> findings(double samples) const;

 private:
  struct Results {
    Average score;
    Average margin;

    void add(Source source, int lead);
  };

  void add_rounds(Source source, const std::vector<RoundRecord>& rounds);
  void add_turns(Source source, const Trace& trace);
  void write_holes(const RowContext& context) const;
  void write_markov(const RowContext& context);

  const AnyGame& game_;
  Results round_one_;
  std::map<std::pair<bool, int>, Results>
      by_holes_;  // For the starter: first round or not, his holes.
  Distribution<int> margins_;
  Distribution<std::string_view> ends_;
  Distribution<int> relay_laps_;
  Distribution<int> match_lengths_;
  std::map<int, Average> owned_by_round_;
  std::map<int, Average> owned_at_end_;  // By the last round.
  int first_starter_ = 1;
  Average rounds_;
  Average lots_;
  Average endless_relays_;
  Average passes_;
  Average laps_;
  Average round_comebacks_;
  Average match_comebacks_;
  MarkovChain chain_;
  std::vector<MarkovChain::Outlook> outlooks_;
};

}  // namespace pitlab::internal
