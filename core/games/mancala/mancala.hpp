// Internal. Two-row, one-round mancalas. pits.hpp draws the board's layout.
//
// A player empties one of their holes and drops its counters one by one into the following pits,
// in a lap. Depending on the options, the lap then captures, earns another turn, or continues from
// a further hole (a relay). Whoever captures more wins. docs/rules.md has the rules in full.
//
// A lap is one vector addition from a table. A second table says which pit decides a capture and
// which is lifted next, so that most rule options cost no branch.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/games/mancala/pits.hpp>
#include <pitlab/core/games/mancala/rules.hpp>
#include <pitlab/core/kernels/packed_key.hpp>

#include <optional>
#include <vector>

namespace pitlab::internal {

class Mancala {
  using Pits = mancala::Pits;
  static constexpr int kRowStride = mancala::kRowStride;
  static constexpr int kStoreOffset = mancala::kStoreOffset;

 public:
  static constexpr Move kPass = 2 * mancala::kMaxHoles;  // Other moves are a hole's number minus 1.
  static constexpr int kMoveCodes = kPass + 1;
  static constexpr bool kKeepsContract = true;
  static constexpr bool kSowingGame = true;
  static constexpr int kLapLimit = 4096;  // A relay that goes on after this lap counts as endless.
  static constexpr std::array<Feature, 4> kFeatures{{
      {"material", 1, "counters captured"},
      {"holdings", 0, "counters in one's own holes"},
      {"mobility", 0, "one's own holes that are not empty"},
      {"tempo", 0, "being the player to move"},
  }};

  enum class End : std::uint8_t {
    kNone,
    kMajority,
    kRowEmpty,
    kNoMove,
    kPlayedOut,
    kQuietLimit,
    kEndlessRelay,
    kRepetition
  };

  struct State {
    Pits pits{};
    std::uint16_t quiet = 0;  // Plies since the last capture; always 0 with stores.
    Mover mover = Mover::kFirst;
    End end = End::kNone;
  };

  static Description describe() { return mancala::describe_all_variants(); }
  explicit Mancala(const Options& options);

  [[nodiscard]] const mancala::RuleSet& rules() const { return rules_; }
  [[nodiscard]] int max_margin() const { return rules_.total(); }
  [[nodiscard]] State start() const;
  static Mover mover(const State& state) { return state.mover; }
  static int margin(const State& state) {
    return state.pits[kStoreOffset] - state.pits[kRowStride + kStoreOffset];
  }
  static int material_lead(const State& state) { return margin(state); }
  static std::array<int, 2> material(const State& state) {
    return {state.pits[kStoreOffset], state.pits[kRowStride + kStoreOffset]};
  }
  [[nodiscard]] int on_board(const State& state) const {
    return rules_.total() - captured(state.pits);
  }

  // The last holes come first: with stores, they are the likeliest to be good.
  void legal_moves(const State& state, MoveList& moves) const {
    const std::uint32_t columns = playable_columns(state.pits, seat_of(state.mover));
    if (columns == 0) moves.push_back(kPass);
    const int first = rules_.holes * seat_of(state.mover);
    for (int column = rules_.holes - 1; column >= 0; --column)
      moves.push_back_if(first + column, (columns >> column & 1) != 0);
  }

  [[nodiscard]] std::array<std::uint64_t, 1> legal_move_bits(const State& state) const {
    const std::uint64_t columns = playable_columns(state.pits, seat_of(state.mover));
    return {columns == 0 ? 1 << kPass : columns << rules_.holes * seat_of(state.mover)};
  }

  Move random_move(const State& state, Rng& rng) const {
    const std::uint32_t columns = playable_columns(state.pits, seat_of(state.mover));
    if (columns == 0) return kPass;
    return static_cast<Move>(rules_.holes * seat_of(state.mover) + random_column(columns, rng));
  }

