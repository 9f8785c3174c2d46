// Internal. Choko, on a board of five by five holes with twelve sticks a side.
//
// A turn places a stick, steps to an adjacent hole, or jumps an enemy stick and captures it. A free
// placement obliges the opponent to place too. A player with no sticks has lost. docs/rules.md has
// the rules in full.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/games/choko/moves.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <span>
#include <utility>
#include <vector>

namespace pitlab::internal {

class Choko {
 public:
  using Bitboard = choko::Bitboard;
  static constexpr int kMoveCodes = choko::kPass + 1;
  static constexpr std::array<Feature, 11> kFeatures{{
      {"material", 1, "sticks on the board and in hand"},
      {"hand", 0, "sticks in hand"},
      {"mobility", 0, "steps available"},
      {"can_capture", 0, "the player to move can capture at once"},
      {"threats", 0, "jumps available to the player who is not to move"},
      {"edge", 0, "sticks on the edge"},
      {"corner", 0, "sticks in corners, where they cannot be jumped"},
      {"support", 0, "pairs of adjacent sticks"},
      {"initiative", 0, "being free to choose between placing and moving"},
      {"exchanges", 0, "the sticks captured by both sides, for the player who leads"},
      {"pursuit", 0, "the leader's sticks within two steps of an enemy, less the enemy's room"},
  }};

  enum class Duty : std::uint8_t { kNone, kPlace, kRemove };
  enum class End : std::uint8_t { kNone, kAllCaptured, kBlocked, kQuietLimit };

  // "Mine" is the side to move. When the game is over, it is the side that would have moved.
  struct State {
    Bitboard mine = 0;
    Bitboard theirs = 0;
    std::uint16_t quiet = 0;
    std::uint8_t my_hand = choko::kSticks;
    std::uint8_t their_hand = choko::kSticks;
    Mover side = Mover::kFirst;
    Duty duty = Duty::kNone;
    bool obliging = true;  // Whether a free placement forces a reply.
    End end = End::kNone;

    [[nodiscard]] Bitboard empty() const { return choko::kBoard & ~(mine | theirs); }
  };

  static Description describe();
  explicit Choko(const Options& options);

  [[nodiscard]] int quiet_limit() const { return quiet_limit_; }
  [[nodiscard]] int sticks() const { return sticks_; }
  [[nodiscard]] bool double_capture() const { return double_capture_; }
  // Whether placements begin to oblige at the first step or jump.
  [[nodiscard]] bool moving_obliges() const { return moving_obliges_; }
  [[nodiscard]] bool blocked_loses() const { return blocked_loses_; }

  [[nodiscard]] Choko with_quiet_limit(int quiet_limit) const {
    Choko changed = *this;
    changed.quiet_limit_ = quiet_limit;
    return changed;
  }

  [[nodiscard]] State start() const {
    State state;
    state.my_hand = state.their_hand = static_cast<std::uint8_t>(sticks_);
    state.obliging = always_obliging_;
    return state;
  }

  static Mover mover(const State& state) {
    return state.end == End::kNone ? state.side : Mover::kNobody;
  }

  // Captures come first, which is the order that search wants.
  static void legal_moves(const State& state, MoveList& moves) {
    noisy_moves(state, moves);
    if (state.duty == Duty::kRemove) return;
    const Bitboard empty = state.empty();
    if (state.my_hand > 0) add_moves(moves, choko::kPlace, empty);
    if (state.duty == Duty::kPlace) return;
    for (int direction = 0; direction < 4; direction += 2) {
      add_moves(moves, choko::kStep + 32 * direction,
                both(choko::steppers(state.mine, empty, direction),
                     choko::steppers(state.mine, empty, direction + 1)));
    }
    if (moves.empty()) moves.push_back(choko::kPass);
  }

  static void noisy_moves(const State& state, MoveList& moves) {
    if (state.duty == Duty::kRemove) add_moves(moves, choko::kRemove, state.theirs);
    if (state.duty != Duty::kNone) return;
    const Bitboard empty = state.empty();
    for (int direction = 0; direction < 4; direction += 2) {
      add_moves(moves, choko::kJump + 32 * direction,
                both(choko::jumpers(state.mine, state.theirs, empty, direction),
                     choko::jumpers(state.mine, state.theirs, empty, direction + 1)));
    }
  }

  // Uniform without a move list. `Random` is anything with Rng's `below`.
  template <class Random>
  static Move random_move(const State& state, Random& rng) {
    if (state.duty != Duty::kNone) {
      const bool places = state.duty == Duty::kPlace;
      const Bitboard holes = places ? state.empty() : state.theirs;
      return static_cast<Move>((places ? choko::kPlace : choko::kRemove) +
                               nth_bit(holes, rng.below(std::popcount(holes))));
    }
    const Shifts shifts(state.mine, state.theirs);
    const Bitboard places = state.my_hand > 0 ? state.empty() : 0;
    const int total = shifts.count + std::popcount(places);
    if (total == 0) return choko::kPass;
    const int pick = rng.below(total);
    if (pick >= shifts.count) {
      return static_cast<Move>(choko::kPlace + nth_bit(places, pick - shifts.count));
    }
    const int shift = shifts.nth(pick);
    const bool jumps = (choko::kEffects[choko::kJump + shift].theirs & state.theirs) != 0;
    return static_cast<Move>(choose<int>(jumps, choko::kJump, choko::kStep) + shift);
  }

