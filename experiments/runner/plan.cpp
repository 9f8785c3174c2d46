#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/agents/ugi/ugi_agent.hpp>
#include <pitlab/core/conformance/conformance.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/zeroed_array.hpp>
#include <pitlab/core/text/flags.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/opening_source.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/store/replay.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

namespace {

// Checks those fields of a record that follow from its moves.
void check_derived_fields(const GameRecord& record, const Replay& replay) {
  if (record.opening_plies < 0 || record.opening_plies > record.plies ||
      record.opening_key != opening_key(*replay.game, replay.positions()[record.opening_plies]))
    throw std::runtime_error("the opening's key is not that of its moves");
  std::array<std::int64_t, 2> choices{};
  for (const TracedPly& ply : std::span(replay.trace.plies).subspan(record.opening_plies)) {
    if (is_player(ply.mover) && ply.choices > 1) ++choices[seat_of(ply.mover)];
  }
  // The move that forfeits a game may be counted, but is not stored.
  if (record.ending != Ending::kByForfeit &&
      choices != std::array{record.effort[0].moves, record.effort[1].moves})
    throw std::runtime_error("a player's count of moves is not that of the game");
}

}  // namespace

Pairing Plan::stored_pairing(std::int64_t pair, Store& store) const {
  const auto note = note_of(pair);
  return pairing(pair, note ? store.note(*note).value_or("") : "");
}

void Plan::play(Executor& executor) const { executor.play(0, games()); }

void Experiment::check_user_games() const {
  for (const auto& game : games) {
    if (registry.is_stock_game(game->name())) continue;
    try {
      check_conformance(*game, kBriefCheck);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", game->text(), error.what()));
    }
  }
}

void Experiment::check_agents_start() const {
  const PageRecycler recycler;
  const std::vector<AgentPointer> agents = plan->agents_to_check();
  for (std::size_t i = 0; i < games.size(); ++i) {
    for (const AgentPointer& agent : agents) {
      throw_if_stopped();
      try {
        if (const int threads = threads_of(*agent, i); threads > thread_count()) {
          throw InputError(
              fmt::format("it searches with {} threads, but the run has only {}; lower its "
                          "threads, or raise {}",
                          threads, thread_count(), argument_name("threads")));
        }
        const auto started = registry.make_unchecked_agent(*games[i], config().spec_of(*agent, i));
      } catch (const InputError& error) {
        throw InputError(fmt::format("agent {}: {}", quote(agent->label), error.what()));
      }
    }
  }
}

std::optional<double> Experiment::ms_per_move(const AgentConfig& agent,
                                              std::size_t rule_set) const {
  if (config().clock) return 0;
  const auto budget =
      budget_in(registry.agent_options(games[rule_set]->name(), config().spec_of(agent, rule_set)));
  if (!budget && agent.spec.name == describe_ugi_agent().name) return kDefaultEngineTimeMs;
  if (!budget || (budget->time_ms == 0 && budget->cpu_ms == 0)) return {};
  return budget->time_ms > 0 ? budget->time_ms : budget->cpu_ms;
}

int Experiment::threads_of(const AgentConfig& agent, std::size_t rule_set) const {
  const std::string& game = games[rule_set]->name();
  const Spec spec = config().spec_of(agent, rule_set);
  const bool is_search = spec.name == "alphabeta" || spec.name == "mcts";
  return is_search ? threads_in(registry.agent_options(game, spec)) : 1;
}

int Experiment::most_threads() const {
  int most = 1;
  for (const AgentPointer& agent : plan->agents_to_check()) {
    for (std::size_t i = 0; i < games.size(); ++i) most = std::max(most, threads_of(*agent, i));
  }
  return most;
}

void install_format_1_check(Store& store, const Config& config, const GameList& games,
                            const Plan& plan) {
  // Builds before release 1.0.0, which had other signatures, drew some openings differently.
  const bool same_openings = std::ranges::all_of(store.archive().stages(), [](const Stage& stage) {
    return stage.signature == kNodeCountOfRelease1_0;
  });
  store.archive().check_format_1_game = [&, same_openings](const GameRecord& record) {
    const auto require = [](bool holds, const char* what) {
      if (!holds) throw std::runtime_error(fmt::format("the {} not as the config has them", what));
    };
    require(record.id >= 0 && record.id < plan.games(), "ids are");
    const Pairing pairing = plan.stored_pairing(record.id / 2, store);
    require(record.game == config.games[pairing.rule_set], "rules are");
    require(record.players[record.id % 2] == pairing.one->label &&
                record.players[1 - record.id % 2] == pairing.other->label,
            "players are");
    Replay replay;
    replay.load(games[pairing.rule_set].get(), record);
    if (replay.game == nullptr) return;
    check_derived_fields(record, replay);
    if (!same_openings) return;
    const Opening opening = unfiltered_opening(config, *replay.game, pairing.opening);
    replay.moves.resize(opening.moves.size());
    require(record.start == opening.start && record.opening_key == opening.key &&
                record.opening_plies == std::ssize(opening.moves) && replay.moves == opening.moves,
            "opening moves are");
  };
}

}  // namespace pitlab::internal
