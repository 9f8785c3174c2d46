// Internal. Runs the agent for `pitlab ugi`. The agent is created when first needed. If it cannot
// move in time, a small fallback search moves instead.
#pragma once

#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/agents/registry.hpp>
#include <pitlab/core/system/stopwatch.hpp>

namespace pitlab::internal {

class EnginePlayer {
 public:
  EnginePlayer(const Registry& registry, const AnyGame& game, Spec spec, std::uint64_t seed)
      : registry_(registry), game_(game), spec_(std::move(spec)), seed_(seed) {}

  void set_option(const std::string& key, const std::string& value);
  void set_seed(std::uint64_t seed);
  void new_game() {
    must_start_game_ = true;
    time_manager_.new_game();
  }
  // This may be slow, since a new agent builds any tables that it needs.
  void create_agent_if_needed();
  // Returns the reply to `go`, which ends with `bestmove`. `watch` measures the move's time so far.
  std::string answer(Turn turn, const Stopwatch& watch);

 private:
  Decision decide(Turn turn, const Stopwatch& watch);
  [[nodiscard]] Decision fallback_decision(Turn turn, const Stopwatch& watch) const;

  const Registry& registry_;
  const AnyGame& game_;
  Spec spec_;
  std::vector<std::string> options_to_check_;  // Those changed since the last search.
  std::uint64_t seed_;
  std::uint64_t games_started_ = 0;
  std::unique_ptr<Agent> agent_;
  bool must_start_game_ = true;
  TimeManager time_manager_;  // The move's time must be known before the agent exists.
};

}  // namespace pitlab::internal