  void play(State& state, Move move) const {
    play_column(state, move == kPass ? kPassColumn : move - rules_.holes * seat_of(state.mover));
  }

  int playout(State state, Rng& rng) const;
  MoveEvents play_traced(State& state, Move move) const;
  static Outcome outcome(const State& state);
  static std::string why_over(const State& state);
  [[nodiscard]] std::optional<int> quiet_limit() const {
    return rules_.can_stall() ? std::optional(rules_.quiet_limit) : std::nullopt;
  }
  static std::uint64_t repetition_key(State state) {
    state.quiet = 0;
    return hash(state);
  }
  void end_by_repetition(State& state) const { finish(state, End::kRepetition); }

  static std::uint64_t hash(const State& state) {
    const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(state.pits);
    // Words 1 and 3 use only their end bytes, so the rest of the state fits between those.
    return hash_words(hash_words(words[0], words[2]),
                      words[1] | std::rotl(words[3], 16) | std::uint64_t{state.quiet} << 24 |
                          static_cast<std::uint64_t>(state.mover) << 40);
  }

  // The solver's key has 96 bits, and so holds only positions with few enough counters.
  [[nodiscard]] std::optional<std::string> why_no_key(const State& state) const;
  [[nodiscard]] Key96 key(const State& state) const {
    const int own = kRowStride * seat_of(state.mover);
    __uint128_t bits = on_board(state) + 2 * rules_.holes <= 64
                           ? holes_in_unary<std::uint64_t>(state.pits, own)
                           : holes_in_unary<__uint128_t>(state.pits, own);
    if (rules_.majority) bits = bits << kCaptureBits | state.pits[own + kStoreOffset];
    bits = bits << quiet_bits() | state.quiet;
    return {static_cast<std::uint64_t>(bits), static_cast<std::uint32_t>(bits >> 64)};
  }

  [[nodiscard]] ValueBounds value_bounds(const State& state) const {
    const int lead = sign_of(state.mover) * margin(state);
    return {lead - on_board(state), lead + on_board(state)};
  }

  // Extra turns first, then large captures, then moves that leave the opponent few replies.
  [[nodiscard]] int move_score(const State& state, Move /*move*/, const State& next) const {
    return (next.mover == state.mover ? 200 : 0) + 2 * (on_board(state) - on_board(next)) -
           std::popcount(mancala::nonempty_columns(next.pits, 1 - seat_of(state.mover)));
  }

  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;
  [[nodiscard]] InputLayout input_layout() const;
  Input* network_inputs(const State& state, Input* next) const;
  using Observation = BoundedObservation<2 * mancala::kMaxHoles + 5>;
  [[nodiscard]] Observation observe(const State& state, int seat) const;

  [[nodiscard]] std::string move_text(Move move) const;
  [[nodiscard]] std::string position_text(const State& state) const;
  [[nodiscard]] State parse_position(std::string_view text) const;
  [[nodiscard]] std::string draw(const State& state) const;
  [[nodiscard]] Diagram diagram(const State& state) const { return board_of(state).diagram(); }
  [[nodiscard]] BoardArray board_array(const State& state) const { return board_of(state).array(); }
  [[nodiscard]] std::vector<int> places_of(Move move) const {
    return hole_clicked(move, 2 * rules_.holes);
  }
  [[nodiscard]] std::vector<Lap> laps(const State& state, Move move) const;
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  static constexpr int kCaptureBits = 7;  // In a key, for a store that has no majority yet.

  [[nodiscard]] int quiet_bits() const {
    return rules_.can_stall() ? std::bit_width(static_cast<unsigned>(rules_.quiet_limit)) : 0;
  }

  // Encodes the holes, the mover's first: a one bit for each hole, then a zero for each counter.
  template <class Word>
  [[nodiscard]] Word holes_in_unary(const Pits& pits, int own) const {
    Word bits = 0;
    for (const int side : {own, own ^ kRowStride}) {
      for (int column = 0; column < rules_.holes; ++column)
        bits = (bits << 1 | 1) << pits[side + column];
    }
    return bits;
  }

