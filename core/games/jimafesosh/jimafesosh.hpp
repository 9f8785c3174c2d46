// Internal. A match of Jimafesosh, an Ethiopian mancala. round.hpp has the rules of one round.
//
// After a round the board is refilled, and player 1 owns (48 + margin) / 8 holes, rounded to the
// nearest. An exact half is settled by the lot, a chance move. Whoever owns all twelve holes wins.
// Otherwise the last round's margin decides. docs/rules.md has the rules in full.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/games/jimafesosh/round.hpp>

#include <vector>

namespace pitlab::internal {

class Jimafesosh {
 public:
  using Round = jimafesosh::Round;
  static constexpr Move kLotToFirst = 14;
  static constexpr Move kLotToSecond = 15;
  static constexpr int kMoveCodes = 16;
  static constexpr bool kKeepsContract = true;
  static constexpr bool kSowingGame = true;

  enum class Phase : std::uint8_t { kRound, kLot, kAllCaptured, kRoundLimit };

  struct State {
    Round::State round;  // In every phase but kRound, this is the round that has just ended.
    std::uint16_t round_number = 1;
    Mover starter = Mover::kFirst;
    Phase phase = Phase::kRound;
  };

  static Description describe();
  explicit Jimafesosh(const Options& options);

  [[nodiscard]] const Round& round_rules() const { return round_; }
  static const Round::State& round_state(const State& state) { return state.round; }
  static void set_round_state(State& state, const Round::State& round) { state.round = round; }
  [[nodiscard]] int max_rounds() const { return max_rounds_; }
  static bool at_round_limit(const State& state) { return state.phase == Phase::kRoundLimit; }
  // The start of a round in which player 1 owns `owned` holes.
  [[nodiscard]] Round::State fresh_round(int round_number, int owned, Mover starter) const;
  // The ways in which the match can continue after a round, ignoring the round limit.
  [[nodiscard]] std::vector<RoundTransition> round_transitions(int starter, int margin) const;

  [[nodiscard]] State start() const { return {fresh_round(1, 6, Mover::kFirst)}; }

  static Mover mover(const State& state) {
    return state.phase == Phase::kLot ? Mover::kChance : state.round.mover;
  }

  void legal_moves(const State& state, MoveList& moves) const {
    if (state.phase == Phase::kRound) {
      round_.legal_moves(state.round, moves);
    } else {
      for (const Move lot : {kLotToFirst, kLotToSecond}) moves.push_back(lot);
    }
  }

  [[nodiscard]] std::array<std::uint64_t, 1> legal_move_bits(const State& state) const {
    if (state.phase == Phase::kLot) return {1 << kLotToFirst | 1 << kLotToSecond};
    return {round_.legal_move_bits(state.round)};
  }

  // The number of legal moves, or 0 if `move` is not one of them.
  [[nodiscard]] int branching_factor_if_legal(const State& state, Move move) const {
    if (state.phase == Phase::kRound) return round_.branching_factor_if_legal(state.round, move);
    return move == kLotToFirst || move == kLotToSecond ? 2 : 0;
  }

  Move random_move(const State& state, Rng& rng) const {
    return round_.random_move(state.round, rng);
  }

  Move chance_move(const State& state, Rng& rng) const {
    return rng.uniform() < first_player_lot_chance(state.round.margin) ? kLotToFirst : kLotToSecond;
  }

  void play(State& state, Move move) const {
    if (state.phase == Phase::kLot) {
      settle_lot(state, move);
      return;
    }
    round_.play(state.round, move);
    if (state.round.mover == Mover::kNobody) settle_round(state);
  }

  static Outcome outcome(const State& state) {
    return {winner_by(state.round.margin),
            state.phase == Phase::kAllCaptured ? "all_captured" : "round_limit"};
  }

  static std::uint64_t hash(const State& state) {
    const int match =
        state.round_number << 3 | seat_of(state.starter) << 2 | static_cast<int>(state.phase);
    return combine(Round::hash(state.round), match);
  }

  static std::array<int, 2> material(const State& state) {
    return {state.round.captured(0), state.round.captured(1)};
  }

  MoveEvents play_traced(State& state, Move move) const {
    MoveEvents events;
    if (state.phase == Phase::kLot) {
      settle_lot(state, move);
      return events;
    }
    const int counters_before = state.round.counters_left;
    events.laps = round_.play(state.round, move);
    events.pass = move == jimafesosh::kPass;
    events.capture = state.round.counters_left < counters_before;
    if (state.round.mover == Mover::kNobody) events.finished_round = settle_and_record_round(state);
    return events;
  }

  using Observation = BoundedObservation<2 * jimafesosh::kHoles + 8>;
  [[nodiscard]] Observation observe(const State& state, int seat) const;

  static std::string move_text(Move move);
  static std::string position_text(const State& state);
  [[nodiscard]] State parse_position(std::string_view text) const;
  [[nodiscard]] std::string draw(const State& state) const;
  [[nodiscard]] Diagram diagram(const State& state) const;
  static BoardArray board_array(const State& state);
  static std::vector<int> places_of(Move move) { return hole_clicked(move, jimafesosh::kHoles); }
  static std::vector<Lap> laps(const State& state, Move move);
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  enum class Gambit : std::uint8_t { kFirstRound, kEveryRound, kNever };
  enum class NextStarter : std::uint8_t { kAlternate, kLoser, kWinner };

  static bool needs_lot(int margin) { return (jimafesosh::kCounters + margin) % 8 == 4; }
  // How many holes player 1 owns after a round with this margin, if any lot goes to player 1.
  static int holes_for_margin(int margin) { return (jimafesosh::kCounters + margin + 4) / 8; }

  [[nodiscard]] double first_player_lot_chance(int margin) const {
    return margin < 0 ? lot_chance_ : 1 - lot_chance_;
  }

  [[nodiscard]] Mover next_starter(Mover starter, int margin) const;
  // After a round, this ends the match, calls for a lot or starts the next round.
  void settle_round(State& state) const;
  RoundRecord settle_and_record_round(State& state) const;
  void settle_lot(State& state, Move move) const;
  // Starts a round in which player 1 has `owned` holes. Ends the match if that is 0 or 12.
  void start_next_round(State& state, int owned) const;

  Round round_;
  Gambit gambit_;
  NextStarter next_starter_;
  double lot_chance_;
  int max_rounds_;
};

}  // namespace pitlab::internal
