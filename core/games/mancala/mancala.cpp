#include <pitlab/core/games/mancala/mancala.hpp>

namespace pitlab::internal {

Mancala::Mancala(const Options& options)
    : rules_(options),
      lap_deltas_(lap_index(0, 0, rules_.total() + 1)),
      landings_(lap_deltas_.size()) {
  // The counts that capture under each value of mancala::Capture.
  const std::vector<std::vector<int>> counts{{1}, {2, 3}, {2, 4, 6}, {4}, {0}, {}};
  for (const int count : counts.at(static_cast<std::size_t>(rules_.capture)))
    count_captures_[count] = true;
  for (int seat = 0; seat < 2; ++seat) {
    for (int hole = 0; hole < 2 * rules_.holes; ++hole) tabulate_laps(seat, pit_of_hole(hole));
  }
}

int Mancala::pit_of_hole(int hole) const {
  return hole < rules_.holes ? hole : kRowStride + hole - rules_.holes;
}

int Mancala::hole_of_pit(int pit) const {
  return pit / kRowStride * rules_.holes + pit % kRowStride;
}

// Stores are skipped: after a row's last hole, or its store, comes the other row's first hole.
int Mancala::next_hole(int pit) const {
  return pit % kRowStride + 1 < rules_.holes ? pit + 1 : (pit & kRowStride) ^ kRowStride;
}

int Mancala::previous_hole(int pit) const {
  return pit % kRowStride > 0 ? pit - 1 : (pit ^ kRowStride) + rules_.holes - 1;
}

Mancala::Landing Mancala::landing_at(int seat, int last) const {
  using mancala::CaptureRow;
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  Landing landing{.last = byte(last), .capture_offset = kNoCapture};
  if (last % kRowStride == kStoreOffset) {
    landing.extra_turn = rules_.stores == mancala::Stores::kExtraTurn;
    return landing;
  }
  landing.facing = byte(kRowStride + rules_.holes - 1 - last);
  if (rules_.capture_row != (last / kRowStride == seat ? CaptureRow::kOpponent : CaptureRow::kOwn))
    landing.capture_offset = 0;
  landing.capture_pit =
      byte(rules_.capture == mancala::Capture::kBeforeEmpty ? next_hole(last) : last);
  if (rules_.relay != mancala::Relay::kNone) {
    const bool from_last = rules_.relay == mancala::Relay::kLast;
    landing.relay_pit = byte(from_last ? last : next_hole(last));
    landing.relay_minimum = from_last ? 2 : 1;
  }
  return landing;
}

void Mancala::tabulate_laps(int seat, int origin) {
  const int last_own_hole = kRowStride * seat + rules_.holes - 1;
  const auto next_pit = [&](int pit) {
    return pit == last_own_hole && rules_.stores != mancala::Stores::kNone
               ? kRowStride * seat + kStoreOffset
               : next_hole(pit);
  };
  Pits delta{};
  int pit = origin;
  for (int count = 1; count <= rules_.total(); ++count) {
    pit = next_pit(pit);
    if (pit == origin && rules_.skip_origin) pit = next_pit(pit);
    --delta[origin];
    ++delta[pit];
    lap_deltas_[lap_index(seat, origin, count)] = delta;
    landings_[lap_index(seat, origin, count)] = landing_at(seat, pit);
  }
}

Mancala::State Mancala::start() const {
  State state;
  for (int hole = 0; hole < 2 * rules_.holes; ++hole)
    state.pits[pit_of_hole(hole)] = rules_.counters;
  return state;
}

// The columns from which a move ends with counters in the opponent's row.
std::uint32_t Mancala::feeding_columns(const Pits& pits, int seat) const {
  std::uint32_t columns = 0;
  for_each_bit(mancala::nonempty_columns(pits, seat), [&](int column) {
    Pits after = pits;
    const bool is_finite = sow(after, seat, kRowStride * seat + column, [](int, int) {}).laps > 0;
    if (is_finite && mancala::nonempty_columns(after, 1 - seat) != 0) columns |= 1U << column;
  });
  return columns;
}

void Mancala::capture_by_any_rule(Pits& pits, int seat, int origin,
                                  const Landing& end_of_lap) const {
  using mancala::Takes;
  const int last = end_of_lap.last;
  const Pits before = pits;
  const auto take_all = [&](int pit) { bank(pits, seat, pit, pits[pit]); };
  if (rules_.takes <= Takes::kFacing) {
    capture_facing(pits, seat, end_of_lap);
  } else if (rules_.takes == Takes::kLast) {
    take_all(last);
  } else if (rules_.takes == Takes::kRun) {
    take_all(last);
    for (int pit = previous_hole(last); pit != origin; pit = previous_hole(pit)) {
      if (pits[pit] == 0) break;
      const Landing landing = landing_at(seat, pit);
      if (!count_captures_[pits[landing.capture_pit] + landing.capture_offset]) break;
      take_all(pit);
    }
  } else {
    take_all(next_hole(rules_.takes == Takes::kNext ? last : next_hole(last)));
  }
  // A grand slam is a capture that empties the opponent's row. If forbidden, it takes nothing.
  if (!rules_.grand_slam && mancala::nonempty_columns(before, 1 - seat) != 0 &&
      mancala::nonempty_columns(pits, 1 - seat) == 0)
    pits = before;
}

void Mancala::finish(State& state, End end) const {
  using mancala::Remainder;
  const bool stalled = end == End::kQuietLimit || end == End::kEndlessRelay;
  if (rules_.remainder == Remainder::kRows || end == End::kRepetition ||
      (rules_.remainder == Remainder::kRowsUnlessStalled && !stalled)) {
    for (int hole = 0; hole < 2 * rules_.holes; ++hole) {
      const int pit = pit_of_hole(hole);
      bank(state.pits, pit / kRowStride, pit, state.pits[pit]);
    }
  }
  state.quiet = 0;
  state.mover = Mover::kNobody;
  state.end = end;
}

// Plays random turns of one lap, as play_column would, for as long as nothing can have ended the
// game. Both rows must have counters. Most turns are like that, and here they test few options.
[[gnu::noinline, gnu::flatten]] void Mancala::play_ordinary_turns(State& state,
                                                                  Rng& caller_rng) const {
  Rng rng = caller_rng;  // Unlike the reference, a copy can stay in a register.
  const int largest_store = rules_.majority ? rules_.total() / 2 : rules_.total();
  const int quiet_step = rules_.can_stall() ? 1 : 0;
  const int quiet_limit = rules_.quiet_limit;
  const Pits* deltas = lap_deltas_.data();
  const Landing* landings = landings_.data();
  // Some rules take nothing if the facing hole is empty, and that saves a mispredicted branch.
  const int beyond_facing = static_cast<int>(rules_.takes != mancala::Takes::kPair &&
                                             rules_.takes != mancala::Takes::kFacing);
  alignas(32) Pits pits = state.pits;
  std::uint32_t filled = mancala::nonempty_pits(pits);
  std::size_t row = kRowStride * seat_of(state.mover);
  int quiet = state.quiet;
  do {
    const std::size_t seat = row / kRowStride;
    const std::size_t pit = row + random_column(filled >> row & mancala::kRowMask, rng);
    // Only the count is added last, since it is what everything else here waits for.
    const std::size_t by_count = lap_index(0, 0, pits[pit]);
    const Landing& landing = (landings + lap_index(seat, pit, 0))[by_count];
    const Pits& delta = (deltas + lap_index(seat, pit, 0))[by_count];
    // The board before the lap can be read at once, and the one after it only with a delay.
    const auto after_lap = [&](int at) { return static_cast<std::uint8_t>(pits[at] + delta[at]); };
    const int at_stake =
        static_cast<int>(count_captures_[after_lap(landing.capture_pit) + landing.capture_offset]) *
        (after_lap(landing.facing) + beyond_facing);
    mancala::add(pits, delta);
    filled = mancala::nonempty_pits(pits);
    quiet += quiet_step;
    if (at_stake != 0) {
      const int captured_before = captured(pits);
      capture(pits, seat, pit, landing);
      filled = mancala::nonempty_pits(pits);
      quiet = branchless_select(captured(pits) > captured_before, 0, quiet);
    }
    row ^= landing.extra_turn ? 0 : kRowStride;
  } while (!has_empty_row(filled) && quiet < quiet_limit &&
           std::max(pits[kStoreOffset], pits[kRowStride + kStoreOffset]) <= largest_store);
  caller_rng = rng;
  state = {pits, static_cast<std::uint16_t>(quiet), static_cast<Mover>(row / kRowStride)};
  if (const End end = end_reason(state); end != End::kNone) finish(state, end);
}

[[gnu::flatten]] int Mancala::playout(State state, Rng& rng) const {
  Rng local_rng = rng;                // Unlike the reference, a copy can stay in a register.
  alignas(64) State aligned = state;  // A board that straddles cache lines is slow to read back.
  while (aligned.mover != Mover::kNobody) {
    if (rules_.relay == mancala::Relay::kNone && !has_empty_row(aligned.pits)) {
      play_ordinary_turns(aligned, local_rng);
      continue;
    }
    const std::uint32_t columns = playable_columns(aligned.pits, seat_of(aligned.mover));
    play_column(aligned,
                columns == 0 ? kPassColumn : static_cast<int>(random_column(columns, local_rng)));
  }
  rng = local_rng;
  return margin(aligned);
}

MoveEvents Mancala::play_traced(State& state, Move move) const {
  MoveEvents events;
  events.pass = move == kPass;
  if (!events.pass) {
    // Sowing a copy tells captures apart from sowing into a store and from the final share-out.
    Pits pits = state.pits;
    int after_sowing = 0;
    const auto after_lap = [&](int, int) { after_sowing = captured(pits); };
    const int laps = sow(pits, seat_of(state.mover), pit_of_hole(move), after_lap).laps;
    events.capture = captured(pits) > after_sowing;
    if (rules_.relay != mancala::Relay::kNone) events.laps = laps;
  }
  play(state, move);
  return events;
}

Outcome Mancala::outcome(const State& state) {
  constexpr std::array<std::string_view, 8> kEnds{
      "",           "majority",    "row_empty",     "no_move",
      "played_out", "quiet_limit", "endless_relay", "repetition"};
  return {winner_by(margin(state)), kEnds.at(static_cast<std::size_t>(state.end))};
}

std::string Mancala::why_over(const State& state) {
  if (state.end == End::kMajority)
    return "majority: a player has over half the counters; with majority=false, play goes on";
  if (state.end == End::kQuietLimit)
    return "quiet_limit: too many plies without a capture; with a higher quiet_limit, play goes on";
  return std::string(outcome(state).end);
}

}  // namespace pitlab::internal