  void play(State& state, Move move) const {
    const choko::Effect effect = choko::kEffects[move];
    const bool places = choko::is_placement(move);
    state.mine ^= effect.mine;
    state.theirs ^= effect.theirs;
    state.my_hand = static_cast<std::uint8_t>(state.my_hand - static_cast<int>(places));
    state.quiet = static_cast<std::uint16_t>(move >= choko::kStep ? state.quiet + 1 : 0);
    if (moving_obliges_ && !places && move != choko::kPass) state.obliging = true;
    if (double_capture_ && choko::is_jump(move) && state.theirs != 0) {
      state.duty = Duty::kRemove;
      return;
    }
    const bool obliges =
        places && state.duty == Duty::kNone && state.obliging && state.their_hand > 0;
    state.duty = obliges ? Duty::kPlace : Duty::kNone;
    std::swap(state.mine, state.theirs);
    std::swap(state.my_hand, state.their_hand);
    state.side = static_cast<Mover>(seat_of(state.side) ^ 1);
    state.end = end_of(state);
  }

  // How the game stands when a turn begins.
  [[nodiscard]] End end_of(const State& state) const {
    if (state.my_hand == 0) {
      if (state.mine == 0) return End::kAllCaptured;
      if (blocked_loses_ && choko::is_blocked(state.mine, state.theirs)) return End::kBlocked;
    }
    return state.quiet >= quiet_limit_ ? End::kQuietLimit : End::kNone;
  }

  static Outcome outcome(const State& state) {
    if (state.end == End::kQuietLimit) return {0, "quiet_limit"};
    return {2 - seat_of(state.side), state.end == End::kBlocked ? "blocked" : "all_captured"};
  }

  // The whole state.
  static std::array<std::uint64_t, 2> key(const State& state) {
    return std::bit_cast<std::array<std::uint64_t, 2>>(state);
  }

  static std::uint64_t hash(const State& state) {
    const auto [boards, rest] = key(state);
    return hash_words(boards, rest);
  }

  static constexpr int kTwins = choko::kSymmetries;
  static State twin(State state, int index) {
    state.mine = choko::transform(state.mine, index);
    state.theirs = choko::transform(state.theirs, index);
    return state;
  }
  static Move twin_move(Move move, int index);
  static std::uint64_t symmetric_hash(const State& state);

  static std::array<int, 2> material(const State& state) {
    const int mine = std::popcount(state.mine) + state.my_hand;
    const int theirs = std::popcount(state.theirs) + state.their_hand;
    return state.side == Mover::kFirst ? std::array{mine, theirs} : std::array{theirs, mine};
  }

  static int material_lead(const State& state) {
    return sign_of(state.side) * (std::popcount(state.mine) + state.my_hand -
                                  std::popcount(state.theirs) - state.their_hand);
  }

  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;

  // Plays the same game as random_move and play would, and returns 1, 0 or -1.
  int playout(State state, Rng& rng) const;
  // Always returns true: the vector kernel covers every rule.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  MoveEvents play_traced(State& state, Move move) const;
  [[nodiscard]] std::array<float, 58> observe(const State& state, int seat) const;
  static InputLayout input_layout();
  Input* network_inputs(const State& state, Input* next) const;

  static std::string move_text(Move move);
  [[nodiscard]] std::string position_text(const State& state) const;
  [[nodiscard]] State parse_position(std::string_view text) const;
  static std::string draw(const State& state);
  static Diagram diagram(const State& state);
  static std::vector<int> places_of(Move move);
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  static constexpr std::string_view kMarks = ".xo";  // By owner.
  static int owner_at(const State& state, int file, int rank);

  static std::uint64_t both(Bitboard low, Bitboard high) { return low | std::uint64_t{high} << 32; }

  static void add_moves(MoveList& moves, int first_code, std::uint64_t squares) {
    for_each_bit(squares, [&](int square) { moves.push_back(first_code + square); });
  }

  // All steps and jumps, two directions to a word.
  struct Shifts {
    Shifts(Bitboard mine, Bitboard theirs) {
      const Bitboard empty = choko::kBoard & ~(mine | theirs);
      const auto toward = [&](int direction) {
        return choko::movers(mine, theirs, empty, direction);
      };
      forward = both(toward(0), toward(1));
      backward = both(toward(2), toward(3));
      count = std::popcount(forward) + std::popcount(backward);
    }

    // 32 * direction + square.
    [[nodiscard]] int nth(int n) const {
      const int forward_count = std::popcount(forward);
      const bool is_backward = n >= forward_count;
      return 64 * static_cast<int>(is_backward) +
             nth_bit(choose(is_backward, backward, forward),
                     choose(is_backward, n - forward_count, n));
    }

    std::uint64_t forward;
    std::uint64_t backward;
    int count;
  };

  bool double_capture_;
  bool always_obliging_;
  bool moving_obliges_;
  bool blocked_loses_;
  int quiet_limit_;
  int sticks_;
};

}  // namespace pitlab::internal
