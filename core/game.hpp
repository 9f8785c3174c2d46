// What a game is: an immutable rules object and a small state that search copies.
// docs/extending.md walks through the required and the optional parts.
#pragma once

#include <pitlab/core/options.hpp>
#include <pitlab/core/rng.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pitlab {

// A move is a code below the game's kMoveCodes. A code's text does not depend on the position.
using Move = std::uint16_t;

// Turns need not alternate, so the state says who moves.
enum class Mover : std::uint8_t { kFirst, kSecond, kChance, kNobody };

constexpr bool is_player(Mover mover) { return mover <= Mover::kSecond; }
// 0 for the first player and 1 for the second.
constexpr int seat_of(Mover player) { return static_cast<int>(player); }
// +1 for the first player and -1 for the second.
constexpr int sign_of(Mover player) { return 1 - 2 * seat_of(player); }

namespace internal {
constexpr Mover opponent_of(Mover player) { return static_cast<Mover>(seat_of(player) ^ 1); }
}  // namespace internal

struct Outcome {
  int winner = 0;        // 1, 2, or 0 for a draw.
  std::string_view end;  // Why the game ended: a string literal.
};

// The winning player, 1 or 2, or 0 for a draw. `margin` is player 1's final lead.
constexpr int winner_by(auto margin) {
  if (margin == 0) return 0;
  return margin > 0 ? 1 : 2;
}

namespace internal {

// What stands for player 1's margin in a game that has none: 1, 0 or -1.
constexpr int result_of(const Outcome& outcome) {
  return outcome.winner == 2 ? -1 : outcome.winner;
}

}  // namespace internal

// A list of moves on the stack. The storage is left uninitialised, because search makes one at
// every node.
class MoveList {
 public:
  static constexpr int kCapacity = 2048;

