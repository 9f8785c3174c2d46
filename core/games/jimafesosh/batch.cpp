// Moves rounds in and out of the lanes, and plays the same games in scalar code.
#include <pitlab/core/games/jimafesosh/lanes.hpp>
#include <pitlab/core/games/jimafesosh/round.hpp>

#include <algorithm>

namespace pitlab::internal::jimafesosh {
namespace {

class RoundBatch {
 public:
  static constexpr int kLanes = Lanes::kCount;
  static constexpr int kStragglers = 4;

  RoundBatch(const Round& rules, int owned) : rules_(rules), owned_(owned) {
    for (int hole = 0; hole < kHoles; ++hole) {
      lanes_.of_player_1[hole] =
          static_cast<std::int8_t>(kOwnedHoles[owned][0] >> bit_of(hole) & 1);
      lanes_.last_to_player_1[hole] =
          static_cast<std::int8_t>(rules.last_counter_holes(owned) >> bit_of(hole) & 1);
    }
    lanes_.quiet_limit = static_cast<std::int8_t>(rules.quiet_limit());
  }

  // The start is copied, or every byte stored might be thought to change it.
  void load(int lane, const RoundState start, std::uint64_t seed) {
    for (int hole = 0; hole < kHoles; ++hole) {
      lanes_.holes[hole][lane] = static_cast<std::int8_t>(counters_in(start.rows, hole));
    }
    lanes_.playing[lane] = -1;
    lanes_.lifting[lane] = -1;
    lanes_.seat[lane] = static_cast<std::int8_t>(start.mover);
    lanes_.margin[lane] = start.margin;
    lanes_.left[lane] = static_cast<std::int8_t>(start.left);
    lanes_.quiet_left[lane] = static_cast<std::int8_t>(rules_.quiet_limit() - start.quiet);
    lanes_.laps[lane] = 0;
    lanes_.random.set(lane, ByteLaneRandom::seeded(seed));
  }

  std::uint64_t advance() { return advance_lanes(lanes_); }

  [[nodiscard]] int finish(int lane) const {
    return lanes_.playing[lane] == 0 ? lanes_.final_margin[lane] : take_over(lane);
  }

  [[nodiscard]] int play_alone(const RoundState& start, std::uint64_t seed) const {
    return play_on(start, -1, 0, ByteLaneRandom::seeded(seed));
  }

 private:
  [[nodiscard]] int take_over(int lane) const {
    const auto at = [lane](const Lanes::Plane& plane) {
      return static_cast<std::uint8_t>(plane[lane]);
    };
    RoundState state;
    state.rows = {};
    for (int hole = 0; hole < kHoles; ++hole) {
      state.rows[hole / 6] |= std::uint64_t{at(lanes_.holes[hole])} << 8 * (hole % 6);
    }
    state.margin = lanes_.margin[lane];
    state.left = at(lanes_.left);

    state.mover = static_cast<Mover>(at(lanes_.seat));
    state.quiet = static_cast<std::uint16_t>(rules_.quiet_limit() - at(lanes_.quiet_left));
    const ByteLaneRandom random = lanes_.random.get(lane);
    return play_on(state, lanes_.lifting[lane], at(lanes_.laps), random);
  }

  // The lanes count holes in sowing order, row by row. Returns -1 for a pass.
  [[nodiscard]] int pick_hole(const RoundState& state, std::uint32_t random) const {
    const std::uint64_t holes = occupied(state.rows) & kOwnedHoles[owned_][seat_of(state.mover)];
    if (holes == 0) return -1;
    const std::uint64_t first_row = holes & kLowBitOfSixBytes;
    const int pick = static_cast<int>(random * std::popcount(holes) >> 16);
    const int beyond = pick - std::popcount(first_row);
    return hole_of(beyond < 0 ? nth_bit(first_row, pick) : nth_bit(holes ^ first_row, beyond));
  }

  // Like a lane, this draws one random number for every lap and pass, used or not.
  [[nodiscard]] int play_on(RoundState state, int lifting, int laps, ByteLaneRandom random) const {
    while (state.left > 1 && state.quiet < rules_.quiet_limit()) {
      const std::uint32_t drawn = random.next();
      const int hole = lifting >= 0 ? lifting : pick_hole(state, drawn);
      int taken = 0;
      if (hole >= 0) {
        if (laps >= kLongRelay && reaches_lap_limit(state.rows, hole, laps)) {
          return state.margin;
        }
        Relay relay(state.rows, hole);
        for (; relay.lap(); random.next()) {
          if (++laps == kLongRelay && reaches_lap_limit(relay.rows(), relay.hole(), laps)) {
            return state.margin;
          }
        }
        taken = relay.capture();
        state.rows = relay.rows();
      }
      state.end_turn(taken);
      lifting = -1;
      laps = 0;
    }
    return state.margin + (state.left <= 1 ? rules_.last_counter(state.rows, owned_) : 0);
  }

  Lanes lanes_{};
  const Round& rules_;
  int owned_;
};

}  // namespace

bool Round::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                           std::span<int> margins) const {
  const int owned = starts.front().owned;
  const auto fits = [owned](const State& start) {
    return start.owned == owned && !start.gambit_due;
  };
  if (endless_is_illegal_ || quiet_limit_ > 255 ||
      !std::all_of(starts.begin(), starts.end(), fits)) {
    return false;
  }
  RoundBatch batch(*this, owned);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal::jimafesosh
