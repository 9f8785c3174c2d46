// Internal. The results of a run, by pairing and by agent. It holds a group of rule sets at a time,
// so that memory does not grow with their number.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/statistics/pairing_results.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include <unordered_map>

namespace pitlab::internal {

struct PairingKey {
  std::size_t game = 0;
  int agent = 0;  // He starts the first game of each pair.
  int opponent = 0;

  friend bool operator<(const PairingKey& a, const PairingKey& b) {
    return std::tie(a.game, a.agent, a.opponent) < std::tie(b.game, b.agent, b.opponent);
  }
};

struct PairingTally {
  PairingResults results;
  std::int64_t decided_by_limit = 0;
  std::int64_t sampled = 0;  // The games that sample_of has been asked about.
};

struct AgentTally {
  std::int64_t games = 0;
  std::int64_t forfeits = 0;
  // Sums, kept as reals because a long run's could overflow.
  double moves = 0;
  double seconds = 0;
  double nodes = 0;
  double depth = 0;

  [[nodiscard]] double ms_per_move() const { return 1000 * seconds / moves; }
};

inline void add_pair(PairingResults& results, const GamePair& pair, std::size_t opening) {
  results.add(opening, {pair[0].half_points, pair[1].half_points},
              {pair[0].fingerprint(), pair[1].fingerprint()});
}

class Tally {
 public:
  Tally(StoredRun& run, const Plan& plan, std::size_t pairings_in_group = 50'000);

  // Returns its opening's number. Those count up as they first appear, apart for each rule set.
  std::size_t add(const GamePair& pair);
  // Tallies the same games for the next group of rule sets, if there is one.
  bool next_group();
  [[nodiscard]] std::size_t first_rule_set() const { return first_; }
  [[nodiscard]] std::size_t end_rule_set() const { return first_ + agents_.size(); }

  // Nothing for a trial, or for a rule set outside the group.
  [[nodiscard]] std::optional<PairingKey> key_of(const GameRecord& record) const;
  // The number of the game's independent sample. Ask once for each game, in order, after all are
  // in.
  std::size_t sample_of(const GameRecord& record, const std::optional<PairingKey>& key);

  [[nodiscard]] const Config& config() const { return run_.config(); }
  [[nodiscard]] std::int64_t games() const { return games_; }
  [[nodiscard]] const std::vector<AgentPointer>& agents() const { return rated_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::map<PairingKey, PairingTally>& pairings() const { return pairings_; }
  [[nodiscard]] const AgentTally& agent(std::size_t game, int agent) const {
    return agents_[game - first_][agent];
  }
  // The columns game, agent and opponent.
  [[nodiscard]] Row names(const PairingKey& key) const;

 private:
  void start_group(std::size_t first);

  StoredRun& run_;
  const Plan& plan_;
  std::size_t rule_sets_in_group_;
  std::vector<AgentPointer> rated_;
  std::vector<std::string> labels_;
  std::map<std::string, int, std::less<>> label_indices_;
  std::vector<std::unordered_map<std::uint64_t, std::uint32_t>> openings_;
  std::int64_t games_ = 0;
  std::size_t first_ = 0;
  std::map<PairingKey, PairingTally> pairings_;
  PairingTally trials_{PairingResults()};
  std::vector<std::vector<AgentTally>> agents_;
};

}  // namespace pitlab::internal
