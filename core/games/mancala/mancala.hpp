// Internal. One kernel for the two-row sowing games of one round.
//
// A lap is one addition from a table. The table also says which hole decides a capture and which
// is lifted next, so that most rules cost no branch. docs/rules.md has the rules in full.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/games/mancala/pits.hpp>
#include <pitlab/core/games/mancala/rules.hpp>

#include <vector>

namespace pitlab::internal {

class Mancala {
  using Pits = mancala::Pits;
  static constexpr int kSide = mancala::kSide;
  static constexpr int kStore = mancala::kStore;

 public:
  static constexpr Move kPass = 2 * mancala::kMostHoles;  // Others are a hole's number less one.
  static constexpr int kMoveCodes = kPass + 1;
  static constexpr int kMostLaps = 4096;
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
    kEndlessRelay
  };

  struct State {
    Pits pits{};
    std::uint16_t quiet = 0;
    Mover mover = Mover::kFirst;
    End end = End::kNone;
  };

  static Description describe() { return mancala::describe_family(); }
  explicit Mancala(const Options& options);

  [[nodiscard]] const mancala::RuleSet& rules() const { return rules_; }
  [[nodiscard]] int max_margin() const { return rules_.total(); }
  [[nodiscard]] State start() const;
  static Mover mover(const State& state) { return state.mover; }
  static int margin(const State& state) { return state.pits[kStore] - state.pits[kSide + kStore]; }
  static int material_lead(const State& state) { return margin(state); }
  static std::array<int, 2> material(const State& state) {
    return {state.pits[kStore], state.pits[kSide + kStore]};
  }
  [[nodiscard]] int on_board(const State& state) const {
    return rules_.total() - captured(state.pits);
  }

  // The last holes come first: with stores, they are the likeliest to be good.
  void legal_moves(const State& state, MoveList& moves) const {
    const std::uint32_t columns = playable(state.pits, seat_of(state.mover));
    if (columns == 0) return moves.push_back(kPass);
    const int first = rules_.holes * seat_of(state.mover);
    for (int column = rules_.holes - 1; column >= 0; --column)
      moves.push_back_if(first + column, (columns >> column & 1) != 0);
  }

  Move random_move(const State& state, Rng& rng) const {
    const std::uint32_t columns = playable(state.pits, seat_of(state.mover));
    if (columns == 0) return kPass;
    return static_cast<Move>(rules_.holes * seat_of(state.mover) + random_column(columns, rng));
  }

  // Returns the laps: 0 for a pass or an endless relay.
  int play(State& state, Move move) const {
    return play_column(state, move == kPass ? -1 : move - rules_.holes * seat_of(state.mover));
  }

  int playout(State state, Rng& rng) const;
  MoveEvents play_traced(State& state, Move move) const;
  static Outcome outcome(const State& state);

  static std::uint64_t hash(const State& state) {
    const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(state.pits);
    return hash_words(hash_words(words[0], words[2]),
                      words[1] | std::rotl(words[3], 16) | std::uint64_t{state.quiet} << 24 |
                          static_cast<std::uint64_t>(state.mover) << 40);
  }

  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;
  [[nodiscard]] InputLayout input_layout() const;
  Input* network_inputs(const State& state, Input* next) const;
  using Observation = BoundedObservation<2 * mancala::kMostHoles + 5>;
  [[nodiscard]] Observation observe(const State& state, int seat) const;

  [[nodiscard]] std::string move_text(Move move) const;
  [[nodiscard]] std::string position_text(const State& state) const;
  [[nodiscard]] State parse_position(std::string_view text) const;
  [[nodiscard]] std::string draw(const State& state) const;
  [[nodiscard]] Diagram diagram(const State& state) const { return board_of(state).diagram(); }
  [[nodiscard]] std::vector<int> places_of(Move move) const {
    return hole_clicked(move, 2 * rules_.holes);
  }
  [[nodiscard]] std::vector<Lap> laps(const State& state, Move move) const;
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  // Where a lap ends, and what may follow.
  struct Landing {
    std::uint8_t last = 0;
    std::uint8_t watched = 0;  // Its count decides a capture,
    std::uint16_t barred = 0;  // unless this is 256.
    std::uint8_t lifted = 0;   // It is sown next,
    std::uint8_t needs = 255;  // if it holds so many.
    bool again = false;
  };

  struct Sown {
    int laps;
    bool again;
  };

  static int captured(const Pits& pits) { return pits[kStore] + pits[kSide + kStore]; }
  static int random_column(std::uint32_t columns, Rng& rng) {
    return nth_bit(columns, rng.below(std::popcount(columns)));
  }
  static bool has_empty_row(const Pits& pits) {
    const std::uint32_t filled = mancala::filled(pits);
    return (filled & mancala::kRowPlaces) == 0 || (filled >> kSide & mancala::kRowPlaces) == 0;
  }
  static int lap_index(int seat, int place, int count) {
    return (2 * count + seat) * mancala::kPlaces + place;
  }

