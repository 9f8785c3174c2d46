// Registers Kalah with its endgame table, solver and presets. A released preset never changes;
// configs/strong/ has the experiments that chose the presets.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/agents/games/kalah/solver_rules.hpp>

namespace pitlab::internal {
namespace {

// Lets the searching agents probe KalahEndgames.
class KalahEndgameProbe {
 public:
  // With six holes, the table for 24 seeds takes 1.3 GB.
  static Option option() { return endgame_tables_option(24, "seeds outside the stores"); }

  KalahEndgameProbe(const Kalah& rules, int seeds) {
    if (seeds > 1) table_.emplace(rules, std::min(seeds, rules.max_margin()));
  }

  [[nodiscard]] std::optional<Verdict> probe(const Kalah::State& state) const {
    if (!table_) return {};
    const KalahRows rows = KalahRows::from_state(state);
    if (rows.seeds() > table_->seeds()) return {};
    return Verdict{sign_of(state.side) * Kalah::margin(state) + *table_->entry(rows)};
  }

 private:
  std::optional<KalahEndgames> table_;
};

}  // namespace

template <>
void StockGame<Kalah>::add(Registry& registry) {
  registry.add_game_without_solver<Kalah, KalahEndgameProbe>()
      .add_search_solver<Kalah, KalahWithEndgames>(kUnlimitedNodes);
  registry.knowledge("kalah").solves_quickly = [](const AnyGame& game) {
    return game.plain().max_margin() <= 36;
  };
  for (const char* search :
       {"alphabeta:pvs=true,quiescence=true,endgame_tables=18,weight_holdings=0.024,"
        "weight_mobility=1.99,weight_tempo=0.52",
        "mcts:reuse=true,cutoff=true,cutoff_plies=0,exploration=0.133,eval_scale=6,"
        "minimax_weight=0.56,endgame_tables=18,weight_holdings=0.034,weight_mobility=1.6,"
        "weight_tempo=2"})
    registry.add_preset("kalah", "strong-1", Spec::parse(search));
  registry.add_preset(
      "kalah", "strong-1b",
      Spec::parse("alphabeta:pvs=true,quiescence=true,lmr=true,extensions=true,futility=2.7,"
                  "sort_depth=6,endgame_tables=18,weight_holdings=0.114,weight_mobility=2.17,"
                  "weight_tempo=0.69"));
  registry.add_network_preset(
      "kalah", "strong-2",
      {"alphabeta:pvs=true,endgame_tables=18",
       "mcts:reuse=true,exploration=0.133,eval_scale=6,minimax_weight=0.56,endgame_tables=18"},
      "kalah");
  registry.add_network_preset("kalah", "strong-3",
                              {"alphabeta:pvs=true,quiescence=true,killers=true,extensions=true,"
                               "futility=1.5,endgame_tables=18",
                               "mcts:reuse=true,solver=true,exploration=0.081,minimax_weight=0.56,"
                               "eval_scale=7.3,endgame_tables=18"},
                              "kalah_3");
  registry.knowledge("kalah").signature = {
      .rules = "kalah:seeds=3",
      .endings = {"1,0,2,0,1,1/0,2,0,1,2,0 13,13 1", "0,1,1,0,2,0/1,0,0,2,0,1 15,13 2"},
      .table_pieces = 7};
}

}  // namespace pitlab::internal
