// Moves games in and out of the lanes, and plays the same games in scalar code.
#include <pitlab/core/games/choko/choko.hpp>
#include <pitlab/core/games/choko/lanes.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {
namespace {

class ChokoBatch {
 public:
  static constexpr int kLanes = choko::Lanes::kCount;
  static constexpr int kStragglers = 4;

  explicit ChokoBatch(const Choko& rules) : rules_(rules) {
    lanes_.quiet_limit = rules.quiet_limit();
    lanes_.double_capture = rules.double_capture();
    lanes_.blocked_loses = rules.blocked_loses();
    lanes_.moving_obliges = rules.moving_obliges();
  }

  void load(int lane, const Choko::State& start, std::uint64_t seed) {
    lanes_.mine[lane] = start.mine;
    lanes_.theirs[lane] = start.theirs;
    lanes_.my_hand[lane] = start.my_hand;
    lanes_.their_hand[lane] = start.their_hand;
    lanes_.quiet[lane] = start.quiet;
    lanes_.seat[lane] = seat_of(start.side);
    lanes_.duty[lane] = static_cast<std::uint32_t>(start.duty);
    lanes_.obliging[lane] = start.obliging ? ~0U : 0;
    lanes_.playing[lane] = ~0U;
    lanes_.lost[lane] = 0;
    const auto random = choko::LaneRandom::seeded(seed);
    for (int k = 0; k < 4; ++k) lanes_.random[k][lane] = random.words[k];
  }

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
                       static_cast<Choko::Duty>(lanes_.duty[lane]),
                       lanes_.obliging[lane] != 0};
    if (state.duty != Choko::Duty::kRemove) state.end = rules_.end_of(state);
    choko::LaneRandom random{};
    for (int k = 0; k < 4; ++k) random.words[k] = lanes_.random[k][lane];
    return play_on(state, random);
  }

  [[nodiscard]] int play_alone(const Choko::State& start, std::uint64_t seed) const {
    return play_on(start, choko::LaneRandom::seeded(seed));
  }

 private:
  // Like a lane, this draws one random number for every ply, a pass included.
  [[nodiscard]] int play_on(Choko::State state, choko::LaneRandom random) const {
    struct Drawn {
      std::uint32_t value;
      [[nodiscard]] int below(int n) const { return static_cast<int>((value >> 8) * n >> 24); }
    };
    while (state.end == Choko::End::kNone) {
      Drawn drawn{random.next()};
      rules_.play(state, Choko::random_move(state, drawn));
    }
    return final_margin(rules_, state);
  }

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