  [[nodiscard]] std::uint32_t playable(const Pits& pits, int seat) const {
    if (rules_.feeding && mancala::filled_columns(pits, 1 - seat) == 0) [[unlikely]]
      return feeding_columns(pits, seat);
    return mancala::filled_columns(pits, seat);
  }

  // `after_lap` is given the place lifted and the place where the lap ended.
  template <class Watch>
  Sown sow(Pits& pits, int seat, int place, Watch after_lap) const {
    for (int laps = 1; laps <= kMostLaps; ++laps) {
      const int index = lap_index(seat, place, pits[place]);
      const Landing& landing = landings_[index];
      mancala::add(pits, changes_[index]);
      after_lap(place, landing.last);
      if (captures_[pits[landing.watched] + landing.barred]) {
        take(pits, seat, place, landing.last);
        return {laps, false};
      }
      if (pits[landing.lifted] < landing.needs) return {laps, landing.again};
      if (rules_.ending == mancala::Ending::kRowEmptyAnyLap && has_empty_row(pits))
        return {laps, false};
      place = landing.lifted;
    }
    return {0, false};
  }

  static void bank(Pits& pits, int seat, int place, int count) {
    pits[place] -= count;
    pits[kSide * seat + kStore] += count;
  }

  void take(Pits& pits, int seat, int origin, int last) const {
    if (rules_.takes > mancala::Takes::kFacing || !rules_.grand_slam)
      return take_any(pits, seat, origin, last);
    take_facing(pits, seat, last);
  }

  void take_facing(Pits& pits, int seat, int last) const {
    const int facing = kSide + rules_.holes - 1 - last;
    const int opposite = pits[facing];
    bank(pits, seat, facing, opposite);
    if (rules_.takes == mancala::Takes::kFacing) return;
    // Without a branch on the board.
    const int worth = opposite + static_cast<int>(rules_.takes == mancala::Takes::kBoth);
    bank(pits, seat, last, choose<int>(worth > 0, pits[last], 0));
  }

  // A column of -1 passes.
  int play_column(State& state, int column) const {
    const int seat = seat_of(state.mover);
    const int captured_before = captured(state.pits);
    Sown sown{0, false};
    if (column >= 0) {
      const Pits before = state.pits;
      sown = sow(state.pits, seat, kSide * seat + column, [](int, int) {});
      if (sown.laps == 0) [[unlikely]] {
        state.pits = before;
        finish(state, End::kEndlessRelay);
        return 0;
      }
    }
    state.mover = static_cast<Mover>(seat ^ static_cast<int>(!sown.again));
    if (rules_.can_stall())
      state.quiet = choose(captured(state.pits) > captured_before, 0, state.quiet + 1);
    if (const End end = end_of(state); end != End::kNone) [[unlikely]]
      finish(state, end);
    return sown.laps;
  }

  // How the game stands when a turn begins.
  [[nodiscard]] End end_of(const State& state) const {
    const Pits& pits = state.pits;
    if (rules_.majority && 2 * std::max(pits[kStore], pits[kSide + kStore]) > rules_.total())
      return End::kMajority;
    if (rules_.ending <= mancala::Ending::kRowEmptyAnyLap) {
      if (has_empty_row(pits)) return End::kRowEmpty;
    } else if (rules_.ending == mancala::Ending::kNoMove) {
      if (playable(pits, seat_of(state.mover)) == 0) return End::kNoMove;
    } else if (on_board(state) <=
               static_cast<int>(rules_.ending == mancala::Ending::kLastCounter)) {
      return End::kPlayedOut;
    }
    return state.quiet >= rules_.quiet_limit ? End::kQuietLimit : End::kNone;
  }

  [[nodiscard]] int next_hole(int place) const;
  [[nodiscard]] int previous_hole(int place) const;
  [[nodiscard]] int place_of(int hole) const;
  [[nodiscard]] int hole_at(int place) const;
  [[nodiscard]] Landing landing_at(int seat, int last) const;
  void tabulate_laps(int seat, int origin);
  [[nodiscard]] std::uint32_t feeding_columns(const Pits& pits, int seat) const;
  void take_any(Pits& pits, int seat, int origin, int last) const;
  void finish(State& state, End end) const;
  [[nodiscard]] SowingBoard board_of(const State& state) const;

  mancala::RuleSet rules_;
  std::array<bool, 512> captures_{};  // By the watched hole's count.
  // By lap_index.
  std::vector<Pits> changes_;
  std::vector<Landing> landings_;
};

}  // namespace pitlab::internal
