// Internal. Kalah, the reference game, whose published solutions check our solvers.
//
// A player sows the seeds of one of their holes into the following holes and their own store.
// Ending in the store earns another move. Ending in one of their empty holes captures that seed and
// the facing hole's. When a row is empty, each player banks their own row, and the fuller store
// wins. docs/rules.md has the rules in full.
//
// A player's half of the board is one word, a byte per hole:  00 store h5 h4 h3 h2 h1 h0
// A column is the index of a hole's byte, and a shift is 8 * column.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <span>
#include <vector>

namespace pitlab::internal {

class Kalah {
 public:
  static constexpr int kMoveCodes = 12;  // A move is the hole's number minus one.
  static constexpr bool kKeepsContract = true;
  static constexpr bool kSowingGame = true;
  static constexpr int kMaxSeeds = 72;                         // On the whole board.
  static constexpr std::uint64_t kHoleBytes = 0xffffffffffff;  // Masks out the store.
  static constexpr int kStoreByte = 6;
  static constexpr std::array<Feature, 4> kFeatures{{
      {"material", 1, "seeds in the store"},
      {"holdings", 0, "seeds in one's own row"},
      {"mobility", 0, "one's own holes that are not empty"},
      {"tempo", 0, "being the player to move"},
  }};

  struct State {
    std::uint64_t mine = 0;  // The half of the player to move.
    std::uint64_t theirs = 0;
    Mover side = Mover::kFirst;  // The side to move.
    bool over = false;
  };

  static Description describe();
  explicit Kalah(const Options& options);

  [[nodiscard]] int holes() const { return holes_; }
  [[nodiscard]] bool empty_capture() const { return empty_capture_mask_ != 0; }
  [[nodiscard]] int max_margin() const { return 2 * holes_ * seeds_; }

  [[nodiscard]] State start() const {
    const std::uint64_t row = seeds_ * (kLowBitOfSixBytes >> 8 * (6 - holes_));
    return {row, row};
  }

  static Mover mover(const State& state) { return state.over ? Mover::kNobody : state.side; }

  // The holes nearest the store come first: they are the likeliest to be good.
  void legal_moves(const State& state, MoveList& moves) const {
    const int first = holes_ * seat_of(state.side);
    for (int column = 5; column >= 0; --column) {
      moves.push_back_if(first + column, byte_at(state.mine, column) != 0);
    }
  }

  // Extra turns, from the store back so that none spoils another, and then captures.
  void noisy_moves(const State& state, MoveList& moves) const {
    const int first = holes_ * seat_of(state.side);
    unsigned captures = 0;
    for (int column = 5; column >= 0; --column) {
      const SowResult sown = sow_at_shift(state.mine, state.theirs, 8 * column);
      moves.push_back_if(first + column, sown.extra_turn != 0);
      captures |= static_cast<unsigned>(sown.capture_delta != 0) << column;
    }
    for_each_bit(captures, [&](int column) { moves.push_back_if(first + column, true); });
  }

  Move random_move(const State& state, Rng& rng) const {
    return static_cast<Move>(holes_ * seat_of(state.side) + random_hole_shift(state.mine, rng) / 8);
  }

  // Sows the mover's hole in `column` and makes any capture. Returns true for an extra turn.
  bool sow(std::uint64_t& mine, std::uint64_t& theirs, int column) const {
    const SowResult sown = sow_at_shift(mine, theirs, 8 * column);
    mine = sown.mine + sown.capture_delta;
    theirs = sown.theirs;
    return sown.extra_turn != 0;
  }

  void play(State& state, Move move) const {
    play_at_shift(state, 8 * (move - holes_ * seat_of(state.side)));
  }

  int playout(State state, Rng& rng) const;

  // Always returns true, because the SIMD code covers every rule option.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  static int margin(const State& state) {
    return sign_of(state.side) *
           (byte_at(state.mine, kStoreByte) - byte_at(state.theirs, kStoreByte));
  }

  static int material_lead(const State& state) { return margin(state); }
  static std::array<int, 2> material(const State& state);
  static std::array<int, kFeatures.size()> features(const State& state);
  static Outcome outcome(const State& state) { return {winner_by(margin(state)), "row_empty"}; }

  static std::uint64_t hash(const State& state) {
    return hash_words(state.mine | static_cast<std::uint64_t>(state.side) << 56, state.theirs);
  }

  static InputLayout input_layout() { return {"kalah-1", hole_input(12, 0)}; }

  // A row of fewer than six holes is shifted so that each input keeps its distance from the store.
  Input* network_inputs(const State& state, Input* next) const {
    const int missing = 8 * (6 - holes_);
    for (int column = 0; column < 6; ++column) {
      next[column] = hole_input(column, byte_at(state.mine << missing, column));
      next[6 + column] = hole_input(6 + column, byte_at(state.theirs << missing, column));
    }
    return next + 12;
  }

