// Batch playouts of Jimafesosh: moves rounds in and out of the SIMD lanes. See play_in_lanes.
#include <pitlab/core/games/jimafesosh/lanes.hpp>
#include <pitlab/core/games/jimafesosh/round.hpp>

#include <algorithm>

namespace pitlab::internal::jimafesosh {
namespace {

class RoundBatch {
 public:
  using Random = ByteLaneRandom;
  static constexpr int kLanes = Lanes::kCount;
  static constexpr int kScalarTailGames = 4;

  RoundBatch(const Round& rules, int owned) : rules_(rules), owned_(owned) {
    for (int hole = 0; hole < kHoles; ++hole) {
      lanes_.player_1_owns[hole] = static_cast<std::int8_t>(has_hole(kOwnedHoles[owned][0], hole));
      lanes_.player_1_gets_last[hole] =
          static_cast<std::int8_t>(has_hole(rules.last_counter_holes(owned), hole));
    }
    lanes_.quiet_limit = static_cast<std::int8_t>(rules.quiet_limit());
  }

  // `start` is passed by value, or the compiler would assume that each byte store may alias it.
  void load(int lane, const RoundState start, Random random) {
    for (int hole = 0; hole < kHoles; ++hole) {
      lanes_.holes[hole][lane] = static_cast<std::int8_t>(counters_in(start.rows, hole));
    }
    lanes_.playing[lane] = -1;
    lanes_.relay_hole[lane] = -1;
    lanes_.seat[lane] = static_cast<std::int8_t>(start.mover);
    lanes_.margin[lane] = start.margin;
    lanes_.counters_left[lane] = static_cast<std::int8_t>(start.counters_left);
    lanes_.turns_to_stall[lane] = static_cast<std::int8_t>(rules_.quiet_limit() - start.quiet);
    lanes_.laps[lane] = 0;
    lanes_.random.set(lane, random);
  }

  std::uint64_t advance() { return advance_lanes(lanes_); }

  [[nodiscard]] int finish(int lane) const {
    if (lanes_.playing[lane] == 0) return lanes_.final_margin[lane];
    const auto byte_of = [lane](const Lanes::PerLane& field) {
      return static_cast<std::uint8_t>(field[lane]);
    };
    RoundState state{.rows = {}};
    for (int hole = 0; hole < kHoles; ++hole) {
      state.rows[hole / 6] |= std::uint64_t{byte_of(lanes_.holes[hole])} << 8 * (hole % 6);
    }
    state.margin = lanes_.margin[lane];
    state.counters_left = byte_of(lanes_.counters_left);
    state.mover = static_cast<Mover>(byte_of(lanes_.seat));
    state.quiet = static_cast<std::uint16_t>(rules_.quiet_limit() - byte_of(lanes_.turns_to_stall));
    return scalar_playout(state, lanes_.random.get(lane), lanes_.relay_hole[lane],
                          byte_of(lanes_.laps));
  }

  // To match a lane, this loop consumes one random number for every lap and pass. `relay_hole` and
  // `laps` resume a relay that a lane was in the middle of; a `relay_hole` of -1 starts a turn.
  [[nodiscard]] int scalar_playout(RoundState state, Random random, int relay_hole = -1,
                                   int laps = 0) const {
    while (state.counters_left > 1 && state.quiet < rules_.quiet_limit()) {
      const std::uint32_t number = random.next();
      const int hole = relay_hole >= 0 ? relay_hole : pick_hole(state, number);
      int taken = 0;
      if (hole >= 0) {
        if (laps >= kLongRelay && reaches_lap_limit(state.rows, hole, laps)) return state.margin;
        Relay relay(state.rows, hole);
        while (relay.sow_lap()) {
          ++laps;
          if (laps == kLongRelay && reaches_lap_limit(relay.rows(), relay.hole(), laps))
            return state.margin;
          random.next();
        }
        taken = relay.capture();
        state.rows = relay.rows();
      }
      state.end_turn(taken);
      relay_hole = -1;
      laps = 0;
    }
    return state.margin +
           (state.counters_left <= 1 ? rules_.last_counter_margin(state.rows, owned_) : 0);
  }

 private:
  // The hole that a lane picks for this random number, or -1 for a pass. Lanes count playable holes
  // row by row, whereas the bit set interleaves the rows.
  [[nodiscard]] int pick_hole(const RoundState& state, std::uint32_t random) const {
    const std::uint64_t holes = occupied(state.rows) & kOwnedHoles[owned_][seat_of(state.mover)];
    if (holes == 0) return -1;
    const std::uint64_t first_row = holes & kLowBitOfSixBytes;
    const int pick = static_cast<int>(random * std::popcount(holes) >> 16);
    const int second_row_pick = pick - std::popcount(first_row);
    return hole_of(second_row_pick < 0 ? nth_set_bit(first_row, pick)
                                       : nth_set_bit(holes ^ first_row, second_row_pick));
  }

  Lanes lanes_{};
  const Round& rules_;
  int owned_;
};

}  // namespace

bool Round::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                           std::span<int> margins) const {
  const int owned = starts.front().owned;
  const auto fits_lanes = [owned](const State& start) {
    return start.owned == owned && !start.gambit_due;
  };
  // A lane counts its quiet turns in one byte.
  if (endless_is_illegal_ || quiet_limit_ > 255 || !std::ranges::all_of(starts, fits_lanes))
    return false;
  RoundBatch batch(*this, owned);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal::jimafesosh
