// Internal. Counts a run's results by pairing and by agent. To bound its memory, a tally holds only
// some of the rule sets at a time: the current ones. A trial is a pair played by a tuner's or
// trainer's candidate.
#pragma once

#include <pitlab/experiments/report/tables/table.hpp>
#include <pitlab/experiments/runner/plan.hpp>
#include <pitlab/experiments/statistics/pairing_results.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include <deque>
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
  std::int64_t decided_by_limit = 0;  // Games that the round limit ended.
  std::int64_t games_clustered = 0;
};

// If the round limit decides more matches than this, a score mostly shows who started the last
// round.
inline constexpr double kMaxShareDecidedByLimit = 0.05;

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

// The column game, and the column budget if the run has a list of budgets.
Row game_columns(std::string_view game, std::string_view budget);
inline Row game_columns(const Config& config, std::size_t rule_set) {
  return game_columns(config.games[rule_set], config.budgets[rule_set]);
}

inline void add_pair(PairingResults& results, const GamePair& pair, std::size_t opening) {
  results.add(opening, {pair[0].half_points, pair[1].half_points},
              {pair[0].fingerprint(), pair[1].fingerprint()});
}

class Tally {
 public:
  Tally(StoredRun& run, const Plan& plan, std::size_t max_pairings = 50'000);

  // Returns the index of the pair's opening. Each rule set numbers openings as they first appear.
  std::size_t add(const GamePair& pair);
  // The same index, for a game that has been added.
  [[nodiscard]] std::size_t opening_of(const GameRecord& record) const;
  // Adds the run's games with ids below `end`.
  void add_games(std::int64_t end);
  // Makes the next rule sets current, and counts the same games again. Returns false at the end.
  bool next_rule_sets();
  [[nodiscard]] std::size_t first_rule_set() const { return first_rule_set_; }
  [[nodiscard]] std::size_t end_rule_set() const { return first_rule_set_ + agent_tallies_.size(); }

  // Returns the game's pairing, or nothing for a trial or a rule set that is not current.
  [[nodiscard]] std::optional<PairingKey> key_of(const GameRecord& record) const;
  // Returns the number of the game's cluster: the games, such as those from one opening, that may
  // depend on it. Call this once for each game, in order, after the last call to add().
  std::size_t next_cluster(const GameRecord& record, const std::optional<PairingKey>& key);

  [[nodiscard]] const Config& config() const { return run_.config(); }
  [[nodiscard]] std::int64_t games() const { return games_; }
  [[nodiscard]] const std::vector<AgentPointer>& agents() const { return rated_agents_; }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::map<PairingKey, PairingTally>& pairings() const { return pairings_; }
  [[nodiscard]] const AgentTally& agent(std::size_t rule_set, int agent) const {
    return agent_tallies_[rule_set - first_rule_set_][agent];
  }
  // Whether the round limit decided too many matches of some pairing under a current rule set.
  [[nodiscard]] bool limit_dominates(std::size_t rule_set) const;
  // Returns the columns game, agent and opponent.
  [[nodiscard]] Row name_columns(const PairingKey& key) const;

 private:
  void start_at_rule_set(std::size_t first);

  StoredRun& run_;
  const Plan& plan_;
  std::size_t max_rule_sets_;
  std::vector<AgentPointer> rated_agents_;
  std::vector<std::string> labels_;
  std::map<std::string, int, std::less<>> label_indices_;
  // For each rule set, the index of each opening by its key.
  std::vector<std::unordered_map<std::uint64_t, std::uint32_t>> opening_indices_;
  std::deque<std::uint32_t> opening_by_pair_;
  std::int64_t games_ = 0;
  std::size_t first_rule_set_ = 0;
  std::map<PairingKey, PairingTally> pairings_;
  PairingTally trials_{PairingResults()};
  std::vector<std::vector<AgentTally>> agent_tallies_;
};

}  // namespace pitlab::internal
