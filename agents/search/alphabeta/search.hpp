// Internal. Fail-soft alpha-beta below the root, in negamax form, on one thread. A value is for the
// player to move. Turns need not alternate, so it changes sign only where the mover changes.
#pragma once

#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/search/alphabeta/busy_moves.hpp>
#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/search/alphabeta/table.hpp>
#include <pitlab/agents/search/alphabeta/values.hpp>
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {

// How near the horizon the search does without the table and move ordering. A game in which they
// save little there declares a `kFrontierDepth`.
template <Rules R>
constexpr int max_frontier_depth() {
  if constexpr (requires { R::kFrontierDepth; }) return R::kFrontierDepth;
  return 1;
}

// Another game may have a costly evaluation, so it gets any ordering that the options ask for.
template <Rules R>
int frontier_depth(const AlphaBetaSettings& settings) {
  const bool is_ordered = settings.killers || settings.history;
  if (is_ordered && !requires { R::kFrontierDepth; }) return 0;
  if (is_ordered || settings.pvs || settings.lmr) return 1;
  return std::clamp(settings.sort_depth - 1, 1, max_frontier_depth<R>());
}

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class alignas(64) AlphaBetaSearch {  // Aligned, so that no two threads write to one cache line.
  using State = typename R::State;
  using Bound = TranspositionTable::Bound;

 public:
  // Threads share the `table` and the `busy` moves.
  AlphaBetaSearch(const R& rules, const Options& options, Evaluation<R> evaluation,
                  TranspositionTable& table, BusyMoves& busy)
      : rules_(rules),
        settings_(options),
        evaluate_(std::move(evaluation)),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        table_(table),
        busy_(busy),
        killers_and_history_(settings_, traits_of(rules).move_codes) {}

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint64_t network_evaluations() const {
    return evaluate_.network_evaluations();
  }
  [[nodiscard]] bool aborted() const { return aborted_; }
  // Counts the lines that the depth limit has cut short. A subtree that adds none is solved.
  [[nodiscard]] std::uint64_t horizon_nodes() const { return horizon_nodes_; }

  Endgames& endgames() { return endgames_; }

  // In a game without margins, komi makes a draw a win for one player.
  void set_komi(double komi) {
    value_of_draw_ = traits_of(rules_).has_margin ? 0 : static_cast<int>(-2 * komi);
  }

  // The verdict and the value are `viewer`'s.
  [[nodiscard]] int value_of(Verdict verdict, Mover viewer) const {
    if (!HasMargin<R> && verdict.margin == 0) verdict.margin = sign_of(viewer) * value_of_draw_;
    return HasMargin<R> ? verdict.margin * kEvalPerPoint
                        : verdict.margin * kTableWinValue + verdict.haste;
  }

  void new_search(const Budget& budget, std::uint64_t seed) {
    evaluate_.new_search(seed);
    limit_ = SearchLimit(budget, /*nodes_between_checks=*/128);
    // A search to a fixed depth ignores deeper table entries, so that its value is minimax's.
    fixed_depth_ = budget.depth > 0;
    nodes_ = 0;
    aborted_ = false;
    killers_and_history_.clear();
  }

  // Goes on with an aborted search. If its budget is spent, it aborts again at once.
  void resume() { aborted_ = false; }

  // Calls try_move(index) for the moves from `first` on, until it returns true. A move that another
  // thread is searching comes last, unless it is the first of all.
  template <class TryMove>
  [[gnu::always_inline]] void for_moves(const MoveList& moves, int first, std::uint64_t hash,
                                        int depth, TryMove try_move) {
    const bool is_shared = busy_.tracks(depth);
    MoveList put_off;
    for (int turn = first; turn < moves.size() + put_off.size(); ++turn) {
      const int index = turn < moves.size() ? turn : put_off[turn - moves.size()];
      std::uint64_t key = 0;
      if (is_shared) [[unlikely]] {
        key = BusyMoves::key_of(hash, moves[index], depth);
        if (index > 0 && index == turn && busy_.has(key)) {
          put_off.push_back(index);
          continue;
        }
        busy_.add(key);
      }
      const bool is_done = try_move(index);
      if (is_shared) [[unlikely]]
        busy_.remove(key);
      if (is_done) return;
    }
  }

  // The value of the move to `next` for the player who makes it. It is exact within the window.
  // `move_index` is the number of moves that come before it, and decides on reductions and PVS.
  [[gnu::always_inline]] int value_of_move(const State& state, const State& next, int depth,
                                           int ply, Window window, int move_index) {
    const Mover mover = rules_.mover(state);
    if (is_extended(mover, next, ply)) ++depth;
    if (move_index > 0 && depth > 1 && (settings_.lmr || settings_.pvs)) {
      if (const auto value = scout(state, next, depth, ply, window, move_index)) return *value;
    }
    return visit(next, mover, depth - 1, ply + 1, window);
  }

  [[nodiscard]] std::vector<Move> principal_variation(State state, Move move, int depth) {
    std::vector<Move> moves{move};
    rules_.play(state, move);
    while (std::ssize(moves) < depth && is_player(rules_.mover(state))) {
      const int depth_left = depth - static_cast<int>(moves.size());
      const auto entry = table_.find(rules_.hash(state), depth_left);
      if (!entry || !legal_moves_of(rules_, state).contains(entry->move)) break;
      moves.push_back(entry->move);
      rules_.play(state, entry->move);
    }
    return moves;
  }

 private:
  static constexpr int kQuiescencePlies = HasNoisyMoves<R> ? 12 : 2;
  static constexpr int kMaxFutilityDepth = 4;

  // Grows with the logarithms of both the depth and the move's place in the order.
  static int late_move_reduction(int depth, int move_index) {
    const auto log2 = [](unsigned number) { return static_cast<int>(std::bit_width(number)) - 1; };
    return std::min(1 + log2(depth) * log2(move_index) / 3, depth - 1);
  }

  // The limit on the ply keeps a game in which one player can move for ever from going on so.
  [[nodiscard]] bool is_extended(Mover mover, const State& next, int ply) const {
    return settings_.extensions && rules_.mover(next) == mover &&
           ply < AlphaBetaSettings::kMaxDepth;
  }

  // Tries to show with a null window, and so cheaply, that a later move is no better than the best
  // so far. Returns its value, unless that needs the full search.
  std::optional<int> scout(const State& state, const State& next, int depth, int ply, Window window,
                           int move_index) {
    const Mover mover = rules_.mover(state);
    const Window null_window{window.alpha, window.alpha + 1};
    if (settings_.lmr && move_index >= 2 && depth >= 3 && ply > 0 &&
        !changes_material(state, next)) {
      const int reduction = late_move_reduction(depth, move_index);
      const int value = visit(next, mover, depth - 1 - reduction, ply + 1, null_window);
      if (value <= window.alpha) return value;
    }
    if (settings_.pvs && window.beta > null_window.beta) {
      const int value = visit(next, mover, depth - 1, ply + 1, null_window);
      if (value <= window.alpha || value >= window.beta) return value;
    }
    return {};
  }

  // Counts a node, and returns its value for `viewer`, the player whose move led to it.
  [[gnu::always_inline]] int visit(const State& state, Mover viewer, int depth, int ply,
                                   Window window) {
    if (limit_.reached(nodes_)) [[unlikely]] {
      aborted_ = true;
      return 0;
    }
    ++nodes_;
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) {
      const int margin = final_margin(rules_, state);
      if (traits_of(rules_).has_margin) return sign_of(viewer) * margin * kEvalPerPoint;
      return sign_of(viewer) * (margin == 0 ? value_of_draw_ : margin) * (kWinValue - ply);
    }
    if (const auto verdict = endgames_.probe(state))
      return value_of(mover == viewer ? *verdict : -*verdict, viewer);
    if (depth <= 0 && !settings_.quiescence) {
      ++horizon_nodes_;
      return sign_of(viewer) * evaluate_(state);
    }
    const bool same_side = mover == viewer;
    if (!same_side) window = {-window.beta, -window.alpha};
    int value = 0;
    if (depth <= 0) {
      value = quiesce(state, depth, ply, window);
    } else if (depth > frontier_depth_) {
      value = search(state, depth, ply, window);
    } else if (depth == 1) {
      value = search_frontier(state, std::integral_constant<int, 1>(), ply, window);
    } else if constexpr (max_frontier_depth<R>() > 1) {
      value = search_frontier(state, depth, ply, window);
    }
    return same_side ? value : -value;
  }

  // Reverse futility pruning: near the horizon, a lead that is large enough is taken to last.
  [[gnu::always_inline]] bool is_futile(const State& state, int depth, int beta) {
    if (settings_.futility == 0 || depth > kMaxFutilityDepth || std::abs(beta) >= kMaxEval)
      return false;
    if (sign_of(rules_.mover(state)) * evaluate_(state) - settings_.futility * depth < beta)
      return false;
    ++horizon_nodes_;
    return true;
  }

  // Most nodes are next to the horizon. There a move's value costs less than the table or the
  // ordering would, and a cutoff usually comes before the later moves need to be generated. The
  // last ply has its depth as a constant, and so code of its own.
  [[gnu::noinline]] int search_frontier(const State& state, auto depth, int ply, Window window) {
    if (is_futile(state, depth, window.beta)) return window.beta;
    const Mover mover = rules_.mover(state);
    int best = -kInfiniteValue;
    any_legal_move(
        rules_, state, [&](Move move) __attribute__((always_inline)) {
          const State next = state_after(rules_, state, move);
          const int left = is_extended(mover, next, ply) ? depth : depth - 1;
          best = std::max(
              best, visit(next, mover, left, ply + 1, {std::max(window.alpha, best), window.beta}));
          return best >= window.beta || aborted_;
        });
    return best;
  }

  [[gnu::noinline]] int search(const State& state, int depth, int ply, Window window) {
    if (is_futile(state, depth, window.beta)) return window.beta;
    const std::uint64_t hash = rules_.hash(state);
    const auto entry = table_.find(hash, depth);
    std::optional<int> known = table_cutoff(entry, depth, ply, window);
    if (known) return *known;

    const std::uint64_t horizon_before = horizon_nodes_;
    const int original_alpha = window.alpha;
    int best = -kInfiniteValue;
    Move best_move = 0;
    Children<R> children(rules_, state);
    // Returns whether the node's search is over.
    const auto try_move = [&](Move move, int index) __attribute__((always_inline)) {
      const int value = value_of_move(state, children.after(move), depth, ply, window, index);
      if (value > best) best_move = move;
      best = std::max(best, value);
      window.alpha = std::max(window.alpha, value);
      return value >= window.beta || aborted_;
    };
    // The table's move often cuts off, and so it is tried before any other is generated. But a
    // user's hash may confuse two positions, and then that move need not be legal.
    const bool is_staged = KeepsContract<R> && entry;
    if (!is_staged || !try_move(entry->move, 0)) {
      MoveList moves;
      order_moves(state, depth, ply, moves, children);
      if (entry) move_forward_to(moves, entry->move, 0);
      for_moves(
          moves, is_staged ? 1 : 0, hash, depth, [&](int index) __attribute__((always_inline)) {
            // Another thread may have finished this node meanwhile.
            if (busy_.tracks(depth) && index > 0) [[unlikely]]
              known =
                  table_cutoff(table_.find(hash, depth), depth, ply, {original_alpha, window.beta});
            return known || try_move(moves[index], index);
          });
    }
    if (aborted_) return 0;
    if (known) return *known;
    Bound bound = best <= original_alpha ? Bound::kUpper : Bound::kExact;
    if (best >= window.beta) {
      bound = Bound::kLower;
      killers_and_history_.record(best_move, rules_.mover(state), ply, depth);
    }
    table_.store(hash, {shift_win_distance(best, ply), best_move, depth,
                        /*solved=*/horizon_nodes_ == horizon_before, bound});
    return best;
  }

  // Quiescence search: the mover may stand pat on the evaluation, or make a noisy move. In a game
  // without `noisy_moves`, any move that changes the material counts as one.
  int quiesce(const State& state, int depth, int ply, Window window) {
    const Mover mover = rules_.mover(state);
    ++horizon_nodes_;
    int best = sign_of(mover) * evaluate_(state);
    if (best >= window.beta || depth <= -kQuiescencePlies) return best;
    MoveList moves;
    if constexpr (HasNoisyMoves<R>) {
      rules_.noisy_moves(state, moves);
    } else {
      list_legal_moves(rules_, state, moves);
    }
    for (const Move move : moves) {
      const State next = state_after(rules_, state, move);
      if (!HasNoisyMoves<R> && !changes_material(state, next)) continue;
      window.alpha = std::max(window.alpha, best);
      best = std::max(best, visit(next, mover, depth - 1, ply + 1, window));
      if (aborted_ || best >= window.beta) break;
    }
    return best;
  }

  // Lists the legal moves, likeliest best first: the noisy ones, and then the others by their
  // evaluation or by the cutoffs that they have caused.
  void order_moves(const State& state, int depth, int ply, MoveList& moves,
                   Children<R>& children) const {
    const Mover mover = rules_.mover(state);
    list_legal_moves(rules_, state, moves);
    int noisy = 0;
    if constexpr (HasNoisyMoves<R>) {
      MoveList noisy_moves;
      rules_.noisy_moves(state, noisy_moves);
      for (const Move move : noisy_moves) move_forward_to(moves, move, noisy++);
    }
    if (killers_and_history_.in_use()) {
      sort_best_first(moves.begin() + noisy, moves.end(),
                      [&](Move move) { return killers_and_history_.score(move, mover, ply); });
    }
    if (depth >= settings_.sort_depth && moves.size() - noisy > 1) {
      sort_best_first(moves.begin() + noisy, moves.end(), [&](Move move) {
        const State next = children.keep(move);
        table_.prefetch(rules_.hash(next), depth - 1);
        return sign_of(mover) * evaluate_(next);
      });
    }
  }

  // The entry's value, if that makes a search of its position needless.
  [[gnu::always_inline]] std::optional<int> table_cutoff(
      const std::optional<TranspositionTable::Entry>& entry, int depth, int ply, Window window) {
    if (!entry || !deep_enough(*entry, depth)) return {};
    const int value = shift_win_distance(entry->value, -ply);
    if (entry->bound == Bound::kLower && value < window.beta) return {};
    if (entry->bound == Bound::kUpper && value > window.alpha) return {};
    horizon_nodes_ += static_cast<int>(!entry->solved);  // It stands for lines cut short.
    return value;
  }

  [[nodiscard]] bool deep_enough(const TranspositionTable::Entry& entry, int depth) const {
    if (entry.solved) return entry.depth <= depth || !fixed_depth_;
    return fixed_depth_ ? entry.depth == depth : entry.depth >= depth;
  }

  [[nodiscard]] bool changes_material([[maybe_unused]] const State& before,
                                      [[maybe_unused]] const State& after) const {
    if constexpr (HasFeatures<R>)
      return rules_.material_lead(before) != rules_.material_lead(after);
    return false;
  }

  const R& rules_;
  AlphaBetaSettings settings_;
  int frontier_depth_ = frontier_depth<R>(settings_);
  Evaluation<R> evaluate_;
  Endgames endgames_;
  TranspositionTable& table_;
  BusyMoves& busy_;
  KillersAndHistory killers_and_history_;
  SearchLimit limit_;
  std::uint64_t nodes_ = 0;
  std::uint64_t horizon_nodes_ = 0;
  int value_of_draw_ = 0;  // For player 1: 1, 0 or -1.
  bool fixed_depth_ = false;
  bool aborted_ = false;
};

}  // namespace pitlab::internal
