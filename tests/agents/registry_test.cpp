// A game and an agent from outside the library, with only the required parts.
#include <pitlab/agents/resource.hpp>
#include <pitlab/agents/stock.hpp>

#include <atomic>
#include <thread>

#include "agents/players.hpp"

namespace pitlab::test {
namespace {

// Take one, two or three stones; the last stone wins. A multiple of four is lost.
class TakeAway {
 public:
  static constexpr int kMoveCodes = 4;
  struct State {
    int stones;
    int seat;
  };

  static Description describe() {
    return {"take_away", "A subtraction game.", {Option::integer("stones", 10, 1, 99, "the pile")}};
  }
  explicit TakeAway(const Options& options)
      : stones_(static_cast<int>(options.integer("stones"))) {}

  State start() const { return {stones_, 0}; }
  static Mover mover(State state) {
    return state.stones == 0 ? Mover::kNobody : static_cast<Mover>(state.seat);
  }
  static void legal_moves(State state, MoveList& moves) {
    for (int take = 1; take <= std::min(3, state.stones); ++take) moves.push_back(take);
  }
  static void play(State& state, Move move) { state = {state.stones - move, 1 - state.seat}; }
  static std::uint64_t hash(State state) { return combine(state.stones, state.seat); }
  static Outcome outcome(State state) { return {2 - state.seat, "last_stone"}; }
  static std::string move_text(Move move) { return move == 0 ? "" : std::to_string(move); }
  static std::string position_text(State state) { return std::to_string(state.stones); }
  static State parse_position(std::string_view text) { return {std::stoi(std::string(text)), 0}; }
  static std::string draw(State state) { return position_text(state) + " stones\n"; }

 private:
  int stones_;
};

template <Game G>
class FirstMoveAgent {
 public:
  static Description describe() { return {"first", "Plays the first legal move.", {}}; }
  FirstMoveAgent(const G& game, const Options& /*options*/) : game_(game) {}

  void new_game(std::uint64_t /*seed*/) {}
  Decision choose(const typename G::State& state) { return {legal_moves_of(game_, state)[0]}; }

 private:
  const G& game_;
};

struct TakeAwaySolver {
  TakeAwaySolver(const TakeAway& /*game*/, const SolverLimits& /*limits*/) {}
  static int value(TakeAway::State state) {
    return (state.stones % 4 != 0) == (state.seat == 0) ? 1 : -1;
  }
};

// Gives its turn's budget and clock back as the decision's figures.
template <Game G>
struct EchoAgent {
  static Description describe() { return {"echo", "", {}}; }
  EchoAgent(const G& /*game*/, const Options& /*options*/) {}
  void new_game(std::uint64_t /*seed*/) {}
  static Decision choose(const typename G::State& /*state*/, const Turn& turn) {
    return {.value = turn.clock.value_or(Clock()).left_ms[1],
            .depth = turn.budget.value_or(Budget()).depth};
  }
};

// Knows every value, and notes the largest batch.
class TakeAwayEvaluator final : public Evaluator {
 public:
  TakeAwayEvaluator(std::size_t& largest_batch, float scale)
      : largest_batch_(largest_batch), scale_(scale) {}

  void evaluate(std::span<Leaf> leaves) override {
    largest_batch_ = std::max(largest_batch_, leaves.size());
    for (Leaf& leaf : leaves)
      leaf.value = leaf.state.as<TakeAway::State>().stones % 4 != 0 ? scale_ : -scale_;
  }

