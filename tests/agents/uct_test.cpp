// Plain UCT makes its playouts early and its selections ahead. It must still be the textbook's.
#include <pitlab/agents/search/mcts/search.hpp>

#include <numbers>

#include "agents/players.hpp"
#include "support/moments.hpp"

namespace pitlab::test {
namespace {

// Kocsis and Szepesvári's algorithm, with nothing done for speed.
template <Rules R>
struct TextbookNode {
  typename R::State state;
  std::vector<TextbookNode> children{};
  std::vector<Move> untried{};
  int visits = 0;
  double total = 0;  // For the first player.

  [[nodiscard]] double mean(Mover player) const {
    return player == Mover::kFirst ? total / visits : 1 - total / visits;
  }

  double visit(const R& rules, Rng& rng) {
    const Mover mover = rules.mover(state);
    double reward = 0;
    if (visits == 0 || mover == Mover::kNobody) {
      reward = (1 + std::clamp(playout(rules, state, rng), -1, 1)) / 2.0;
      if (mover != Mover::kNobody) {
        MoveList moves = legal_moves_of(rules, state);
        shuffle(moves, rng);
        untried.assign(moves.begin(), moves.end());
      }
    } else if (!untried.empty()) {
      children.push_back({state_after(rules, state, untried.back())});
      untried.pop_back();
      reward = children.back().visit(rules, rng);
    } else {
      reward = std::ranges::max_element(children, {}, [&](const TextbookNode& child) {
                 return child.mean(mover) +
                        std::numbers::sqrt2 * std::sqrt(std::log(visits) / child.visits);
               })->visit(rules, rng);
    }
    ++visits;
    total += reward;
    return reward;
  }
};

template <Rules R>
struct PlainSearch {
  Options options;
  internal::SearchParts parts{.selection =
                                  std::make_unique<internal::ScorerOf<internal::Uct>>(options)};
  internal::MctsSettings settings{options, false, parts};
  internal::SearchLimit limit;
  internal::MctsMemory<R> memory;
  internal::MctsSearch<R> search;

  PlainSearch(const R& rules, Options chosen)
      : options(std::move(chosen)),
        memory(rules, settings),
        search(rules, settings, options, memory, parts, {}) {}

  void run(const typename R::State& root, int iterations, Rng& rng) {
    search.new_search(/*seed=*/0);
    search.set_root(root, limit, /*seed=*/0);
    for (int i = 0; i < iterations; ++i) search.iterate(rng, 1);
  }
};

TEST(Uct, SharesItsVisitsAsTheTextbookDoes) {
  constexpr int kIterations = 600;
  const auto rules = rules_of<Kalah>("kalah:seeds=3");
  PlainSearch ours(rules, stock().agent_options("kalah", Spec::parse("mcts")));
  std::map<std::uint64_t, std::array<std::vector<double>, 2>> visits;
  std::map<std::uint64_t, std::array<std::vector<double>, 2>> means;
  Rng rng(1);
  for (int search = 0; search < 500; ++search) {
    TextbookNode<Kalah> root{rules.start()};
    for (int i = 0; i <= kIterations; ++i) root.visit(rules, rng);
    for (const auto& child : root.children) {
      visits[Kalah::hash(child.state)][0].push_back(child.visits);
      means[Kalah::hash(child.state)][0].push_back(child.mean(Mover::kFirst));
    }
    ours.run(rules.start(), kIterations, rng);
    const auto& tree = ours.memory.tree;
    for (internal::NodeId id = 1; id <= tree[0].child_count; ++id) {
      visits[Kalah::hash(tree.data(id).state)][1].push_back(tree[id].visits);
      means[Kalah::hash(tree.data(id).state)][1].push_back(tree[id].mean_reward);
    }
  }
  for (const auto& by_move : {visits, means}) {
    EXPECT_EQ(by_move.size(), 6U);
    for (const auto& [child, samples] : by_move) {
      const Moments expected(samples[0]);
      const Moments found(samples[1]);
      EXPECT_NEAR(expected.mean, found.mean, 4 * std::sqrt(expected.variance + found.variance));
    }
  }
}

// Every playout's result betrays the position that it started from.
struct MarkedKalah : Kalah {
  using Kalah::Kalah;
  mutable int played_singly = 0;

  static int mark(const State& state) { return static_cast<int>(hash(state) >> 59) - 16; }

  int playout(State state, Rng& /*rng*/) const {
    ++played_singly;
    return mark(state);
  }

  static bool batch_playouts(std::span<const State> starts, std::uint64_t /*seed*/,
                             std::span<int> margins) {
    std::ranges::transform(starts, margins.begin(), mark);
    return true;
  }
};

// Returns the first player's rewards from all visits to the node.
double checked_total(const internal::MctsTree<Kalah::State>& tree, internal::NodeId id,
                     Mover chooser) {
  const internal::MctsNode& node = tree[id];
  const double total =
      chooser == Mover::kFirst ? node.total_reward : node.visits - node.total_reward;
  if (node.visits == 0 || node.proven) return total;
  double expected = 0.5 + MarkedKalah::mark(tree.data(id).state) / 96.0;
  for (int i = 0; i < node.child_count; ++i)
    expected += checked_total(tree, node.first_child + i, node.mover);
  EXPECT_NEAR(total, expected, 1e-3);
  return total;
}

TEST(Uct, EachLeafGetsItsOwnPlayoutAndMostComeFromBatches) {
  constexpr int kIterations = 3000;
  const MarkedKalah rules(Options(Kalah::describe(), {}));
  PlainSearch ours(rules,
                   stock().agent_options("kalah", Spec::parse("mcts:reward=margin,reuse=true")));
  const auto& tree = ours.memory.tree;
  Rng rng(1);
  int searches = 0;
  for (auto state = rules.start(); !state.over; rules.play(state, rules.random_move(state, rng))) {
    ours.run(state, kIterations, rng);
    ++searches;
    for (internal::NodeId id = 1; id <= tree[0].child_count; ++id)
      checked_total(tree, id, tree[0].mover);
  }
  EXPECT_LT(rules.played_singly, searches * kIterations / 5);
}

TEST(Uct, TriesMovesInAUniformOrder) {
  const auto rules = rules_of<Kalah>("kalah");
  PlainSearch ours(rules, stock().agent_options("kalah", Spec::parse("mcts")));
  const auto& tree = ours.memory.tree;
  // By place: how often the move tried there was the lowest of those left, less the chance of that.
  std::array<std::vector<double>, 4> surprises;
  Rng rng(1);
  for (int search = 0; search < 20; ++search) {
    ours.run(rules.start(), 3000, rng);
    for (std::vector<internal::NodeId> open{0}; !open.empty();) {
      const internal::MctsNode& node = tree[open.back()];
      open.pop_back();
      for (int place = 0; place < node.child_count; ++place)
        open.push_back(node.first_child + place);
      for (int place = 0; place < 4 && place + 1 < node.child_count; ++place) {
        const std::span left(&tree[node.first_child + place], node.child_count - place);
        if (left[0].visits == 0) break;
        const bool lowest =
            std::ranges::min(left, {}, &internal::MctsNode::move).move == left[0].move;
        surprises[place].push_back(static_cast<double>(lowest) -
                                   1.0 / static_cast<double>(left.size()));
      }
    }
  }
  for (const auto& sample : surprises) {
    ASSERT_FALSE(sample.empty());
    const Moments surprise(sample);
    EXPECT_NEAR(surprise.mean, 0, 4 * std::sqrt(surprise.variance));
  }
}

}  // namespace
}  // namespace pitlab::test
