// Internal. Counts a run's results by pairing and by agent. To bound its memory, a tally holds one
// batch of rule sets at a time. A trial is a pair played by a tuner's or trainer's candidate.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/statistics/pairing_results.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include <unordered_map>

namespace pitlab::internal {

struct PairingKey {
  std::size_t game = 0;  // The index of the rule set.
  int agent = 0;  // An index into Tally::labels(). This agent starts the first game of each pair.
  int opponent = 0;

  friend bool operator<(const PairingKey& a, const PairingKey& b) {
    return std::tie(a.game, a.agent, a.opponent) < std::tie(b.game, b.agent, b.opponent);
  }
};

struct PairingTally {
  PairingResults results;
  std::int64_t decided_by_limit = 0;
  std::int64_t clustered = 0;  // How many games Tally::cluster_of has been called for.
};

struct AgentTally {
  std::int64_t games = 0;
  std::int64_t forfeits = 0;
  // These sums are doubles, because integers could overflow in a long run.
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
  Tally(StoredRun& run, const Plan& plan, std::size_t pairings_per_batch = 50'000);

  // Returns the index of the pair's opening. Each rule set numbers openings as they first appear.
  std::size_t add(const GamePair& pair);
  // Rescans the same games for the next batch of rule sets. Returns false if there is none.
  bool next_batch();
  [[nodiscard]] std::size_t first_rule_set() const { return first_rule_set_; }
  [[nodiscard]] std::size_t end_rule_set() const { return first_rule_set_ + agents_.size(); }

  // Returns the game's pairing, or nothing for a trial or a rule set outside the batch.
  [[nodiscard]] std::optional<PairingKey> key_of(const GameRecord& record) const;
  // Returns the game's independent cluster. Call it once for each game, in order, after all add()s.
  std::size_t cluster_of(const GameRecord& record, const std::optional<PairingKey>& key);

  [[nodiscard]] const Config& config() const { return run_.config(); }
  [[nodiscard]] std::int64_t games() const { return games_; }
  [[nodiscard]] const std::vector<AgentPointer>& agents() const { return rated_agents_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::map<PairingKey, PairingTally>& pairings() const { return pairings_; }
  [[nodiscard]] const AgentTally& agent(std::size_t game, int agent) const {
    return agents_[game - first_rule_set_][agent];
  }
  // Returns the columns game, agent and opponent.
  [[nodiscard]] Row name_columns(const PairingKey& key) const;

 private:
  void start_batch(std::size_t first);

  StoredRun& run_;
  const Plan& plan_;
  std::size_t rule_sets_per_batch_;
  std::vector<AgentPointer> rated_agents_;
  std::vector<std::string> labels_;
  std::map<std::string, int, std::less<>> label_indices_;
  std::vector<std::unordered_map<std::uint64_t, std::uint32_t>> opening_indices_;
  std::int64_t games_ = 0;
  std::size_t first_rule_set_ = 0;
  std::map<PairingKey, PairingTally> pairings_;
  PairingTally trials_{PairingResults()};
  std::vector<std::vector<AgentTally>> agents_;
};

}  // namespace pitlab::internal
