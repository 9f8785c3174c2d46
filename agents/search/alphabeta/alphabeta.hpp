// Internal. The agent `alphabeta`: iterative deepening at the root, on one thread or several.
#pragma once

#include <pitlab/agents/search/alphabeta/search.hpp>
#include <pitlab/agents/search/threads.hpp>
#include <pitlab/agents/variant/variant_agent.hpp>

#include <mutex>

namespace pitlab::internal {

template <Game G, class Endgames>
class AlphaBetaAgent {
  using R = SearchRules<G>;
  using State = typename R::State;
  using Search = AlphaBetaSearch<R, Endgames>;

 public:
  static constexpr std::array kRuleOptions{kEvaluationOption};
  static constexpr ValueScale kValueScale{/*even=*/0, AlphaBetaSettings::kDefaultBudget};

  static Description describe(std::span<const Feature> features = static_traits<R>().features) {
    Description description = AlphaBetaSettings::describe();
    declare_endgames<Endgames>(description.options);
    for (const Option& option : Evaluation<R>::options(features))
      description.options.push_back(option);
    return description;
  }

  static std::string rule_named(const Options& options, const std::string& option) {
    return options.text(option);
  }

  AlphaBetaAgent(const G& game, const Options& options, SearchParts parts = {})
      : game_(game),
        settings_(options),
        whole_state_(game),
        table_(settings_.table_bytes, /*least_depth=*/max_frontier_depth<R>() + 1),
        busy_(settings_.threads) {
    add_search(options, parts);
    for (SearchParts& more : parts.for_other_threads) add_search(options, more);
  }
  AlphaBetaAgent(const AlphaBetaAgent&) = delete;
  AlphaBetaAgent& operator=(const AlphaBetaAgent&) = delete;

  void new_game(std::uint64_t seed) {
    rng_ = Rng(seed);
    table_.clear();
  }

  Decision choose(const typename G::State& game_state, const Turn& turn) {
    whole_state_.set_root(game_state);
    const R& rules = search_rules(game_);
    const State state = search_state(game_, game_state);
    const Mover mover = rules.mover(state);
    // The largest margin is the best under any komi, so that only shifts the value.
    const double komi = traits_of(rules).has_margin ? sign_of(mover) * turn.komi : 0;
    const auto in_points = [&](int value) {
      return static_cast<double>(value) / kEvalPerPoint - komi;
    };
    for (const auto& search : searches_) search->set_komi(turn.komi);
    Search& first = *searches_[0];
    if (const auto known = table_move(rules, first.endgames(), state, rng_)) {
      return {.move = known->move,
              .value = in_points(first.value_of(known->verdict, mover)),
              .line = {known->move},
              .is_proven = true};
    }

    const Budget budget = turn.budget.value_or(settings_.budget);
    constexpr int kMaxDepth = AlphaBetaSettings::kMaxDepth;
    Root root{state, legal_moves_of(rules, state),
              budget.depth > 0 ? std::min(budget.depth, kMaxDepth) : kMaxDepth};
    shuffle(root.moves, rng_);
    const std::uint64_t seed = seed_for_rules(rng_);
    std::atomic<std::uint64_t> nodes = 0;
    std::atomic<std::uint64_t> network_evaluations = 0;
    search_in_parallel(threads_for(budget), [&](int thread, int threads) {
      Search& search = *searches_[thread];
      Budget share = budget;
      share.nodes /= threads;
      search.new_search(share, seed + thread);
      deepen(search, root);
      nodes += search.nodes();
      network_evaluations += search.network_evaluations();
    });
    const Move move = root.moves[root.best.index];
    Decision decision{
        move, {}, first.principal_variation(state, move, root.depth), nodes, root.depth};
    if (root.best.value) decision.value = in_points(*root.best.value);
    decision.network_evaluations = network_evaluations;
    decision.is_proven = root.is_proven;
    return decision;
  }

 private:
  static constexpr int kRootPly = 0;

  struct RootMove {
    int index = 0;  // In the list of root moves.
    std::optional<int> value;
  };

