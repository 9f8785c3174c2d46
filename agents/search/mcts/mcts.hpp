// Internal. The agent `mcts`. It runs iterations until its budget is spent, and then picks a move.
#pragma once

#include <pitlab/agents/search/mcts/subtree_scheduler.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/agents/variant/variant_agent.hpp>

#include <deque>
#include <numeric>
#include <tuple>

namespace pitlab::internal {

template <Game G, class Endgames>
class MctsAgent {
  using R = SearchRules<G>;
  using State = typename R::State;
  using Search = MctsSearch<R, Endgames>;

 public:
  static constexpr std::array kRuleOptions{kSelectionOption, kRootOption,      kPlayoutOption,
                                           kFinalMoveOption, kEvaluatorOption, kEvaluationOption};
  static constexpr ValueScale kValueScale{/*even=*/0.5, MctsSettings::kDefaultBudget};

  static Description describe(std::span<const Feature> features = static_traits<R>().features) {
    Description description = MctsSettings::describe();
    declare_endgames<Endgames>(description.options);
    for (const Option& option : Evaluation<R>::options(features))
      description.options.push_back(MctsSettings::for_evaluation(option));
    return description;
  }

  // The values that options come to in this rule set, for judging what others depend on.
  static Settings settings_in_effect(const G& game, const Options& options) {
    const bool by_margin = traits_of(search_rules(game)).has_margin &&
                           MctsSettings::wants_margin(options, several_rounds(game));
    return {{"reward", by_margin ? "margin" : "win"}};
  }

  static std::string rule_named(const Options& options, const std::string& option) {
    return MctsSettings::rule_named(options, option);
  }

  MctsAgent(const G& game, const Options& options, SearchParts parts)
      : game_(game),
        settings_(options, several_rounds(game), parts),
        whole_state_(game),
        memory_(search_rules(game), settings_),
        search_(add_search(options, parts)),
        final_move_rule_(std::move(parts.final_move)) {
    for (int i = 1; i < settings_.threads; ++i)
      add_search(options, parts.for_other_threads.at(i - 1));
  }
  MctsAgent(const MctsAgent&) = delete;
  MctsAgent& operator=(const MctsAgent&) = delete;

  void new_game(std::uint64_t seed) {
    rng_ = Rng(seed);
    memory_.tree.clear();
  }

  Decision choose(const typename G::State& game_state, const Turn& turn) try {
    whole_state_.set_root(game_state);
    const State state = search_state(game_, game_state);
    Simulation<R>& simulation = search_.simulation();
    for (Search& search : searches_) search.simulation().set_komi(turn.komi);
    // The tree cannot tell a quick win from a slow one, so in a solved ending the tables choose.
    if (const auto known = table_move(search_rules(game_), search_.endgames(), state, rng_)) {
      const Mover mover = search_rules(game_).mover(state);
      const float reward = simulation.margin_to_reward(sign_of(mover) * known->verdict.margin);
      return {.move = known->move,
              .value = reward_for(mover, reward),
              .line = {known->move},
              .is_proven = true};
    }
    const Budget budget = budget_for(turn);
    SearchLimit limit = limit_for(budget);
    const std::uint64_t seed = seed_for_rules(rng_);
    search_.new_search(seed);
    search_.set_root(state, limit, seed);
    final_move_rule_->new_search(combine(seed, kFinalMoveOption));
    if (searches_.size() > 1) return decision_after(search_on_threads(budget.nodes, limit));
    std::uint64_t iterations = 0;
    while (!tree_[kRootNode].proven && !limit.reached(iterations))
      iterations += search_.iterate(rng_, budget.nodes - iterations);
    return decision_after(iterations);
  } catch (const RuleFailure& failure) {
    throw InputError("in the search of the position '" + game_.position_text(game_state) + "', " +
                     failure.what());
  }

 private:
  Search& add_search(const Options& options, SearchParts& parts) {
    return searches_.emplace_back(search_rules(game_), settings_, options, memory_, parts,
                                  std::ref(whole_state_));
  }

  [[nodiscard]] SearchLimit limit_for(Budget budget) const {
    const bool slow_iterations = settings_.playouts_per_leaf > 1 || settings_.has_evaluator;
    if (searches_.size() > 1) budget.nodes = 0;  // The scheduler counts those of all the threads.
    return {budget, /*nodes_between_checks=*/slow_iterations ? 1U : 4U};
  }

  // Returns the number of iterations. The search ends when the first thread's `limit` is reached.
  std::uint64_t search_on_threads(std::uint64_t max_iterations, SearchLimit& limit) {
    SubtreeScheduler<R, Endgames> scheduler(memory_.tree, settings_.threads, max_iterations,
                                            search_.prefetches_playouts());
    const std::uint64_t seed = rng_.next();
    search_in_parallel(settings_.threads, [&](int thread, int /*granted*/) {
      Rng rng(combine(seed, thread));
      SearchLimit until_stopped = limit_for({});
      searches_[thread].new_search(seed_for_rules(rng));
      scheduler.work(thread, searches_[thread], thread == 0 ? limit : until_stopped, rng);
    });
    return scheduler.iterations();
  }

