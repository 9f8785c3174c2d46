// Internal. Fail-soft alpha-beta below the root, in negamax form. A value is for the player to
// move. Turns need not alternate, so it changes sign only where the mover changes.
#pragma once

#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/search/alphabeta/table.hpp>
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {

// In a game without margins, a win is worth kWinValue less its distance in plies, like a mate
// score. A win that the endgame tables promise is worth less than any that the search finds.
inline constexpr int kWinValue = 1'000'000'000;
inline constexpr int kMinWinValue = kWinValue - 1000;
inline constexpr int kTableWinValue = kWinValue / 2;
inline constexpr int kInfiniteValue = kWinValue + 1;

template <Rules R, EndgamesFor<R> Endgames = NoEndgames>
class AlphaBetaSearch {
  using State = typename R::State;
  using Bound = TranspositionTable::Bound;

 public:
  struct Window {
    int alpha;
    int beta;
  };

  AlphaBetaSearch(const R& rules, const Options& options, Evaluation<R> evaluation)
      : rules_(rules),
        settings_(options),
        evaluate_(std::move(evaluation)),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        table_(settings_.table_bytes),
        killers_and_history_(settings_, traits_of(rules).move_codes) {}

  [[nodiscard]] const AlphaBetaSettings& settings() const { return settings_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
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

  void clear_table() { table_.clear(); }

  void new_search(const Budget& budget, std::uint64_t seed) {
    evaluate_.new_search(seed);
    limit_ = SearchLimit(budget, /*nodes_between_checks=*/128);
    // A search to a fixed depth ignores deeper table entries, so that its value is minimax's.
    fixed_depth_ = budget.depth > 0;
    nodes_ = 0;
    aborted_ = false;
    killers_and_history_.clear();
  }

  // The value of a move for the player who makes it, which is exact if it lies within the window.
  // `move_index` is the number of moves searched before it, and decides on reductions and PVS.
  int value_of_move(const State& state, Move move, int depth, int ply, Window window,
                    int move_index) {
    const Mover mover = rules_.mover(state);
    State next = state;
    rules_.play(next, move);
    if (move_index > 0 && depth > 1) {
      const Window null_window{window.alpha, window.alpha + 1};
      if (settings_.lmr && move_index >= 3 && depth >= 3 && ply > 0 &&
          !changes_material(state, next)) {
        const int reduction = move_index >= 8 && depth >= 5 ? 2 : 1;
        const int value = visit(next, mover, depth - 1 - reduction, ply + 1, null_window);
        if (value <= window.alpha) return value;
      }
      if (settings_.pvs && window.beta > null_window.beta) {
        const int value = visit(next, mover, depth - 1, ply + 1, null_window);
        if (value <= window.alpha || value >= window.beta) return value;
      }
    }
    return visit(next, mover, depth - 1, ply + 1, window);
  }

  [[nodiscard]] std::vector<Move> principal_variation(State state, Move move, int depth) const {
    std::vector<Move> moves{move};
    rules_.play(state, move);
    while (std::ssize(moves) < depth && is_player(rules_.mover(state))) {
      const auto* entry = table_.find(rules_.hash(state), depth - static_cast<int>(moves.size()));
      if (entry == nullptr || !legal_moves_of(rules_, state).contains(entry->move)) break;
      moves.push_back(entry->move);
      rules_.play(state, entry->move);
    }
    return moves;
  }

 private:
  static constexpr int kQuiescencePlies = HasNoisyMoves<R> ? 12 : 2;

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
    if (mover == viewer) return search(state, depth, ply, window);
    return -search(state, depth, ply, {-window.beta, -window.alpha});
  }

  int search(const State& state, int depth, int ply, Window window) {
    if (depth <= 0) return quiesce(state, depth, ply, window);

    const std::uint64_t hash = rules_.hash(state);
    const auto* entry = table_.find(hash, depth);
    if (entry != nullptr && deep_enough(*entry, depth)) {
      const int value = shift_win_distance(entry->value, -ply);
      if (entry->bound == Bound::kExact ||
          (entry->bound == Bound::kLower ? value >= window.beta : value <= window.alpha)) {
        horizon_nodes_ += 1 - entry->solved;  // An unsolved entry stands for lines cut short.
        return value;
      }
    }
    MoveList moves;
    const int noisy = ordered_moves(state, depth, ply, entry, moves);

    const std::uint64_t horizon_before = horizon_nodes_;
    const int original_alpha = window.alpha;
    int best = -kInfiniteValue;
    Move best_move = moves[0];
    for (int i = 0; i < moves.size(); ++i) {
      const int value = value_of_move(state, moves[i], depth, ply, window, i);
      if (aborted_) return 0;
      if (value <= best) continue;
      best = value;
      best_move = moves[i];
      window.alpha = std::max(window.alpha, value);
      if (value >= window.beta) {
        if (i >= noisy) killers_and_history_.record(best_move, rules_.mover(state), ply, depth);
        break;
      }
    }
    Bound bound = best <= original_alpha ? Bound::kUpper : Bound::kExact;
    if (best >= window.beta) bound = Bound::kLower;
    table_.store({hash, shift_win_distance(best, ply), best_move, static_cast<std::uint8_t>(depth),
                  static_cast<std::uint8_t>(horizon_nodes_ == horizon_before), bound});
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
      State next = state;
      rules_.play(next, move);
      if (!HasNoisyMoves<R> && !changes_material(state, next)) continue;
      window.alpha = std::max(window.alpha, best);
      best = std::max(best, visit(next, mover, depth - 1, ply + 1, window));
      if (aborted_ || best >= window.beta) break;
    }
    return best;
  }

  // Lists the legal moves, likeliest best first. Returns the number of noisy moves that it put at
  // the front before any later sorting. A cutoff at so early an index is not recorded as a killer.
  int ordered_moves(const State& state, int depth, int ply, const TranspositionTable::Entry* entry,
                    MoveList& moves) const {
    const Mover mover = rules_.mover(state);
    list_legal_moves(rules_, state, moves);
    int noisy = 0;
    if (killers_and_history_.in_use()) {
      if constexpr (HasNoisyMoves<R>) {
        MoveList captures;
        rules_.noisy_moves(state, captures);
        for (const Move move : captures) move_forward_to(moves, move, noisy++);
      }
      sort_best_first(moves.begin() + noisy, moves.end(),
                      [&](Move move) { return killers_and_history_.score(move, mover, ply); });
    }
    if (depth >= settings_.sort_depth) {
      sort_best_first(moves.begin(), moves.end(), [&](Move move) {
        State next = state;
        rules_.play(next, move);
        return sign_of(mover) * evaluate_(next);
      });
    }
    if (entry != nullptr) move_forward_to(moves, entry->move, 0);
    return noisy;
  }

  static void move_forward_to(MoveList& moves, Move move, int place) {
    auto index =
        static_cast<int>(std::find(moves.begin() + place, moves.end(), move) - moves.begin());
    if (index == moves.size()) return;
    for (; index > place; --index) std::swap(moves[index], moves[index - 1]);
  }

  [[nodiscard]] bool deep_enough(const TranspositionTable::Entry& entry, int depth) const {
    if (entry.solved != 0) return entry.depth <= depth || !fixed_depth_;
    return fixed_depth_ ? entry.depth == depth : entry.depth >= depth;
  }

  // Brings a win or a loss nearer by `plies`. The transposition table stores its distance from the
  // entry's position, whereas the search counts from the root.
  static int shift_win_distance(int value, int plies) {
    if (std::abs(value) < kMinWinValue) return value;
    return value > 0 ? value + plies : value - plies;
  }

  [[nodiscard]] bool changes_material([[maybe_unused]] const State& before,
                                      [[maybe_unused]] const State& after) const {
    if constexpr (HasFeatures<R>)
      return rules_.material_lead(before) != rules_.material_lead(after);
    return false;
  }

  const R& rules_;
  AlphaBetaSettings settings_;
  Evaluation<R> evaluate_;
  Endgames endgames_;
  TranspositionTable table_;
  KillersAndHistory killers_and_history_;
  SearchLimit limit_;
  std::uint64_t nodes_ = 0;
  std::uint64_t horizon_nodes_ = 0;
  int value_of_draw_ = 0;  // For player 1: 1, 0 or -1.
  bool fixed_depth_ = false;
  bool aborted_ = false;
};

}  // namespace pitlab::internal
