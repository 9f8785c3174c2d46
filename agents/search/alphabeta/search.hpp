// Internal. Alpha-beta below the root. A value is for the player who moves in its position, and
// changes sign only where the mover changes.
#pragma once

#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/search/alphabeta/ordering.hpp>
#include <pitlab/agents/search/alphabeta/table.hpp>
#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {

// A won game is worth kWinValue less the plies to it. Wins from the tables rank below those.
inline constexpr int kWinValue = 1'000'000'000;
inline constexpr int kLeastWinValue = kWinValue - 1000;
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

  AlphaBetaSearch(const R& rules, const Options& options)
      : rules_(rules),
        settings_(options),
        evaluate_(rules, options),
        endgames_(rules, endgame_pieces<Endgames>(options)),
        table_(settings_.table_bytes),
        cutoffs_(settings_, R::kMoveCodes) {}

  [[nodiscard]] const AlphaBetaSettings& settings() const { return settings_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] bool aborted() const { return aborted_; }
  // How often the depth limit has cut a line short. A search that adds none is conclusive.
  [[nodiscard]] std::uint64_t horizon_count() const { return horizon_count_; }

  Endgames& endgames() { return endgames_; }

  static int value_of(Verdict verdict) {
    return HasMargin<R> ? verdict.margin * kEvalUnit
                        : verdict.margin * kTableWinValue + verdict.haste;
  }

  void forget() { table_.clear(); }

  void begin(const Budget& budget) {
    limit_ = SearchLimit(budget, 128);
    // A search to a fixed depth takes nothing from deeper ones, so that its value is minimax's.
    fixed_depth_ = budget.depth > 0;
    nodes_ = 0;
    aborted_ = false;
    cutoffs_.clear();
  }

  // The value of a move for its maker, with `depth` plies left before it. Exact within the window.
  int value_of_move(const State& state, Move move, int depth, int ply, Window window, int tried) {
    const Mover mover = rules_.mover(state);
    State next = state;
    rules_.play(next, move);
    if (tried > 0 && depth > 1) {
      const Window narrow{window.alpha, window.alpha + 1};
      if (settings_.lmr && tried >= 3 && depth >= 3 && ply > 0 && !changes_material(state, next)) {
        const int reduction = tried >= 8 && depth >= 5 ? 2 : 1;
        const int value = enter(next, mover, depth - 1 - reduction, ply + 1, narrow);
        if (value <= window.alpha) return value;
      }
      if (settings_.pvs && window.beta > narrow.beta) {
        const int value = enter(next, mover, depth - 1, ply + 1, narrow);
        if (value <= window.alpha || value >= window.beta) return value;
      }
    }
    return enter(next, mover, depth - 1, ply + 1, window);
  }

  [[nodiscard]] std::vector<Move> line(State state, Move move, int depth) const {
    std::vector<Move> moves{move};
    for (rules_.play(state, move); std::ssize(moves) < depth && is_player(rules_.mover(state));) {
      const auto* entry = table_.find(rules_.hash(state), depth - static_cast<int>(moves.size()));
      MoveList legal;
      rules_.legal_moves(state, legal);
      if (entry == nullptr || !legal.contains(entry->move)) break;
      moves.push_back(entry->move);
      rules_.play(state, entry->move);
    }
    return moves;
  }

 private:
  static constexpr int kQuiescencePlies = HasNoisyMoves<R> ? 12 : 2;

  // The value of a position for `viewer`, who has just moved.
  [[gnu::always_inline]] int enter(const State& state, Mover viewer, int depth, int ply,
                                   Window window) {
    if (limit_.reached(nodes_)) [[unlikely]] {
      aborted_ = true;
      return 0;
    }
    ++nodes_;
    const Mover mover = rules_.mover(state);
    if (mover == Mover::kNobody) {
      return sign_of(viewer) * final_margin(rules_, state) *
             (HasMargin<R> ? kEvalUnit : kWinValue - ply);
    }
    if (const auto verdict = endgames_.probe(state))
      return value_of(mover == viewer ? *verdict : -*verdict);
    if (depth <= 0 && !settings_.quiescence) {
      ++horizon_count_;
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
      const int value = nearer_wins(entry->value, -ply);
      if (entry->bound == Bound::kExact ||
          (entry->bound == Bound::kLower ? value >= window.beta : value <= window.alpha)) {
        horizon_count_ += 1 - entry->conclusive;
        return value;
      }
    }
    MoveList moves;
    const int noisy = ordered_moves(state, depth, ply, entry, moves);

    const std::uint64_t horizon_before = horizon_count_;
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
        if (i >= noisy) cutoffs_.record(best_move, rules_.mover(state), ply, depth);
        break;
      }
    }
    Bound bound = best <= original_alpha ? Bound::kUpper : Bound::kExact;
    if (best >= window.beta) bound = Bound::kLower;
    table_.store({hash, nearer_wins(best, ply), best_move, static_cast<std::uint8_t>(depth),
                  static_cast<std::uint8_t>(horizon_count_ == horizon_before), bound});
    return best;
  }

  // The mover may stand on the evaluation, or make a noisy move.
  int quiesce(const State& state, int depth, int ply, Window window) {
    const Mover mover = rules_.mover(state);
    ++horizon_count_;
    int best = sign_of(mover) * evaluate_(state);
    if (best >= window.beta || depth <= -kQuiescencePlies) return best;
    MoveList moves;
    if constexpr (HasNoisyMoves<R>) {
      rules_.noisy_moves(state, moves);
    } else {
      rules_.legal_moves(state, moves);
    }
    for (const Move move : moves) {
      State next = state;
      rules_.play(next, move);
      if (!HasNoisyMoves<R> && !changes_material(state, next)) continue;
      window.alpha = std::max(window.alpha, best);
      best = std::max(best, enter(next, mover, depth - 1, ply + 1, window));
      if (aborted_ || best >= window.beta) break;
    }
    return best;
  }

  // Returns how many noisy moves lead the list. They are tried early as it is.
  int ordered_moves(const State& state, int depth, int ply, const TranspositionTable::Entry* entry,
                    MoveList& moves) const {
    const Mover mover = rules_.mover(state);
    rules_.legal_moves(state, moves);
    int noisy = 0;
    if (cutoffs_.in_use()) {
      if constexpr (HasNoisyMoves<R>) {
        MoveList captures;
        rules_.noisy_moves(state, captures);
        for (const Move move : captures) bring_forward(moves, move, noisy++);
      }
      sort_best_first(moves.begin() + noisy, moves.end(),
                      [&](Move move) { return cutoffs_.score(move, mover, ply); });
    }
    if (depth >= settings_.sort_depth) {
      sort_best_first(moves.begin(), moves.end(), [&](Move move) {
        State next = state;
        rules_.play(next, move);
        return sign_of(mover) * evaluate_(next);
      });
    }
    if (entry != nullptr) bring_forward(moves, entry->move, 0);
    return noisy;
  }

  static void bring_forward(MoveList& moves, Move move, int place) {
    auto index =
        static_cast<int>(std::find(moves.begin() + place, moves.end(), move) - moves.begin());
    if (index == moves.size()) return;
    for (; index > place; --index) std::swap(moves[index], moves[index - 1]);
  }

  [[nodiscard]] bool deep_enough(const TranspositionTable::Entry& entry, int depth) const {
    if (entry.conclusive != 0) return entry.depth <= depth || !fixed_depth_;
    return fixed_depth_ ? entry.depth == depth : entry.depth >= depth;
  }

  // The table counts the plies to a win from its position, and the search from the root.
  static int nearer_wins(int value, int plies) {
    if (std::abs(value) < kLeastWinValue) return value;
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
  CutoffMemory cutoffs_;
  SearchLimit limit_;
  std::uint64_t nodes_ = 0;
  std::uint64_t horizon_count_ = 0;

  bool fixed_depth_ = false;
  bool aborted_ = false;
};

}  // namespace pitlab::internal