  void push_back(int move) {
    if (size_ == kCapacity) throw std::length_error("a MoveList is full");
    moves_[size_++] = static_cast<Move>(move);
  }
  // Internal. Appends the move if `condition` holds, without a branch. The list must have room.
  void push_back_if(int move, bool condition) {
    moves_[size_] = static_cast<Move>(move);
    size_ += static_cast<int>(condition);
  }
  // Internal. Takes in moves that have been written from begin().
  void resize(int size) { size_ = size; }
  void clear() { size_ = 0; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  // Counting is faster than finding, because the processor would mispredict an early exit.
  [[nodiscard]] bool contains(Move move) const { return std::count(begin(), end(), move) > 0; }
  Move& operator[](int index) { return moves_[index]; }
  Move operator[](int index) const { return moves_[index]; }
  Move* begin() { return moves_.data(); }
  Move* end() { return moves_.data() + size_; }
  [[nodiscard]] const Move* begin() const { return moves_.data(); }
  [[nodiscard]] const Move* end() const { return moves_.data() + size_; }

 private:
  int size_ = 0;
  std::array<Move, kCapacity> moves_;
};

template <class List>
void shuffle(List& items, Rng& rng) {
  for (int i = static_cast<int>(items.size()) - 1; i > 0; --i)
    std::swap(items[i], items[rng.below(i + 1)]);
}

// A term of the evaluation. Agents offer its weight as the option `weight_NAME`.
struct Feature {
  std::string_view name;
  double default_weight;
  std::string_view help;
};

inline constexpr std::size_t kMaxStateBytes = 1024;

// The part of a game that a search needs. `legal_moves` appends to an empty list, and `play` takes
// a legal move.
template <class G>
concept Rules = std::is_trivially_copyable_v<typename G::State> &&
                sizeof(typename G::State) <= kMaxStateBytes&& requires(const G& rules,
                                                                       typename G::State& state,
                                                                       MoveList& moves, Move move) {
  { G::kMoveCodes } -> std::convertible_to<int>;
  { rules.mover(state) } -> std::same_as<Mover>;
  rules.legal_moves(state, moves);
  rules.play(state, move);
  { rules.hash(state) } -> std::same_as<std::uint64_t>;
};

// A whole game: its Rules, with a start, results and notation. `move_text` is empty for an unused
// code, and `parse_position` throws InputError for bad text.
template <class G>
concept Game = Rules<G> && std::constructible_from<G, const Options&> &&
    requires(const G& game, const typename G::State& state, Move move, std::string_view text) {
  { G::describe() } -> std::same_as<Description>;
  { game.start() } -> std::same_as<typename G::State>;
  { game.outcome(state) } -> std::same_as<Outcome>;
  { game.move_text(move) } -> std::same_as<std::string>;
  { game.position_text(state) } -> std::same_as<std::string>;
  { game.parse_position(text) } -> std::same_as<typename G::State>;
  { game.draw(state) } -> std::same_as<std::string>;
};

// Optional: the game is won by a count. `margin` is the first player's lead.
template <class G>
concept HasMargin = requires(const G& rules, const typename G::State& state) {
  { rules.margin(state) } -> std::same_as<int>;
  { rules.max_margin() } -> std::same_as<int>;
};

// Optional: the terms of an evaluation, from player 1's side. Feature 0 must be `material_lead`.
template <class G>
concept HasFeatures = requires(const G& rules, const typename G::State& state) {
  { rules.features(state) } -> std::same_as<std::array<int, G::kFeatures.size()>>;
  { rules.material_lead(state) } -> std::same_as<int>;
};

// Optional: appends the moves that a quiescence search should follow.
template <class G>
concept HasNoisyMoves = requires(const G& rules, const typename G::State& state, MoveList& moves) {
  rules.noisy_moves(state, moves);
};

// Optional: the board has kTwins symmetries. `twin` and `twin_move` give the images of a position
// and of a move under one of them. Symmetry 0 is the identity.
template <class G>
concept HasSymmetries = requires(const G& rules, const typename G::State& state) {
  { rules.twin(state, G::kTwins - 1) } -> std::same_as<typename G::State>;
  { rules.twin_move(Move(), 0) } -> std::same_as<Move>;
};

// Optional, for the solver: a position in fewer bytes than its state, or without what has no
// bearing on the rest of the game. Unlike a hash it is exact. If two positions have the same key,
// their movers can add the same amount to their margins or, without margins, force the same result.
template <class G>
concept HasKey = requires(const G& rules, const typename G::State& state) {
  requires std::is_trivially_copyable_v<decltype(rules.key(state))>;
};

// The least and the most that the mover's final lead can be under perfect play. In a game without
// margins, 1 is a win, 0 a draw and -1 a loss.
struct ValueBounds {
  int lower;
  int upper;
};

// Optional, for the solver: what can be proved about a position without a search.
template <class G>
concept HasValueBounds = requires(const G& rules, const typename G::State& state) {
  { rules.value_bounds(state) } -> std::same_as<ValueBounds>;
};

// Optional, for the solver of a game without margins: appends the legal moves, less any that are
// sure to lose. The solver asks only where `value_bounds` has not shown that the mover wins.
template <class G>
concept HasNonLosingMoves = requires(const G& rules, const typename G::State& state,
                                     MoveList& moves) {
  rules.non_losing_moves(state, moves);
};

// Optional, for the solver, which tries the highest score first. `move` leads to `next`.
template <class G>
concept HasMoveScore = requires(const G& rules, const typename G::State& state, Move move) {
  { rules.move_score(state, move, /*next=*/state) } -> std::same_as<int>;
};

// Optional: the game has chance moves, and draws them itself.
template <class G>
concept HasChance = requires(const G& rules, const typename G::State& state, Rng& rng) {
  { rules.chance_move(state, rng) } -> std::same_as<Move>;
};

// Optional: the game is a match, of which agents search the current round.
template <class G>
concept HasRounds = Rules<typename G::Round> &&
    requires(const G& game, const typename G::State& state) {
  { game.round_rules() } -> std::same_as<const typename G::Round&>;
  { game.round_state(state) } -> std::convertible_to<typename G::Round::State>;
  { game.max_rounds() } -> std::same_as<int>;
};

}  // namespace pitlab
