// Internal. The agent `alphabeta`: iterative deepening at the root.
#pragma once

#include <pitlab/agents/search/alphabeta/search.hpp>
#include <pitlab/agents/variant/variant_agent.hpp>

namespace pitlab::internal {

template <Game G, class Endgames>
class AlphaBetaAgent {
  using R = SearchRules<G>;
  using State = typename R::State;
  using Window = typename AlphaBetaSearch<R, Endgames>::Window;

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
        whole_state_(game),
        search_(
            search_rules(game), options,
            {search_rules(game), options, std::move(parts.evaluation), std::ref(whole_state_)}) {}
  AlphaBetaAgent(const AlphaBetaAgent&) = delete;
  AlphaBetaAgent& operator=(const AlphaBetaAgent&) = delete;

  void new_game(std::uint64_t seed) {
    rng_ = Rng(seed);
    search_.clear_table();
  }

  Decision choose(const typename G::State& game_state, const Turn& turn) {
    whole_state_.set_root(game_state);
    const State state = search_state(game_, game_state);
    const Mover mover = search_rules(game_).mover(state);
    // The largest margin is the best under any komi, so that only shifts the value.
    const double komi = traits_of(search_rules(game_)).has_margin ? sign_of(mover) * turn.komi : 0;
    const auto in_points = [&](int value) {
      return static_cast<double>(value) / kEvalPerPoint - komi;
    };
    search_.set_komi(turn.komi);
    if (const auto known = table_move(search_rules(game_), search_.endgames(), state, rng_))
      return {known->move, in_points(search_.value_of(known->verdict, mover)), {known->move}};
    MoveList moves = legal_moves_of(search_rules(game_), state);
    // Of equal moves, the earliest in this shuffled list is played.
    shuffle(moves, rng_);

    const Budget budget = turn.budget.value_or(search_.settings().budget);
    search_.new_search(budget, seed_for_rules(rng_));
    RootMove best;
    int finished_depth = 0;
    constexpr int kMaxDepth = AlphaBetaSettings::kMaxDepth;
    const int max_depth = budget.depth > 0 ? std::min(budget.depth, kMaxDepth) : kMaxDepth;
    while (finished_depth < max_depth) {
      const std::uint64_t horizon_before = search_.horizon_nodes();
      best = aspiration_search(state, moves, finished_depth + 1, best);
      if (search_.aborted()) break;
      ++finished_depth;
      // A deeper search can change nothing once every line reaches the end, or a win is forced.
      if (search_.horizon_nodes() == horizon_before || std::abs(*best.value) >= kMinWinValue) break;
    }
    const Move move = moves[best.index];
    Decision decision{move,
                      {},
                      search_.principal_variation(state, move, finished_depth),
                      search_.nodes(),
                      finished_depth};
    if (best.value) decision.value = in_points(*best.value);
    return decision;
  }

 private:
  static constexpr int kRootPly = 0;

  struct RootMove {
    int index = 0;  // In the list of root moves.
    std::optional<int> value;
  };

  // Searches one depth. With `aspiration`, a window round the previous value is tried first.
  RootMove aspiration_search(const State& state, const MoveList& moves, int depth,
                             RootMove previous) {
    const int width = search_.settings().aspiration;
    if (width > 0 && previous.value) {
      const Window window{*previous.value - width, *previous.value + width};
      const RootMove best = search_root(state, moves, depth, previous, window);
      const bool failed_low = best.value <= window.alpha;
      if (search_.aborted()) return failed_low ? previous : best;
      if (!failed_low && best.value < window.beta) return best;
      if (!failed_low) previous = best;
    }
    return search_root(state, moves, depth, previous, {-kInfiniteValue, kInfiniteValue});
  }

  // Starts with the previous best move, so that a search cut short still has an answer.
  RootMove search_root(const State& state, const MoveList& moves, int depth, RootMove previous,
                       Window window) {
    const int first_value = search_.value_of_move(state, moves[previous.index], depth, kRootPly,
                                                  window, /*move_index=*/0);
    if (search_.aborted()) return previous;
    RootMove best{previous.index, first_value};
    for (int i = 0; i < moves.size(); ++i) {
      if (best.value >= window.beta) break;
      if (i == previous.index) continue;
      // A move that comes earlier in the list wins a tie, so it has one less to beat.
      const int to_beat = std::max(window.alpha, *best.value - (i < best.index ? 1 : 0));
      const int value = search_.value_of_move(state, moves[i], depth, kRootPly,
                                              {to_beat, window.beta}, /*move_index=*/1);
      if (search_.aborted()) break;
      if (value > to_beat) best = {i, value};
    }
    return best;
  }

  const G& game_;
  WholeState<G> whole_state_;
  AlphaBetaSearch<R, Endgames> search_;
  Rng rng_;
};

}  // namespace pitlab::internal
