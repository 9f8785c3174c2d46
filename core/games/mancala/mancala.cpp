#include <pitlab/core/games/mancala/mancala.hpp>

namespace pitlab::internal {

Mancala::Mancala(const Options& options)
    : rules_(options), changes_(lap_index(0, 0, rules_.total() + 1)), landings_(changes_.size()) {
  for (int count = 0; count <= rules_.total(); ++count)
    captures_[count] = rules_.captures_at(count);
  for (int seat = 0; seat < 2; ++seat) {
    for (int hole = 0; hole < 2 * rules_.holes; ++hole) tabulate_laps(seat, place_of(hole));
  }
}

int Mancala::place_of(int hole) const {
  return hole < rules_.holes ? hole : kSide + hole - rules_.holes;
}

int Mancala::hole_at(int place) const { return place / kSide * rules_.holes + place % kSide; }

// A store is followed by the other row too.
int Mancala::next_hole(int place) const {
  return place % kSide + 1 < rules_.holes ? place + 1 : (place & kSide) ^ kSide;
}

int Mancala::previous_hole(int place) const {
  return place % kSide > 0 ? place - 1 : (place ^ kSide) + rules_.holes - 1;
}

Mancala::Landing Mancala::landing_at(int seat, int last) const {
  using mancala::CaptureRow;
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  Landing landing{.last = byte(last), .barred = 256};
  if (last % kSide == kStore) {
    landing.again = rules_.stores == mancala::Stores::kExtraTurn;
    return landing;
  }
  if (rules_.capture_row != (last / kSide == seat ? CaptureRow::kOpponent : CaptureRow::kOwn))
    landing.barred = 0;
  landing.watched = byte(rules_.capture == mancala::Capture::kBeforeEmpty ? next_hole(last) : last);
  if (rules_.relay != mancala::Relay::kNone) {
    const bool from_last = rules_.relay == mancala::Relay::kLast;
    landing.lifted = byte(from_last ? last : next_hole(last));
    landing.needs = from_last ? 2 : 1;
  }
  return landing;
}

void Mancala::tabulate_laps(int seat, int origin) {
  const int last_own_hole = kSide * seat + rules_.holes - 1;
  const auto onward = [&](int place) {
    return place == last_own_hole && rules_.stores != mancala::Stores::kNone ? kSide * seat + kStore
                                                                             : next_hole(place);
  };
  Pits change{};
  for (int count = 1, place = origin; count <= rules_.total(); ++count) {
    place = onward(place);
    if (place == origin && rules_.skip_origin) place = onward(place);
    --change[origin];
    ++change[place];
    changes_[lap_index(seat, origin, count)] = change;
    landings_[lap_index(seat, origin, count)] = landing_at(seat, place);
  }
}

Mancala::State Mancala::start() const {
  State state;
  for (int hole = 0; hole < 2 * rules_.holes; ++hole) state.pits[place_of(hole)] = rules_.counters;
  return state;
}

std::uint32_t Mancala::feeding_columns(const Pits& pits, int seat) const {
  std::uint32_t columns = 0;
  for_each_bit(mancala::filled_columns(pits, seat), [&](int column) {
    Pits after = pits;
    const bool ends = sow(after, seat, kSide * seat + column, [](int, int) {}).laps > 0;
    if (ends && mancala::filled_columns(after, 1 - seat) != 0) columns |= 1U << column;
  });
  return columns;
}

void Mancala::take_any(Pits& pits, int seat, int origin, int last) const {
  using mancala::Takes;
  const Pits before = pits;
  const auto empty = [&](int place) { bank(pits, seat, place, pits[place]); };
  if (rules_.takes <= Takes::kFacing) {
    take_facing(pits, seat, last);
  } else if (rules_.takes <= Takes::kRun) {
    empty(last);
    for (int place = previous_hole(last);
         rules_.takes == Takes::kRun && place != origin && pits[place] > 0;
         place = previous_hole(place)) {
      const Landing landing = landing_at(seat, place);
      if (!captures_[pits[landing.watched] + landing.barred]) break;
      empty(place);
    }
  } else {
    empty(next_hole(rules_.takes == Takes::kNext ? last : next_hole(last)));
  }
  if (!rules_.grand_slam && mancala::filled_columns(before, 1 - seat) != 0 &&
      mancala::filled_columns(pits, 1 - seat) == 0)
    pits = before;
}

void Mancala::finish(State& state, End end) const {
  using mancala::Remainder;
  if (rules_.remainder == Remainder::kRows ||
      (rules_.remainder == Remainder::kRowsUnlessStalled && end < End::kQuietLimit)) {
    for (int hole = 0; hole < 2 * rules_.holes; ++hole) {
      const int place = place_of(hole);
      bank(state.pits, place / kSide, place, state.pits[place]);
    }
  }
  state.quiet = 0;
  state.mover = Mover::kNobody;
  state.end = end;
}

[[gnu::flatten]] int Mancala::playout(State state, Rng& rng) const {
  Rng local = rng;                 // A copy stays in a register.
  alignas(64) State here = state;  // A board that straddles cache lines is slow to read back.
  while (here.mover != Mover::kNobody) {
    const std::uint32_t columns = playable(here.pits, seat_of(here.mover));
    play_column(here, columns == 0 ? -1 : random_column(columns, local));
  }
  rng = local;
  return margin(here);
}

MoveEvents Mancala::play_traced(State& state, Move move) const {
  MoveEvents notes;
  notes.pass = move == kPass;
  if (!notes.pass) {
    // Sowing into a store is no capture, and nor is sharing out the remainder.
    Pits pits = state.pits;
    int after_sowing = 0;
    const int laps = sow(pits, seat_of(state.mover), place_of(move), [&](int, int) {
                       after_sowing = captured(pits);
                     }).laps;
    notes.capture = captured(pits) > after_sowing;
    if (rules_.relay != mancala::Relay::kNone) notes.laps = laps;
  }
  play(state, move);
  return notes;
}

Outcome Mancala::outcome(const State& state) {
  constexpr std::array<std::string_view, 7> kEnds{
      "", "majority", "row_empty", "no_move", "played_out", "quiet_limit", "endless_relay"};
  return {winner_by(margin(state)), kEnds.at(static_cast<std::size_t>(state.end))};
}

}  // namespace pitlab::internal
