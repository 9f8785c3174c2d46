// The agent `perfect` for Choko, which plays from the endgame tables. With the option `press`, a
// shallow search chooses among the drawing moves, to give the opponent chances to err.
#include <pitlab/agents/games/choko/exact/exact.hpp>
#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/errors.hpp>

#include <limits>

namespace pitlab::internal::choko {
namespace {

class TablePlayer final : public PerfectAgent {
 public:
  TablePlayer(const AnyGame& game, const Options& options, const SearchFactory& make_search)
      : PerfectAgent(game, options),
        rules_(concrete<Choko>(game)),
        press_depth_(static_cast<int>(options.integer("press"))),
        search_(press_depth_ > 0 ? make_search(game.plain()) : nullptr),
        prober_(rules_, all_tables(table_rules(rules_), kSmallTableSticks),
                options.integer("memory_mb") * kMegabyte) {
    if (game.has_pie_or_komi())
      variant_ =
          make_solver(game, {static_cast<std::size_t>(options.integer("memory_mb")), /*nodes=*/1});
    // Small tables that are missing are built now, while all cores are free.
    if (2 * rules_.sticks() > kSmallTableSticks) return;
    for (const TableKey& key : game_tables(rules_.sticks())) prober_.table(key);
  }

 private:
  double value_of(const AnyState& any) override {
    const auto state = any.as<Choko::State>();
    if (!Prober::can_have_table(state)) {
      throw InputError("perfect cannot play from '" + rules_.position_text(state) +
                       "': no game leads to such hands, so no table has them");
    }
    if (!prober_.covers_moves(state))
      throw std::runtime_error("tables were removed from the cache");
    return variant_ ? variant_->value(any).value() : sign_of(state.side) * prober_.wdl(state);
  }

  bool keeps_value(const AnyState& any, Move move, double value) override {
    if (variant_) return variant_->keeps_value(any, move, value).value();
    const auto state = any.as<Choko::State>();
    return sign_of(state.side) * prober_.wdl_of_move(state, move) == value;
  }

  Move best_move(const AnyState& any, const MoveList& moves, double value) override {
    const auto state = any.as<Choko::State>();
    if (any.pie == Pie::kOpen) return PerfectAgent::best_move(any, moves, value);
    if (prober_.wdl(state) != 0) return prober_.best_move(state, moves);
    if (!search_) return PerfectAgent::best_move(any, moves, value);
    std::pair best(-std::numeric_limits<double>::infinity(), moves[0]);
    for (const Move move : moves) {
      if (!keeps_value(any, move, value)) continue;
      if (const double score = search_score(state, move); score > best.first) best = {score, move};
    }
    return best.second;
  }

  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

  // The heuristic value of a drawing move, for the player who makes it.
  double search_score(const Choko::State& state, Move move) {
    const Choko::State next = state_after(rules_, state, move);
    if (next.end != Choko::End::kNone) return 0;
    const AnyState any = AnyState::of(next);
    search_->new_game(/*seed=*/0);
    const Decision reply = search_->choose({any, any, {}, Budget{.depth = press_depth_}});
    nodes_ += reply.nodes;
    return (next.side == state.side ? 1 : -1) * reply.value.value();
  }

  const Choko& rules_;
  int press_depth_;
  std::unique_ptr<Agent> search_;
  Prober prober_;
  std::unique_ptr<Solver> variant_;  // Gives the values under the pie rule or komi.
  std::uint64_t nodes_ = 0;
};

}  // namespace

void add_perfect_agent(Registry& registry, const SearchFactory& make_search) {
  Description description = describe_perfect_agent();
  description.options.push_back(Option::integer(
      "press", 0, 0, 12,
      "the depth of a search that chooses among drawing moves; 0 chooses at random"));
  const auto make = [make_search](const AnyGame& game, const Options& options) {
    require_table_support(game, "perfect");
    if (const auto advice = make_tablebase()->how_to_build(game.plain()))
      throw InputError("perfect needs all the tables. " + *advice);
    return std::make_unique<TablePlayer>(game, options, make_search);
  };
  registry.add_agent_for("choko", description, make);
}

}  // namespace pitlab::internal::choko