  [[nodiscard]] Budget budget_for(const Turn& turn) const {
    // This limit keeps the 32-bit visit counts from overflowing, even in a reused tree.
    constexpr std::uint64_t kMaxIterations = 1'000'000'000;
    Budget budget = turn.budget.value_or(settings_.budget);
    // MCTS has no depth limit, so a budget of depth alone is replaced by the agent's own.
    if (budget.depth > 0 && !limits_more_than_depth(budget)) budget = settings_.budget;
    if (budget.nodes == 0 || budget.nodes > kMaxIterations) budget.nodes = kMaxIterations;
    return budget;
  }

  [[nodiscard]] Decision decision_after(std::uint64_t iterations) {
    const MctsNode& root = tree_[kRootNode];
    const NodeId best = final_choice(kRootNode);
    Decision decision{tree_[best].move,
                      best_estimate(root.mover, best),
                      {tree_[best].move},
                      iterations,
                      std::ranges::max_element(searches_, {}, &Search::max_depth)->max_depth()};
    for (NodeId id = best; tree_[id].child_count > 0 && is_player(tree_[id].mover);) {
      id = final_choice(id);
      decision.line.push_back(tree_[id].move);
    }
    decision.visits.reserve(root.child_count);
    for (NodeId child = root.first_child; child < root.children_end(); ++child)
      decision.visits.emplace_back(tree_[child].move, tree_[child].visits);
    decision.policy = root_policy(best);
    for (Search& search : searches_)
      decision.network_evaluations += search.simulation().network_evaluations();
    decision.is_proven = root.proven;
    return decision;
  }

  // The root rule's policy, or else each move's share of the visits. Where a proof has chosen the
  // move, the visits say little, and that move has it all.
  [[nodiscard]] std::vector<std::pair<Move, double>> root_policy(NodeId chosen) {
    const MctsNode& root = tree_[kRootNode];
    std::vector<double> weights = search_.root_rules_policy();
    if (std::ssize(weights) != root.child_count) {
      weights.clear();
      for (NodeId id = root.first_child; id < root.children_end(); ++id)
        weights.push_back(tree_[id].visits);
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (root.proven || total == 0 || (settings_.skips_proven_moves() && tree_[chosen].proven))
      return {{tree_[chosen].move, 1}};
    std::vector<std::pair<Move, double>> shares;
    shares.reserve(weights.size());
    for (NodeId id = root.first_child; const double weight : weights)
      shares.emplace_back(tree_[id++].move, weight / total);
    return shares;
  }

  static bool several_rounds([[maybe_unused]] const G& game) {
    if constexpr (HasRounds<G>) return game.max_rounds() > 1;
    return false;
  }

  // A child's exact value if it is proven, and otherwise its mean reward.
  [[nodiscard]] float best_estimate(Mover chooser, NodeId child) const {
    return tree_[child].proven ? tree_.value_for(chooser, child) : tree_[child].mean_reward;
  }

  [[nodiscard]] float best_proven_value(const MctsNode& node) const {
    float best = 0;
    for (NodeId id = node.first_child; id < node.children_end(); ++id) {
      if (tree_[id].proven) best = std::max(best, tree_.value_for(node.mover, id));
    }
    return best;
  }

  // The child with the highest score, with ties going to the better value and then to more visits.
  // Proofs come first: a proven node takes its best proven child, and under `solver` a proven loss
  // is the last resort. Where proven moves get no more visits, one also beats any that looks worse.
  [[nodiscard]] NodeId final_choice(NodeId parent) {
    const MctsNode& node = tree_[parent];
    const std::span<NodeStatistics> children = statistics_.read(tree_, parent);
    for (int i = 0; i < node.child_count; ++i)
      children[i].mean = best_estimate(node.mover, node.first_child + i);
    const std::span<double> scores = statistics_.scores_of_tried(*final_move_rule_, -HUGE_VAL);
    if (const auto own = parent == kRootNode ? search_.root_rules_move() : std::nullopt)
      scores[*own - node.first_child] = HUGE_VAL;
    const float assured = settings_.skips_proven_moves() ? best_proven_value(node) : 0;
    const auto preference = [&](NodeId id) {
      const MctsNode& child = tree_[id];
      const float value = best_estimate(node.mover, id);
      const double score = scores[id - node.first_child];
      if (node.proven) return std::tuple(child.proven ? value : -1, score, value, child.visits);
      const bool proven_loss = settings_.solver && child.proven && value <= 0;
      const bool is_outdone = assured > 0 && tree_.value_for(node.mover, id) < assured;
      return std::tuple(proven_loss || is_outdone ? -1.0F : 0.0F, score, value, child.visits);
    };
    NodeId best = node.first_child;
    for (NodeId id = best + 1; id < node.children_end(); ++id) {
      if (preference(id) > preference(best)) best = id;
    }
    return best;
  }

  const G& game_;
  MctsSettings settings_;
  WholeState<G> whole_state_;
  MctsMemory<R> memory_;
  const MctsTree<State>& tree_ = memory_.tree;
  std::deque<Search> searches_;  // One for each thread.
  Search& search_;               // The first of those.
  std::unique_ptr<Scorer> final_move_rule_;
  ChildStatistics statistics_;
  Rng rng_;
};

}  // namespace pitlab::internal
