// Batch playouts of Choko: moves games in and out of the SIMD lanes. See play_in_lanes.
#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/games/choko/lanes.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {
namespace {

class ChokoBatch {
 public:
  using Random = choko::LaneRandom;
  static constexpr int kLanes = choko::Lanes::kCount;
  static constexpr int kScalarTailGames = 4;

  explicit ChokoBatch(const Choko& rules) : rules_(rules) {
    lanes_.quiet_limit = rules.quiet_limit();
    lanes_.double_capture = rules.double_capture();
    lanes_.blocked_loses = rules.blocked_loses();
    lanes_.forces_only_after_move = rules.forces_only_after_move();
  }

  void load(int lane, const Choko::State& start, Random random) {
    lanes_.mine[lane] = start.mine;
    lanes_.theirs[lane] = start.theirs;
    lanes_.my_hand[lane] = start.my_hand;
    lanes_.their_hand[lane] = start.their_hand;
    lanes_.quiet[lane] = start.quiet;
    lanes_.seat[lane] = seat_of(start.side);
    lanes_.obligation[lane] = static_cast<std::uint32_t>(start.forced);
    lanes_.placing_forces_reply[lane] = start.placing_forces_reply ? ~0U : 0;
    lanes_.playing[lane] = ~0U;
    lanes_.lost[lane] = 0;
    for (int k = 0; k < 4; ++k) lanes_.random[k][lane] = random.words[k];
  }

  // Plays a few plies, and returns a bit for each lane that is still playing.
  std::uint64_t advance() { return choko::advance_lanes(lanes_); }

  [[nodiscard]] int finish(int lane) const {
    const auto side = static_cast<Mover>(lanes_.seat[lane]);
    if (lanes_.playing[lane] == 0) return lanes_.lost[lane] != 0 ? -sign_of(side) : 0;
    Choko::State state{lanes_.mine[lane],
                       lanes_.theirs[lane],
                       static_cast<std::uint16_t>(lanes_.quiet[lane]),
                       static_cast<std::uint8_t>(lanes_.my_hand[lane]),
                       static_cast<std::uint8_t>(lanes_.their_hand[lane]),
                       side,
                       static_cast<Choko::Obligation>(lanes_.obligation[lane]),
                       lanes_.placing_forces_reply[lane] != 0};
    if (state.forced != Choko::Obligation::kRemove) state.end = rules_.end_reason(state);
    return scalar_playout(state, Random::of_lane(lanes_.random, lane));
  }

  // To match a lane, this loop uses exactly one random number for every ply, a pass included.
  [[nodiscard]] int scalar_playout(Choko::State state, Random random) const {
    struct OneRandomNumber {
      std::uint32_t value;
      [[nodiscard]] int below(int n) const { return static_cast<int>((value >> 8) * n >> 24); }
    };
    while (state.end == Choko::End::kNone) {
      OneRandomNumber number{random.next()};
      rules_.play(state, Choko::random_move(state, number));
    }
    return final_margin(rules_, state);
  }

 private:
  choko::Lanes lanes_{};
  const Choko& rules_;
};

}  // namespace

bool Choko::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                           std::span<int> margins) const {
  ChokoBatch batch(*this);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal
