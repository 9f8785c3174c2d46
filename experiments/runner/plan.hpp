// Internal. What a kind of experiment tells the runner: who plays which game.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

class Executor;
class Store;

// Two games from one opening. `one` starts the first.
struct Pairing {
  std::size_t rule_set;
  std::int64_t opening;
  AgentPointer one;
  AgentPointer other;
  // In practice games, the share of random moves. They have no opening and no clock, and their
  // effort is in processor time.
  std::optional<double> practice{};
};

// Every thread and rank has the same plan, so none needs to be told more than ids and notes.
class Plan {
 public:
  virtual ~Plan() = default;

  // The most, if it may stop early.
  [[nodiscard]] virtual std::int64_t games() const = 0;
  [[nodiscard]] virtual bool may_stop_early() const { return false; }
  // The stored note that the pair depends on, if any. Without it, `pairing` gives a typical one.
  [[nodiscard]] virtual std::optional<std::int64_t> note_of(std::int64_t /*pair*/) const {
    return {};
  }
  [[nodiscard]] virtual Pairing pairing(std::int64_t pair, const std::string& note) const = 0;
  // Plays what is missing. By default that is every game, in order.
  virtual void play(Executor& executor) const;

  // These are started before the first game, to find any that cannot be.
  [[nodiscard]] virtual std::vector<AgentPointer> agents_to_check() const = 0;
  // Those whose results go into the tables, and the most pairings among them in one rule set.
  [[nodiscard]] virtual std::vector<AgentPointer> rated_agents(Store& /*store*/) const {
    return agents_to_check();
  }
  [[nodiscard]] virtual std::size_t pairings_per_rule_set() const = 0;
  // So many pairs come first, with candidates as the agent `one`. The standings leave them out.
  [[nodiscard]] virtual std::int64_t trials() const { return 0; }
};

// All that is needed to play any game of a run.
struct Experiment {
  const Registry& registry;
  std::vector<Config> stages;
  GameList games;
  std::shared_ptr<const Plan> plan;

  [[nodiscard]] const Config& config() const { return stages.back(); }
  // Finds an engine that cannot start, and builds any endgame tables while all cores are free.
  void start_each_agent() const;
};

// Format 1 has no checksums, so its games are checked against the plan and the rules instead.
// `games` may hold nulls. It and the others must outlive the store.
void check_old_games(Store& store, const Config& config, const GameList& games, const Plan& plan);

}  // namespace pitlab::internal
