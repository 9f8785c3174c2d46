// Registers Choko with its endgame tables, solver and agent presets. A released preset never
// changes. The experiments that tuned the presets are in configs/strong/.
#include <pitlab/agents/binding/binding.hpp>
#include <pitlab/agents/games/choko/exact/exact.hpp>
#include <pitlab/agents/games/choko/exact/prober.hpp>

namespace pitlab::internal {
namespace {

// Lets alpha-beta and MCTS probe the tables of positions with empty hands and few sticks.
class ChokoEndgames {
 public:
  static Option option() { return endgame_tables_option(choko::kSmallTableSticks, "sticks"); }

  ChokoEndgames(const Choko& rules, int sticks) : sticks_(sticks) {
    if (sticks < 2) return;
    tables_ = std::make_unique<choko::Prober>(
        rules, choko::all_tables(choko::table_rules(rules), sticks), /*cache_bytes=*/0);
    for (const choko::TableKey& key : choko::ending_tables(rules.sticks(), sticks))
      tables_->table(key);
  }

  std::optional<Verdict> probe(const Choko::State& state) {
    if ((state.my_hand | state.their_hand) != 0) return {};
    const int pieces = std::popcount(state.mine | state.theirs);
    if (pieces > sticks_) return {};
    const choko::ProbeResult result = tables_->probe(state);
    // Remoteness falls with every ply of best play, so a winner who minimizes it makes progress.
    const int remoteness = 1000 * pieces + result.distance;
    return Verdict{result.wdl, -result.wdl * remoteness};
  }

 private:
  int sticks_;
  std::unique_ptr<choko::Prober> tables_;
};

void add_choko_solver(Registry& registry) {
  Knowledge& known = registry.knowledge("choko");
  known.make_solver = choko::make_solver;
  // The solver's value() and value_after() only probe tables, and never search.
  known.solves_quickly = [](const AnyGame& /*game*/) { return true; };
  known.tablebase = choko::make_tablebase();

  using Search = AgentAdapter<AlphaBetaAgent<Choko, ChokoEndgames>, Choko>;
  const Options press_options = registry.agent_options(
      "choko", Spec::parse("alphabeta:preset=strong-1,endgame_tables=0,table_mb=1"));
  choko::add_perfect_agent(registry, [press_options](const AnyGame& game) {
    return std::make_unique<Search>(game, press_options);
  });
}

}  // namespace

template <>
void StockGame<Choko>::add(Registry& registry) {
  registry.add_game_without_solver<Choko, ChokoEndgames>();
  const std::string shared =
      "endgame_tables=8,weight_hand=0.208,weight_mobility=0.018,weight_threats=0.057,"
      "weight_edge=0.149,weight_corner=0.061,weight_support=0.014,weight_initiative=0.406,"
      "weight_exchanges=0.119,weight_pursuit=0.048";
  for (const char* search : {"alphabeta:quiescence=true,lmr=true,",
                             "mcts:reuse=true,cutoff=true,cutoff_plies=0,exploration=0.032,"
                             "minimax_weight=0.58,weight_can_capture=0.68,"})
    registry.add_preset("choko", "strong-1", Spec::parse(search + shared));
  registry.add_preset(
      "choko", "strong-1b",
      Spec::parse("alphabeta:quiescence=true,lmr=true,history=true,futility=0.7,endgame_tables=8,"
                  "weight_hand=0.05,weight_mobility=0.01,weight_threats=0.04,weight_edge=0.04,"
                  "weight_corner=0.057,weight_initiative=0.44,weight_exchanges=-0.027,"
                  "weight_pursuit=0.022,weight_stalling=-0.005,weight_early_edge=0.036,"
                  "weight_early_exposed=-0.039"));
  registry.add_network_preset(
      "choko", "strong-2",
      {"alphabeta:quiescence=true,lmr=true,endgame_tables=8",
       "mcts:reuse=true,exploration=0.032,minimax_weight=0.58,endgame_tables=8"},
      [](const AnyGame& game) {
        return concrete<Choko>(game).double_capture() ? "choko_double" : "choko";
      });
  registry.add_network_preset(
      "choko", "strong-3",
      {"alphabeta:pvs=true,lmr=true,history=true,quiescence=true,endgame_tables=8",
       "mcts:reuse=true,solver=true,exploration=0.024,minimax_weight=0.61,eval_scale=2.8,"
       "endgame_tables=8"},
      [](const AnyGame& game) {
        return concrete<Choko>(game).double_capture() ? "choko_double_3" : "choko_3";
      });

  add_choko_solver(registry);
  registry.knowledge("choko").signature = {
      .rules = "choko:double_capture=true,quiet_limit=20",
      .endings = {"x...x/...../..o../...../x.... 0,0 1", "x...o/.xo../...../..x../..... 0,0 2"},
      .table_pieces = 4,
      .solvable_rules = "choko:double_capture=true,quiet_limit=20,sticks=2"};
}

}  // namespace pitlab::internal
