#include <pitlab/agents/games/choko/exact/oracle.hpp>
#include <pitlab/agents/games/choko/exact/perfect.hpp>
#include <pitlab/agents/games/choko/exact/whole_game.hpp>
#include <pitlab/agents/games/choko/tables/catalogue.hpp>
#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/errors.hpp>

#include <limits>

namespace pitlab::internal::choko {
namespace {

class TablePlayer final : public ExactPlayer {
 public:
  TablePlayer(const Choko& rules, std::size_t memory_mb, std::unique_ptr<Agent> search, int depth)
      : rules_(rules),
        oracle_(rules, all_tables(table_rules(rules), kSmallTableSticks), memory_mb * kMegabyte),
        search_(std::move(search)),
        depth_(depth) {
    // Small tables that are missing are built now, while all cores are free.
    if (2 * rules.sticks() > kSmallTableSticks) return;
    for (const TableKey& key : game_tables(rules.sticks())) oracle_.table(key);
  }

  int value(const AnyState& any) override {
    const auto state = any.as<Choko::State>();
    if (!Oracle::is_tabled(state)) {
      throw InputError("perfect cannot play from '" + rules_.position_text(state) +
                       "': no game leads to such hands, so no table has them");
    }
    if (!oracle_.covers_moves(state))
      throw std::runtime_error("tables were removed from the cache");
    return sign_of(state.side) * oracle_.sign(state);
  }

  bool keeps(const AnyState& any, Move move, int value) override {
    const auto state = any.as<Choko::State>();
    return sign_of(state.side) * oracle_.sign_of_move(state, move) == value;
  }

  Move best_move(const AnyState& any, const MoveList& moves, int value) override {
    const auto state = any.as<Choko::State>();
    if (value != 0) return oracle_.best_move(state, moves);
    if (!search_) return ExactPlayer::best_move(any, moves, value);
    std::pair best(-std::numeric_limits<double>::infinity(), moves[0]);
    for (const Move move : moves) {
      if (!keeps(any, move, value)) continue;
      if (const double liking = liking_for(state, move); liking > best.first) best = {liking, move};
    }
    return best.second;
  }

  [[nodiscard]] std::uint64_t nodes() const override { return nodes_; }

 private:
  double liking_for(const Choko::State& state, Move move) {
    Choko::State next = state;
    rules_.play(next, move);
    if (next.end != Choko::End::kNone) return 0;
    const AnyState any = AnyState::of(next);
    search_->new_game(0);
    const Decision reply = search_->choose({any, any, {}, Budget{.depth = depth_}});
    nodes_ += reply.nodes;
    return (next.side == state.side ? 1 : -1) * reply.value.value();
  }

  const Choko& rules_;
  Oracle oracle_;
  std::unique_ptr<Agent> search_;
  int depth_;
  std::uint64_t nodes_ = 0;
};

}  // namespace

Description describe_perfect() {
  Description description = describe_perfect_agent();
  description.options.push_back(Option::integer(
      "press", 0, 0, 12,
      "of the drawing moves, play the one that a search of so many more plies likes; 0 is any"));
  return description;
}

std::unique_ptr<Agent> make_perfect(const AnyGame& game, const Options& options,
                                    const SearchFactory& make_search) {
  const auto& rules = concrete<Choko>(game);
  require_tabled_rules(game, "perfect");
  if (const auto advice = how_to_build(game))
    throw InputError("perfect needs all the tables. " + *advice);
  const auto depth = static_cast<int>(options.integer("press"));
  return make_perfect_agent(
      game, options,
      std::make_unique<TablePlayer>(rules, options.integer("memory_mb"),
                                    depth > 0 ? make_search(game) : nullptr, depth));
}

}  // namespace pitlab::internal::choko
