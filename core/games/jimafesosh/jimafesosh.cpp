#include <pitlab/core/games/jimafesosh/jimafesosh.hpp>

namespace pitlab::internal {

using jimafesosh::kCounters;
using jimafesosh::kHoles;

Description Jimafesosh::describe() {
  return {"jimafesosh",
          "An Ethiopian relay mancala, played as a match of rounds.",
          {Option::choice("gambit", {"first_round", "every_round", "never"},
                          "which rounds open with the gambit"),
           Option::choice("last_counter", {"row", "hole"},
                          "the last counter goes to the row's player or to the hole's owner"),
           Option::real("lot_chance", 0.5, 0, 1, "the chance that the round's loser wins a lot"),
           Option::choice("next_starter", {"alternate", "loser", "winner"},
                          "who starts the next round; after a level one the start alternates"),
           Option::choice("endless_relay", {"stalls", "illegal"},
                          "a relay of over 4,096 laps ends the round, or may not be played"),
           Option::integer("quiet_limit", 100, 1, 10000,
                           "turns in a row without a capture that end a round"),
           Option::integer("max_rounds", 30, 1, 10000, "the round whose margin ends the match")}};
}

Jimafesosh::Jimafesosh(const Options& options)
    : round_(static_cast<int>(options.integer("quiet_limit")),
             options.text("last_counter") == "hole", options.text("endless_relay") == "illegal"),
      gambit_(static_cast<Gambit>(options.choice_index("gambit"))),
      next_starter_(static_cast<NextStarter>(options.choice_index("next_starter"))),
      lot_chance_(options.real("lot_chance")),
      max_rounds_(static_cast<int>(options.integer("max_rounds"))) {}

Jimafesosh::Round::State Jimafesosh::fresh_round(int round_number, int owned, Mover starter) const {
  Round::State round;
  round.owned = static_cast<std::uint8_t>(owned);
  round.mover = starter;
  round.gambit_due =
      gambit_ == Gambit::kEveryRound || (gambit_ == Gambit::kFirstRound && round_number == 1);
  return round;
}

Mover Jimafesosh::next_starter(Mover starter, int margin) const {
  if (next_starter_ == NextStarter::kAlternate || margin == 0) return opponent_of(starter);
  return (margin > 0) == (next_starter_ == NextStarter::kWinner) ? Mover::kFirst : Mover::kSecond;
}

void Jimafesosh::settle_round(State& state) const {
  const int owned = holes_for_margin(state.round.margin);
  const bool lot = needs_lot(state.round.margin);
  const bool owns_all_holes = !lot && (owned == 0 || owned == kHoles);
  if (!owns_all_holes && state.round_number >= max_rounds_) {
    state.phase = Phase::kRoundLimit;
  } else if (lot) {
    state.phase = Phase::kLot;
  } else {
    start_next_round(state, owned);
  }
}

void Jimafesosh::settle_lot(State& state, Move move) const {
  start_next_round(state, holes_for_margin(state.round.margin) - (move == kLotToFirst ? 0 : 1));
}

void Jimafesosh::start_next_round(State& state, int owned) const {
  if (owned == 0 || owned == kHoles) {
    state.phase = Phase::kAllCaptured;
    return;
  }
  state.starter = next_starter(state.starter, state.round.margin);
  ++state.round_number;
  state.round = fresh_round(state.round_number, owned, state.starter);
  state.phase = Phase::kRound;
}

std::vector<RoundTransition> Jimafesosh::round_transitions(int starter, int margin) const {
  const int next = seat_of(next_starter(static_cast<Mover>(starter - 1), margin)) + 1;
  std::vector<RoundTransition> transitions;
  const auto add = [&](double chance, int owned) {
    const bool over = owned == 0 || owned == kHoles;
    if (chance > 0) transitions.push_back({chance, over ? winner_by(margin) : 0, owned, next});
  };
  const double chance = needs_lot(margin) ? first_player_lot_chance(margin) : 1;
  add(chance, holes_for_margin(margin));
  add(1 - chance, holes_for_margin(margin) - 1);
  return transitions;
}

RoundRecord Jimafesosh::settle_and_record_round(State& state) const {
  constexpr std::array<std::string_view, 4> kEnds{"", "played_out", "quiet_limit", "endless_relay"};
  const Round::State& round = state.round;
  RoundRecord record{state.round_number,
                     seat_of(state.starter) + 1,
                     kHoles,
                     round.owned,
                     round.captured(0),
                     round.captured(1),
                     kEnds.at(static_cast<std::size_t>(round.end)),
                     round.end == jimafesosh::RoundEnd::kEndlessRelay};
  settle_round(state);
  record.lot = state.phase == Phase::kLot;
  return record;
}

[[gnu::flatten]] Jimafesosh::Observation Jimafesosh::observe(const State& state, int seat) const {
  const Round::State& round = state.round;
  const auto bytes = [](int first, int second, int third = 0, int fourth = 0) {
    return static_cast<std::uint64_t>(first | second << 8 | third << 16 | fourth << 24);
  };
  const auto is_own = [seat](Mover player) { return static_cast<int>(seat_of(player) == seat); };
  const std::uint64_t owned = jimafesosh::kOwnedHoles[round.owned][seat];
  Observation values;
  // The board is not flipped for the second seat, because move numbers are not flipped either.
  values.append_fractions(round.rows[0], 6, kCounters);
  values.append_fractions(round.rows[1], 6, kCounters);
  values.append_fractions(owned & kLowBitOfSixBytes, 6, 1);
  values.append_fractions(owned >> 1 & kLowBitOfSixBytes, 6, 1);
  values.append_fractions(bytes(round.captured(seat), round.captured(1 - seat)), 2, kCounters);
  values.append_fractions(
      bytes(seat, is_own(round.mover), is_own(state.starter), static_cast<int>(round.gambit_due)),
      4, 1);
  values.push_back(static_cast<float>(round.quiet) / static_cast<float>(round_.quiet_limit()));
  values.push_back(static_cast<float>(state.round_number) / static_cast<float>(max_rounds_));
  return values;
}

}  // namespace pitlab::internal
