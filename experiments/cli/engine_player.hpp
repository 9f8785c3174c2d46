// Internal. The agent behind `pitlab ugi`: made when it is first needed, and held to its time.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/system/stopwatch.hpp>

namespace pitlab::internal {

class EnginePlayer {
 public:
  EnginePlayer(const Registry& registry, const AnyGame& game, Spec spec, std::uint64_t seed)
      : registry_(registry), game_(game), spec_(std::move(spec)), seed_(seed) {}

  void set_option(const std::string& key, const std::string& value);
  void set_seed(std::uint64_t seed);
  void new_game() { new_game_ = true; }
  // Builds whatever tables the agent needs.
  void prepare();
  // The lines that answer `go`, ending with `bestmove`. `clock` has run since it was asked.
  std::string answer(Turn turn, const Stopwatch& clock);

 private:
  Decision decide(Turn turn, const Stopwatch& clock);
  [[nodiscard]] Decision fall_back(Turn turn, const Stopwatch& clock) const;

  const Registry& registry_;
  const AnyGame& game_;
  Spec spec_;
  std::uint64_t seed_;
  std::uint64_t games_ = 0;
  std::unique_ptr<Agent> agent_;
  bool new_game_ = true;
};

}  // namespace pitlab::internal