  // What the threads know of the root.
  struct Root {
    const State state;
    MoveList moves;  // Of equal moves, the earliest is played.
    const int max_depth;
    std::mutex mutex{};  // Guards changes to the members below.
    RootMove best{};
    bool is_proven = false;
    std::atomic<int> depth = 0;  // The greatest that some thread has finished.
    std::atomic<bool> is_over = false;
  };

  void add_search(const Options& options, SearchParts& parts) {
    const R& rules = search_rules(game_);
    searches_.push_back(std::make_unique<Search>(
        rules, options,
        Evaluation<R>(rules, options, std::move(parts.evaluation), std::ref(whole_state_)), table_,
        busy_));
  }

  [[nodiscard]] int threads_for(const Budget& budget) const {
    if (budget.depth > 0 && budget.depth < BusyMoves::kMinDepth) return 1;
    // Each thread needs a node of its own, since a budget of none would be no limit.
    return static_cast<int>(budget.nodes > 0 ? std::min(budget.nodes, searches_.size())
                                             : searches_.size());
  }

  // Whichever thread finishes a depth first gives its result, and all go on to the next.
  void deepen(Search& search, Root& root) {
    std::unique_lock lock(root.mutex);
    while (!root.is_over) {
      const int depth = root.depth + 1;
      const RootMove previous = root.best;
      lock.unlock();
      const StopCondition overtaken([&] { return root.depth >= depth || root.is_over; });
      const std::uint64_t horizon_before = search.horizon_nodes();
      const RootMove best = aspiration_search(search, root, depth, previous);
      lock.lock();
      if (root.depth >= depth) {
        search.resume();
      } else if (search.aborted()) {
        // A move that has beaten the last depth's best is kept, though the depth is unfinished.
        if (!root.is_over || best.index != previous.index) root.best = best;
        root.is_over = true;
      } else {
        root.best = best;
        root.depth = depth;
        // A deeper search can change nothing once every line reaches the end, or a win is forced.
        root.is_proven =
            search.horizon_nodes() == horizon_before || std::abs(*best.value) >= kMinWinValue;
        if (depth == root.max_depth || root.is_proven) root.is_over = true;
      }
    }
  }

  // Searches one depth. With `aspiration`, a window round the previous value is tried first.
  RootMove aspiration_search(Search& search, const Root& root, int depth, RootMove previous) {
    const int width = settings_.aspiration;
    if (width > 0 && previous.value) {
      const Window window{*previous.value - width, *previous.value + width};
      const RootMove best = search_root(search, root, depth, previous, window);
      const bool failed_low = best.value <= window.alpha;
      if (search.aborted()) return failed_low ? previous : best;
      if (!failed_low && best.value < window.beta) return best;
      if (!failed_low) previous = best;
    }
    return search_root(search, root, depth, previous, {-kInfiniteValue, kInfiniteValue});
  }

  // Starts with the previous best move, so that a search cut short still has an answer.
  [[gnu::noinline]] RootMove search_root(Search& search, const Root& root, int depth,
                                         RootMove previous, Window window) {
    // The same moves with the previous best first, and where each of these is in the root's list.
    MoveList moves = root.moves;
    move_forward_to(moves, root.moves[previous.index], 0);
    const auto index_in_root = [&](int i) {
      return i == 0 ? previous.index : i - static_cast<int>(i <= previous.index);
    };
    RootMove best = previous;
    search.for_moves(moves, 0, search_rules(game_).hash(root.state), depth, [&](int i) {
      const int index = index_in_root(i);
      // A move that comes earlier in the root's list wins a tie, so it has one less to beat.
      const int to_beat =
          i == 0 ? window.alpha
                 : std::max(window.alpha, *best.value - static_cast<int>(index < best.index));
      const State next = state_after(search_rules(game_), root.state, moves[i]);
      const int value =
          search.value_of_move(root.state, next, depth, kRootPly, {to_beat, window.beta}, i);
      if (search.aborted()) return true;
      if (i == 0 || value > to_beat) best = {index, value};
      return best.value >= window.beta;
    });
    return best;
  }

  const G& game_;
  AlphaBetaSettings settings_;
  WholeState<G> whole_state_;
  TranspositionTable table_;
  BusyMoves busy_;
  std::vector<std::unique_ptr<Search>> searches_;  // One for each thread.
  Rng rng_;
};

}  // namespace pitlab::internal