  // Where a lap ends, and what may follow it.
  struct Landing {
    std::uint8_t last = 0;             // The pit of the last counter.
    std::uint8_t capture_pit = 0;      // The pit whose count decides a capture.
    std::uint16_t capture_offset = 0;  // 0, or kNoCapture if the lap may not capture.
    std::uint8_t relay_pit = 0;        // The pit that a relay lifts next.
    std::uint8_t relay_minimum = 255;  // The fewest counters in relay_pit for a relay.
    bool extra_turn = false;
    std::uint8_t facing = 0;  // The hole opposite the last counter.
  };
  static constexpr int kNoCapture = 256;  // count_captures_ is false from this index on.
  static constexpr int kPassColumn = -1;

  struct SowResult {
    int laps;  // 0 for an endless relay.
    bool extra_turn;
  };

  static int captured(const Pits& pits) {
    return pits[kStoreOffset] + pits[kRowStride + kStoreOffset];
  }
  // A table is quicker than counting bits. Every count of up to six holes divides 60, so a number
  // below that picks the same column as the general way does.
  [[nodiscard]] unsigned random_column(std::uint32_t columns, Rng& rng) const {
    static constexpr auto kColumns = [] {
      std::array<std::array<std::uint8_t, 64>, 60> table{};
      for (int number = 0; number < 60; ++number) {
        for (unsigned filled = 1; filled < 64; ++filled) {
          unsigned rest = filled;
          for (int skip = number * std::popcount(filled) / 60; skip > 0; --skip) rest &= rest - 1;
          table[number][filled] = static_cast<std::uint8_t>(std::countr_zero(rest));
        }
      }
      return table;
    }();
    if (rules_.holes <= 6) return kColumns[rng.below(60)][columns];
    return nth_set_bit(columns, rng.below(std::popcount(columns)));
  }
  static bool has_empty_row(const Pits& pits) {
    return has_empty_row(mancala::nonempty_pits(pits));
  }
  static bool has_empty_row(std::uint32_t filled) {
    return (filled & mancala::kRowMask) == 0 || (filled >> kRowStride & mancala::kRowMask) == 0;
  }
  static std::size_t lap_index(std::size_t seat, std::size_t pit, std::size_t count) {
    return (2 * count + seat) * mancala::kPitCount + pit;
  }

  [[nodiscard]] std::uint32_t playable_columns(const Pits& pits, int seat) const {
    if (rules_.feeding && mancala::nonempty_columns(pits, 1 - seat) == 0) [[unlikely]]
      return feeding_columns(pits, seat);
    return mancala::nonempty_columns(pits, seat);
  }

  // Plays a turn's laps from `pit`, and any capture. Calls after_lap(lifted pit, last pit) after
  // each lap, before its capture.
  template <class AfterLap>
  SowResult sow(Pits& pits, int seat, int pit, AfterLap after_lap) const {
    for (int laps = 1; laps <= kLapLimit; ++laps) {
      const std::size_t index = lap_index(seat, pit, pits[pit]);
      const Landing& landing = landings_[index];
      mancala::add(pits, lap_deltas_[index]);
      after_lap(pit, landing.last);
      if (count_captures_[pits[landing.capture_pit] + landing.capture_offset]) {
        capture(pits, seat, pit, landing);
        return {laps, false};
      }
      if (pits[landing.relay_pit] < landing.relay_minimum) return {laps, landing.extra_turn};
      if (rules_.ending == mancala::Ending::kRowEmptyAnyLap && has_empty_row(pits))
        return {laps, false};
      pit = landing.relay_pit;
    }
    return {0, false};
  }

  // Moves `count` counters from `pit` to the store of `seat`.
  static void bank(Pits& pits, int seat, int pit, int count) {
    pits[pit] -= count;
    pits[kRowStride * seat + kStoreOffset] += count;
  }

