// Internal. What a kind of experiment tells the runner: who plays which game.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/runner/self_play.hpp>
#include <pitlab/experiments/statistics/sprt.hpp>
#include <pitlab/experiments/store/batch.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

class Executor;
struct Experiment;
class Store;

// A pair of games from one opening, with the seats swapped. `one` is player 1 in the first game.
struct Pairing {
  std::size_t rule_set;  // An index into Config::games.
  std::int64_t opening;  // An index into the rule set's OpeningSource.
  AgentPointer one;
  AgentPointer other;
  // Set only for a training's self-play games. They have openings of their own and no clock, end
  // once a search proves the result, and have their effort in processor time.
  std::optional<SelfPlay> self_play{};
};

// Single rounds of self-play, which an analysis plays and stores beside its matches, so that the
// Markov chain knows the divisions of the board that those matches seldom reach.
struct ExtraRounds {
  // A match is called endless only once a division has had so many rounds.
  static constexpr std::size_t kEnoughToCallEndless = 1024;

  std::string game;
  std::string budget;
  std::string agent;
  int holes = 0;             // On the whole board.
  int owned = 0;             // The holes of player 1, who starts each round.
  std::vector<int> margins;  // His lead in each round.

  [[nodiscard]] bool is_of(const Config& config, std::size_t rule_set,
                           const std::string& label) const {
    return game == config.games[rule_set] && budget == config.budgets[rule_set] && agent == label;
  }
  static void fields(auto& self, auto& visit) {
    visit(self.game, self.budget, self.agent, self.holes, self.owned, self.margins);
  }
};

// Says who plays each game of a run. Every thread and rank has the same plan, so a worker need only
// be told the games' ids, and any note that their pairings depend on. A note is a decision that the
// experiment stored as it went, such as the values of a tune's trial.
class Plan {
 public:
  virtual ~Plan() = default;

  // The number of games, or the maximum if the run may stop early.
  [[nodiscard]] virtual std::int64_t games() const = 0;
  [[nodiscard]] virtual bool may_stop_early() const { return false; }
  // The id of the stored note that the pair depends on, if it depends on one.
  [[nodiscard]] virtual std::optional<std::int64_t> note_of(std::int64_t /*pair*/) const {
    return {};
  }
  // Given an empty `note` where one is needed, this returns a typical pairing, for estimates.
  [[nodiscard]] virtual Pairing pairing(std::int64_t pair, const std::string& note) const = 0;
  // The pairing, given whatever note the store has for it.
  [[nodiscard]] Pairing stored_pairing(std::int64_t pair, Store& store) const;
  // Plays the games that the store lacks. By default it plays them all, in order.
  virtual void play(Executor& executor) const;

  // How many games the run will probably play in all, given the results of its first pairs.
  [[nodiscard]] virtual std::int64_t likely_games(const PairCounts& /*so_far*/) const {
    return games();
  }
  // A note with which `pairing` gives games that cost as much as the run's own.
  [[nodiscard]] virtual std::string typical_note(const Experiment& /*experiment*/) const {
    return {};
  }
  // Measures about how long the run will spend between its games, as in fitting a model.
  [[nodiscard]] virtual double fitting_seconds(const Experiment& /*experiment*/) const { return 0; }

  // The agents to start once before the first game, to find any that cannot start.
  [[nodiscard]] virtual std::vector<AgentPointer> agents_to_check() const = 0;
  // The agents whose results go into the tables.
  [[nodiscard]] virtual std::vector<AgentPointer> rated_agents(Store& /*store*/) const {
    return agents_to_check();
  }
  // The largest number of different meetings of rated agents under any one rule set.
  [[nodiscard]] virtual std::size_t pairings_per_rule_set() const = 0;
  // The number of pairs at the start of the run that the standings leave out, because they try out
  // candidates, as a tune's do. The candidate is the agent `one`.
  [[nodiscard]] virtual std::int64_t trials() const { return 0; }
  [[nodiscard]] virtual std::vector<ExtraRounds> extra_rounds(Store& /*store*/) const { return {}; }
};

// All that is needed to play any game of a run.
struct Experiment {
  const Registry& registry;
  std::vector<Config> configs;  // The config of each Stage, oldest first.
  GameList games;
  std::shared_ptr<const Plan> plan;

  [[nodiscard]] const Config& config() const { return configs.back(); }
  // Makes a brief conformance check of each game that does not come with pitlab.
  void check_user_games() const;
  // Makes each agent once for each rule set, and throws InputError if one cannot start. This also
  // builds any endgame tables while all cores are free.
  void check_agents_start() const;
  // The time that the agent can count on for a move, which is 0 on a clock. Nothing if it is not
  // timed.
  [[nodiscard]] std::optional<double> ms_per_move(const AgentConfig& agent,
                                                  std::size_t rule_set) const;
  // The threads with which the agent searches.
  [[nodiscard]] int threads_of(const AgentConfig& agent, std::size_t rule_set) const;
  // The most threads that any agent searches with.
  [[nodiscard]] int most_threads() const;
};

// Format 1 has no checksums, so its games are checked against the plan and the rules instead.
// `games` may hold nulls. The arguments must outlive the store.
void install_format_1_check(Store& store, const Config& config, const GameList& games,
                            const Plan& plan);

}  // namespace pitlab::internal
