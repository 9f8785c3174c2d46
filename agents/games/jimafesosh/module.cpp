// Registers Jimafesosh with its endgame tables, solvers and presets. A released preset never
// changes; configs/strong/ has the experiments that chose the presets.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/agents/games/jimafesosh/match_solver.hpp>
#include <pitlab/agents/games/jimafesosh/round_tables.hpp>

namespace pitlab::internal {
namespace {

// Lets the searching agents probe RoundTables.
class RoundEndgameProbe {
 public:
  static Option option() { return endgame_tables_option(RoundTables::kMaxCounters, "counters"); }
  RoundEndgameProbe(const jimafesosh::Round& rules, int counters) : tables_(rules, counters) {}

  [[nodiscard]] std::optional<Verdict> probe(const jimafesosh::RoundState& state) const {
    const auto ending = tables_.probe(state);
    if (!ending) return {};
    // To break ties, the player who gains prefers fewer counters on the board, then fewer turns.
    return Verdict{
        sign_of(state.mover) * state.margin + ending->gain,
        -std::clamp<int>(ending->gain, -1, 1) * (1000 * state.counters_left + ending->turns)};
  }

 private:
  RoundTables tables_;
};

}  // namespace

template <>
void StockGame<Jimafesosh>::add(Registry& registry) {
  registry.add_game_without_solver<Jimafesosh, RoundEndgameProbe>().add_search_solver<Jimafesosh>(
      kUnlimitedNodes);
  const std::string shared =
      "endgame_tables=12,weight_mobility=0.72,weight_tempo_counters=0.088,weight_territory=0.197";
  for (const char* search : {"alphabeta:",
                             "mcts:reuse=true,cutoff=true,cutoff_plies=0,reward=margin,"
                             "exploration=0.054,minimax_weight=0.54,"}) {
    // strong-2 equals strong-1, because no network has beaten strong-1 in this game.
    for (const char* preset : {"strong-1", "strong-2"})
      registry.add_preset("jimafesosh", preset, Spec::parse(search + shared));
  }

  Knowledge& known = registry.knowledge("jimafesosh");
  known.solves_quickly = [](const AnyGame& /*game*/) { return true; };
  known.solve_match = [](const AnyGame& game, const SolverLimits& limits) {
    return solve_match(concrete<Jimafesosh>(game), limits);
  };
  known.second_round_starts = [](const AnyGame& game) {
    std::vector<AnyState> starts;
    for (int owned = 1; owned < 12; ++owned) {
      starts.push_back(AnyState::of(Jimafesosh::State{
          concrete<Jimafesosh>(game).fresh_round(2, owned, Mover::kFirst), /*round_number=*/2}));
    }
    return starts;
  };
  known.signature = {.rules = "jimafesosh:max_rounds=2",
                     .endings = {"1,0,2,0,1,0/0,1,0,1,0,1 21,20 1 round=2 starter=2",
                                 "0,1,0,0,2,0/1,0,0,1,0,0 20,23 2 owned=7 round=2 starter=2"},
                     .table_pieces = 4};
}

}  // namespace pitlab::internal