  // Captures after a lap from `origin`. The commonest rules have an inline fast path.
  void capture(Pits& pits, int seat, int origin, const Landing& landing) const {
    if (rules_.takes > mancala::Takes::kFacing || !rules_.grand_slam) {
      capture_by_any_rule(pits, seat, origin, landing);
    } else {
      capture_facing(pits, seat, landing);
    }
  }

  void capture_facing(Pits& pits, int seat, const Landing& landing) const {
    // takes=both always takes the last hole; takes=pair only if the facing hole had counters.
    const int by_facing =
        pits[landing.facing] * static_cast<int>(rules_.takes == mancala::Takes::kPair);
    const bool takes_last = by_facing + static_cast<int>(rules_.takes == mancala::Takes::kBoth) > 0;
    mancala::bank_two(pits, seat, landing.facing,
                      branchless_select(takes_last, landing.last, landing.facing));
  }

  // Like play, but takes a column of the mover's row, or kPassColumn.
  void play_column(State& state, int column) const {
    const int seat = seat_of(state.mover);
    const int captured_before = captured(state.pits);
    SowResult sown{0, false};
    if (column >= 0) {
      const Pits before = state.pits;
      sown = sow(state.pits, seat, kRowStride * seat + column, [](int, int) {});
      if (sown.laps == 0) [[unlikely]] {
        state.pits = before;
        finish(state, End::kEndlessRelay);
        return;
      }
    }
    state.mover = static_cast<Mover>(seat ^ static_cast<int>(!sown.extra_turn));
    if (rules_.can_stall())
      state.quiet = branchless_select(captured(state.pits) > captured_before, 0, state.quiet + 1);
    if (const End end = end_reason(state); end != End::kNone) [[unlikely]]
      finish(state, end);
  }

  // Why the game is over at the start of this turn, or kNone if it goes on.
  [[nodiscard]] End end_reason(const State& state) const {
    const Pits& pits = state.pits;
    if (rules_.majority &&
        2 * std::max(pits[kStoreOffset], pits[kRowStride + kStoreOffset]) > rules_.total())
      return End::kMajority;
    if (rules_.ending <= mancala::Ending::kRowEmptyAnyLap) {
      if (has_empty_row(pits)) return End::kRowEmpty;
    } else if (rules_.ending == mancala::Ending::kNoMove) {
      if (playable_columns(pits, seat_of(state.mover)) == 0) return End::kNoMove;
    } else {
      const int may_remain = rules_.ending == mancala::Ending::kLastCounter ? 1 : 0;
      if (on_board(state) <= may_remain) return End::kPlayedOut;
    }
    return state.quiet >= rules_.quiet_limit ? End::kQuietLimit : End::kNone;
  }

  [[nodiscard]] int next_hole(int pit) const;
  [[nodiscard]] int previous_hole(int pit) const;
  [[nodiscard]] int pit_of_hole(int hole) const;
  [[nodiscard]] int hole_of_pit(int pit) const;
  [[nodiscard]] Landing landing_at(int seat, int last) const;
  void tabulate_laps(int seat, int origin);
  [[nodiscard]] std::uint32_t feeding_columns(const Pits& pits, int seat) const;
  void capture_by_any_rule(Pits& pits, int seat, int origin, const Landing& end_of_lap) const;
  void play_ordinary_turns(State& state, Rng& rng) const;
  void finish(State& state, End end) const;
  [[nodiscard]] SowingBoard board_of(const State& state) const;

  mancala::RuleSet rules_;
  std::array<bool, 2UL * kNoCapture> count_captures_{};  // Indexed by the count in capture_pit.
  std::vector<Pits> lap_deltas_;   // What a lap adds to each pit, indexed by lap_index.
  std::vector<Landing> landings_;  // Indexed by lap_index.
};

}  // namespace pitlab::internal
