#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/cli/engine_player.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

// Work that obeys no budget, such as solving or building tables, gets this part of a move's time.
constexpr double kFractionBeforeFallback = 0.6;

void deduct_time_spent(Turn& turn, const Stopwatch& watch) {
  if (turn.budget && turn.budget->time_ms > 0)
    turn.budget->time_ms = std::max(turn.budget->time_ms - 1000 * watch.seconds(), 0.001);
}

}  // namespace

void EnginePlayer::set_option(const std::string& key, const std::string& value) {
  const Options before = registry_.agent_options(game_.name(), spec_);
  if (!before.has(key) || before.text(key) != value) options_to_check_.push_back(key);
  spec_.set(key, value);
  agent_.reset();
}

void EnginePlayer::set_seed(std::uint64_t seed) {
  seed_ = seed;
  games_started_ = 0;
  must_start_game_ = true;
}

void EnginePlayer::create_agent_if_needed() {
  if (agent_) return;
  // A runner may set every option, and so some that others switch off.
  if (const auto reason = registry_.why_network_unfit(game_, spec_)) throw InputError(*reason);
  agent_ = registry_.make_unchecked_agent(game_, spec_);
  must_start_game_ = true;
}

Decision EnginePlayer::decide(Turn turn, const Stopwatch& watch) {
  const double deadline_seconds =
      turn.budget ? kFractionBeforeFallback * turn.budget->time_ms / 1000 : 0;
  std::optional<StopCondition> timeout;
  if (deadline_seconds > 0) timeout.emplace([&] { return watch.seconds() >= deadline_seconds; });
  create_agent_if_needed();
  // An agent that takes a budget keeps to the time limit by itself.
  if (std::ranges::any_of(registry_.describe_agent(spec_, game_.name()).options,
                          &Option::is_budget))
    timeout.reset();
  if (must_start_game_) {
    must_start_game_ = false;
    agent_->new_game(combine(seed_, games_started_));
    ++games_started_;
  }
  deduct_time_spent(turn, watch);
  return agent_->choose(turn);
}

Decision EnginePlayer::fallback_decision(Turn turn, const Stopwatch& watch) const {
  const auto search = registry_.make_agent(
      game_,
      Spec::parse(registry_.plays("alphabeta", game_.name()) ? "alphabeta:table_mb=1" : "random"));
  search->new_game(seed_);
  deduct_time_spent(turn, watch);
  return search->choose(turn);
}

std::string EnginePlayer::answer(Turn turn, const Stopwatch& watch) {
  if (turn.clock)
    turn.budget = time_manager_.budget_for(game_, turn,
                                           budget_in(registry_.agent_options(game_.name(), spec_)));
  std::string remark;
  Decision decision;
  try {
    // Options arrive one by one, so only a search shows that the user has finished setting them.
    for (const std::string& key : std::exchange(options_to_check_, {})) {
      if (const auto reason = registry_.why_inactive(game_, spec_, key))
        remark += fmt::format("info string {}\n", *reason);
    }
    decision = decide(turn, watch);
  } catch (const Interrupted&) {
    remark += fmt::format(
        "info string {} had no answer in time, so a plain search chose this move\n", spec_.name);
    decision = fallback_decision(turn, watch);
  } catch (const std::exception& error) {
    return fmt::format("info string error: {}\nbestmove none\n", error.what());
  }
  return fmt::format("{}info depth {} nodes {} time {:.0f}{}\nbestmove {}\n", remark,
                     decision.depth, decision.nodes, 1000 * watch.seconds(),
                     decision.line.empty() ? "" : " pv " + game_.moves_text(decision.line),
                     game_.move_text(decision.move));
}

}  // namespace pitlab::internal