  using Observation = BoundedObservation<2 * kStoreByte + 4>;
  [[nodiscard]] Observation observe(const State& state, int seat) const;
  [[nodiscard]] std::string move_text(Move move) const;
  [[nodiscard]] std::string position_text(const State& state) const;
  [[nodiscard]] State parse_position(std::string_view text) const;
  [[nodiscard]] std::string draw(const State& state) const;
  [[nodiscard]] Diagram diagram(const State& state) const { return board_of(state).diagram(); }
  [[nodiscard]] BoardArray board_array(const State& state) const { return board_of(state).array(); }
  [[nodiscard]] std::vector<int> places_of(Move move) const {
    return hole_clicked(move, 2 * holes_);
  }
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  [[nodiscard]] SowingBoard board_of(const State& state) const;

  // The precomputed effect of sowing a given number of seeds from a given column.
  struct alignas(32) Sowing {
    std::uint64_t mine_delta = 0;  // Wraps around to empty the lifted hole.
    std::uint64_t theirs_delta = 0;
    // The last seed falls into an empty hole in the mover's row if these bits were clear before.
    std::uint64_t last_hole_mask = ~std::uint64_t{0};
    std::uint8_t last_shift = 0;    // The shift of the last seed's hole, if that can capture.
    std::uint8_t facing_shift = 0;  // The shift of the opponent's hole that faces it.
    std::int8_t extra_turn = 0;     // -1 if the move earns another, else 0.
  };

  // `capture_delta` is still to be added to `mine`. Keeping it apart shortens the dependency chain,
  // because the next move needs only the next mover's row.
  struct SowResult {
    std::uint64_t mine;
    std::uint64_t capture_delta;
    std::uint64_t theirs;
    std::uint64_t extra_turn;  // All ones if the move earns another, else 0.
  };

  [[nodiscard]] SowResult sow_at_shift(std::uint64_t mine, std::uint64_t theirs,
                                       unsigned shift) const {
    // The index is 8 * seeds + column, with the multiplication folded into the shift and mask.
    const Sowing& sowing = sowings_[(mine << 3 >> shift & 0xff << 3) + shift / 8];
    const auto lands_empty = -static_cast<std::uint64_t>((mine & sowing.last_hole_mask) == 0);
    theirs += sowing.theirs_delta;
    const std::uint64_t emptied = std::uint64_t{0xff} << sowing.facing_shift & lands_empty;
    const std::uint64_t facing = (theirs & emptied) >> sowing.facing_shift;
    const std::uint64_t captures =
        -static_cast<std::uint64_t>(facing != 0) | (lands_empty & empty_capture_mask_);
    return {mine + sowing.mine_delta,
            (((facing + 1) << 8 * kStoreByte) - (std::uint64_t{1} << sowing.last_shift)) & captures,
            theirs & ~emptied, static_cast<std::uint64_t>(sowing.extra_turn)};
  }

  // The shift of a uniformly random nonempty hole. A random number below 60 serves for any row,
  // because 60 is divisible by every number of holes from 1 to 6.
  static unsigned random_hole_shift(std::uint64_t row, Rng& rng) {
    static constexpr auto kShifts = [] {
      std::array<std::array<std::uint8_t, 64>, 60> shifts{};
      for (int number = 0; number < 60; ++number) {
        for (unsigned filled = 1; filled < 64; ++filled) {
          unsigned rest = filled;
          for (int skip = number % std::popcount(filled); skip > 0; --skip) rest &= rest - 1;
          shifts[number][filled] = static_cast<std::uint8_t>(8 * std::countr_zero(rest));
        }
      }
      return shifts;
    }();
    return kShifts[rng.below(60)][nonzero_byte_mask(row)];
  }

  // Moves all the seeds of a player's holes into that player's store.
  static std::uint64_t bank_row(std::uint64_t half) {
    return static_cast<std::uint64_t>(sum_of_six_bytes(half) + byte_at(half, kStoreByte))
           << 8 * kStoreByte;
  }

  static std::array<std::uint64_t, 2> by_seat(const State& state) {
    return state.side == Mover::kFirst ? std::array{state.mine, state.theirs}
                                       : std::array{state.theirs, state.mine};
  }

  void play_at_shift(State& state, unsigned shift) const {
    const SowResult sown = sow_at_shift(state.mine, state.theirs, shift);
    const std::uint64_t mine = sown.mine + sown.capture_delta;
    state.mine = (sown.mine & sown.extra_turn) | (sown.theirs & ~sown.extra_turn);
    state.theirs = (sown.theirs & sown.extra_turn) | (mine & ~sown.extra_turn);
    state.side = static_cast<Mover>(seat_of(state.side) ^ (~sown.extra_turn & 1));
    state.over = (mine & kHoleBytes) == 0 || (sown.theirs & kHoleBytes) == 0;
    if (state.over) [[unlikely]] {
      state.mine = bank_row(state.mine);
      state.theirs = bank_row(state.theirs);
    }
  }

  int holes_;
  int seeds_;
  std::uint64_t empty_capture_mask_;                     // The option as a mask: all ones or 0.
  std::array<Sowing, 8UL * (kMaxSeeds + 1)> sowings_{};  // Indexed by 8 * seeds + column.
};

}  // namespace pitlab::internal
