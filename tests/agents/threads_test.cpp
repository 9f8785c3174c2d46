#include <pitlab/agents/search/mcts/rules/ucb1_tuned.hpp>
#include <pitlab/agents/search/mcts/subtree_scheduler.hpp>
#include <pitlab/agents/search/threads.hpp>

#include <deque>
#include <numeric>
#include <thread>

#include "agents/players.hpp"

namespace pitlab::test {
namespace {

using internal::kRootNode;
using internal::NodeId;

TEST(Threads, AlphaBetaPlaysTheSameMoveToADepth) {
  for (const char* name : {"choko", "othello:size=6", "kalah", "connect_four"}) {
    const auto game = game_of(name);
    const auto one = agent_of(*game, "alphabeta:depth=6,table_mb=1");
    const auto three = agent_of(*game, "alphabeta:depth=6,table_mb=1,threads=3");
    AnyState state = game->start();
    for (int ply = 0; ply < 8; ++ply) {
      const Decision expected = decide(*one, state);
      const Decision found = decide(*three, state);
      ASSERT_EQ(found.move, expected.move) << name;
      ASSERT_EQ(found.value, expected.value) << name;
      game->play(state, found.move);
    }
  }
}

TEST(Threads, ShareABudgetOfNodes) {
  const auto game = game_of("choko");
  for (const std::uint64_t nodes : {1, 2, 5, 3000}) {
    const Budget budget{.nodes = nodes};
    const Decision searched =
        decide(*agent_of(*game, "alphabeta:threads=3"), game->start(), budget);
    EXPECT_LE(searched.nodes, nodes);
    EXPECT_GE(searched.nodes, nodes / 3);
    const Decision sampled = decide(*agent_of(*game, "mcts:threads=3"), game->start(), budget);
    EXPECT_EQ(sampled.nodes, nodes);
    EXPECT_EQ(std::accumulate(sampled.visits.begin(), sampled.visits.end(), 0UL,
                              [](auto sum, const auto& move) { return sum + move.second; }),
              nodes);
  }
}

TEST(Threads, MctsPlaysWholeGamesWithEveryOption) {
  const auto game = game_of("connect_four:columns=5,rows=4");
  for (const std::string options :
       {"memory_mb=1,reuse=true", "solver=true,reuse=true", "grave=true,grave_visits=5",
        "cutoff=true,minimax_weight=0.5", "batch_leaves=8", "selection=ucb1_tuned,playout=mast"}) {
    const auto agent = agent_of(*game, "mcts:iterations=1500,threads=3," + options);
    // Only column 4 keeps player 1 from completing his line.
    AnyState state = game->start();
    game->play_moves(state, "1 1 2 2 3");
    EXPECT_EQ(game->move_text(decide(*agent, state).move), "4") << options;
    EXPECT_EQ(game->mover(play_game(*game, state, *agent, *agent).last), Mover::kNobody);
  }
}

TEST(Threads, MctsIsNotBlindToWhatASlowThreadHasClaimed) {
  const auto game = game_of("connect_four:columns=5,rows=4");
  AnyState state = game->start();
  game->play_moves(state, "1 1 2 2 3");
  // The search polls this on the calling thread alone.
  const internal::StopCondition slow_down([] {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    return false;
  });
  for (int seed = 0; seed < 20; ++seed) {
    const auto agent = agent_of(*game, "mcts:iterations=1500,memory_mb=1,threads=4", seed);
    EXPECT_EQ(game->move_text(decide(*agent, state).move), "4") << seed;
  }
}

// Every visit of a node but its first goes on to a child, whose reward it shares.
template <class State>
void expect_sums_of_children(const internal::MctsTree<State>& tree, NodeId id, Mover chooser) {
  const internal::MctsNode& node = tree[id];
  if (node.child_count == 0) return;
  double visits = 0;
  double reward = 0;
  for (NodeId child = node.first_child; child < node.children_end(); ++child) {
    visits += tree[child].visits;
    reward += tree[child].total_reward;
    if (tree[child].visits > 0) expect_sums_of_children(tree, child, node.mover);
  }
  const double own_playouts = id == kRootNode ? 0 : 1;
  ASSERT_EQ(node.visits, visits + own_playouts);
  const double rest = node.total_reward - (chooser == node.mover ? reward : visits - reward);
  ASSERT_TRUE(rest >= 0 && rest <= own_playouts) << rest;
  // A reward of 0 or 1 is its own square, and a draw's square is a quarter less.
  const double draws = 4 * (node.total_reward - tree.spread(id).total_square);
  ASSERT_TRUE(draws >= 0 && draws <= node.visits && draws == std::round(draws)) << draws;
}

TEST(Threads, MctsLosesNoRewardAndLeavesNoVirtualLoss) {
  constexpr int kThreads = 3;
  const auto rules = rules_of<Kalah>("kalah");
  const Options options =
      stock().agent_options("kalah", Spec::parse("mcts:selection=ucb1_tuned,threads=3"));
  std::array<internal::SearchParts, kThreads> parts;
  for (auto& own : parts)
    own.selection = std::make_unique<internal::ScorerOf<internal::Ucb1Tuned>>(options);
  const internal::MctsSettings settings(options, false, parts[0]);
  internal::MctsMemory<Kalah> memory(rules, settings);
  std::deque<internal::MctsSearch<Kalah>> searches;
  for (auto& own : parts) searches.emplace_back(rules, settings, options, memory, own, nullptr);
  for (const bool coarse : {false, true}) {
    const internal::SearchLimit no_limit;
    searches[0].set_root(rules.start(), no_limit, /*seed=*/0);
    internal::SubtreeScheduler<Kalah, internal::NoEndgames> scheduler(memory.tree, kThreads, 20'000,
                                                                      coarse);
    internal::search_in_parallel(kThreads, [&](int thread, int /*granted*/) {
      internal::SearchLimit limit;
      Rng rng(thread);
      searches[thread].new_search(thread);
      scheduler.work(thread, searches[thread], limit, rng);
    });
    EXPECT_EQ(memory.tree[kRootNode].visits, 20'000U);
    expect_sums_of_children(memory.tree, kRootNode, Mover::kFirst);
  }
}

}  // namespace
}  // namespace pitlab::test
