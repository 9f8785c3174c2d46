#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

#include "agents/players.hpp"

namespace pitlab::test {
namespace {

TEST(TimeManager, AnAgentThatOverrunsEveryMoveALittleNeverRunsOut) {
  const auto game = game_of("kalah");
  const AnyState state = game->start();
  internal::TimeManager manager;
  Clock clock{{200, 200}, {2, 2}};
  for (int move = 0; move < 1000; ++move) {
    clock.left_ms[0] -= manager.budget_for(*game, {state, state, {}, {}, clock}, {})->time_ms + 1;
    ASSERT_GT(clock.left_ms[0], 45);
    clock.left_ms[0] += clock.increment_ms[0];
  }
}

TEST(TimeManager, TheSmallestLimitHolds) {
  const auto game = game_of("kalah");
  const AnyState state = game->start();
  const auto budget = [&](std::optional<Budget> asked, std::optional<Budget> own) {
    return *internal::TimeManager().budget_for(
        *game, {state, state, {}, asked, Clock{{100, 100}, {}}}, own);
  };
  EXPECT_EQ(budget(Budget{.time_ms = 500}, {}).time_ms, 2.5);
  EXPECT_EQ(budget({}, Budget{.time_ms = 1}).time_ms, 1);
  EXPECT_EQ(budget({}, Budget{.depth = 3}).depth, 3);
}

TEST(MctsTree, KeepsItsNodesAsItGrowsAndStopsAtItsLimit) {
  using Tree = internal::MctsTree<int>;
  constexpr std::size_t kLimit = 500'000;
  Tree tree(kLimit * (sizeof(internal::MctsNode) + sizeof(Tree::NodeData)), /*with_priors=*/false,
            /*with_spreads=*/false, /*threads=*/1);
  tree.reset(0, Mover::kFirst);
  MoveList moves;
  moves.push_back(1);
  internal::NodeId last = 0;
  for (tree.reserve(1); tree.add_children(last, moves); tree.reserve(1)) {
    ++last;
    tree.data(last).state = static_cast<int>(last);
  }
  EXPECT_EQ(last + 1, kLimit);
  for (internal::NodeId id = 0; id < last; ++id) {
    ASSERT_EQ(tree[id].first_child, id + 1);
    ASSERT_EQ(tree.data(id).state, static_cast<int>(id));
  }
}

}  // namespace
}  // namespace pitlab::test