 private:
  std::size_t& largest_batch_;
  float scale_;
};

Registry extended_registry() {
  Registry registry = stock_registry();
  registry.add_game<TakeAway>().add_agent<FirstMoveAgent, TakeAway>();
  return registry;
}

TEST(Registry, StockAgentsPlayAnAddedGame) {
  const Registry registry = extended_registry();
  const auto game = registry.load_game(Spec::parse("take_away"));
  EXPECT_EQ(game->perft(game->start(), 3), 27U);
  for (const char* text : {"alphabeta:depth=10", "alphabeta:depth=10,quiescence=true,pvs=true",
                           "mcts:iterations=5000", "mcts:solver=true,batch_leaves=4"}) {
    const auto agent = registry.make_agent(*game, Spec::parse(text));
    agent->new_game(1);
    for (const int stones : {5, 6, 7, 9, 10}) {
      const AnyState state = game->parse_position(std::to_string(stones));
      EXPECT_EQ(decide(*agent, state).move, stones % 4) << text << " with " << stones;
    }
  }
}

TEST(Registry, AnAddedGameHasTheStockSolver) {
  const Registry registry = extended_registry();
  for (int stones = 90; stones < 99; ++stones) {
    const auto game = registry.load_game({"take_away", {{"stones", std::to_string(stones)}}});
    EXPECT_TRUE(registry.knowledge("take_away").solves_quickly(*game));
    EXPECT_EQ(registry.make_solver(*game, {})->value(game->start()), stones % 4 == 0 ? -1 : 1);
    if (stones % 4 == 0) continue;
    EXPECT_EQ(decide(*registry.make_agent(*game, {"perfect", {}}), game->start()).move, stones % 4);
  }
}

TEST(Registry, AnAddedSolverGivesSolutionsAndAPerfectAgent) {
  Registry registry = extended_registry();
  registry.add_solver<TakeAwaySolver, TakeAway>();
  const auto game = registry.load_game(Spec::parse("take_away:stones=98"));
  const internal::Solution solution = registry.make_solver(*game, {})->solve(game->start());
  EXPECT_EQ(solution.value, 1);
  EXPECT_EQ(solution.line.at(0), 2);
  EXPECT_EQ(decide(*registry.make_agent(*game, {"perfect", {}}), game->start()).move, 2);
}

class OwnHex : public TakeAway {
 public:
  using TakeAway::TakeAway;
  static Description describe() { return {"hex", "A namesake.", TakeAway::describe().options}; }
};

TEST(Registry, AUsersGameReplacesTheStockGameOfItsName) {
  Registry registry = stock_registry();
  registry.add_game<OwnHex>();
  const auto game = registry.load_game({"hex", {}});
  EXPECT_EQ(decide(*registry.make_agent(*game, {"perfect", {}}), game->start()).move, 2);
  EXPECT_FALSE(registry.is_stock_game("hex"));
  EXPECT_THROW(static_cast<void>(registry.make_agent(*game, Spec::parse("mcts:preset=strong-1"))),
               InputError);
  EXPECT_THROW(registry.add_game<OwnHex>(), std::logic_error);
}

TEST(Registry, ACompiledAgentSeesTheBudgetAndTheClock) {
  Registry registry = stock_registry();
  registry.add_agent<EchoAgent>();
  const auto game = registry.load_game({"kalah", {}});
  const auto agent = registry.make_agent(*game, {"echo", {}});
  const AnyState start = game->start();
  const Decision decision =
      agent->choose({start, start, {}, Budget{.depth = 7}, Clock{{10, 20}, {}}});
  EXPECT_EQ(decision.depth, 7);
  EXPECT_EQ(decision.value, 20);
}

TEST(Registry, AnEvaluatorGuidesMctsInBatches) {
  Registry registry = extended_registry();
  std::size_t largest_batch = 0;
  registry.add_evaluator("exact", [&](const AnyGame&) {
    return std::make_unique<TakeAwayEvaluator>(largest_batch, 1);
  });
  registry.add_evaluator("wild", [&](const AnyGame&) {
    return std::make_unique<TakeAwayEvaluator>(largest_batch, 9);
  });
  // Playouts could tell nothing so far from the end.
  for (const int stones : {97, 98, 99}) {
    const auto game = registry.load_game({"take_away", {{"stones", std::to_string(stones)}}});
    const auto agent = registry.make_agent(
        *game, Spec::parse("mcts:evaluator=exact,iterations=60,batch_leaves=4"));
    agent->new_game(1);
    const Decision decision = decide(*agent, game->start());
    EXPECT_EQ(decision.move, stones % 4);
    double total = 0;
    for (const auto& [move, share] : decision.policy) total += share;
    EXPECT_NEAR(total, 1, 1e-9);
    EXPECT_THROW(
        decide(*registry.make_agent(*game, Spec::parse("mcts:evaluator=wild")), game->start()),
        std::runtime_error);
  }
  EXPECT_EQ(largest_batch, 4U);
}

TEST(SharedResource, IsLoadedOnceForThreadsThatAskAtOnce) {
  std::atomic<int> loads = 0;
  const auto ask = [&](const char* key) {
    return *shared_resource<int>(key, [&] { return ++loads; });
  };
  {
    const std::array threads{std::jthread(ask, "a"), std::jthread(ask, "a"),
                             std::jthread(ask, "a")};
  }
  EXPECT_EQ(ask("a"), 1);
  EXPECT_EQ(ask("b"), 2);
}

TEST(Registry, AnAddedAgentPlaysEveryGame) {
  const Registry registry = extended_registry();
  for (const char* name : {"take_away", "jimafesosh", "choko", "kalah"}) {
    const auto game = registry.load_game({name, {}});
    EXPECT_EQ(decide(*registry.make_agent(*game, {"first", {}}), game->start()).move,
              game->legal_moves(game->start())[0]);
  }
  EXPECT_FALSE(stock_registry().plays("first", "kalah"));
}

TEST(Registry, RefusesANameTwiceOrOneThatCannotBeTyped) {
  Registry registry = extended_registry();
  EXPECT_THROW(registry.add_game<TakeAway>(), std::logic_error);
  EXPECT_THROW(registry.add_agent<FirstMoveAgent>(), std::logic_error);
  EXPECT_THROW(registry.add_agent({"python", "", {}}, {}), std::logic_error);
  EXPECT_THROW(registry.add_agent({"mcts", "", {}}, {}), std::logic_error);
  EXPECT_THROW(registry.add_agent({"My:Agent", "", {}}, {}), std::logic_error);
}

TEST(Registry, AGamesTextHasOnlyItsChangedOptionsSorted) {
  EXPECT_EQ(game_of("Jimafesosh:quiet_limit=100,max_rounds=1.0,gambit=NEVER")->text(),
            "jimafesosh:gambit=never,max_rounds=1");
}

TEST(Registry, OwnSettingsOverrideAPreset) {
  Registry registry = extended_registry();
  registry.add_preset("take_away", "deep", Spec::parse("alphabeta:depth=9,pvs=true"));
  const Options options =
      registry.agent_options("take_away", Spec::parse("alphabeta:depth=2,preset=deep"));
  EXPECT_EQ(options.integer("depth"), 2);
  EXPECT_TRUE(options.boolean("pvs"));
}

}  // namespace
}  // namespace pitlab::test
