// Batch playouts of Othello: moves games in and out of the SIMD lanes. See play_in_lanes.
#include <pitlab/core/games/othello/lanes.hpp>
#include <pitlab/core/games/othello/othello.hpp>

namespace pitlab::internal {

class Othello::Batch {
 public:
  using Random = WordLaneRandom;
  static constexpr int kLanes = othello::Lanes::kCount;
  static constexpr int kScalarTailGames = 4;

  explicit Batch(const Othello& rules) : rules_(rules) { lanes_.board = rules.board_; }

  void load(int lane, const State& start, Random random) {
    lanes_.mine[lane] = start.mine;
    lanes_.theirs[lane] = start.theirs;
    for (int k = 0; k < 4; ++k) lanes_.random[k][lane] = random.words[k];
    sides_[lane] = start.side;
  }

  std::uint64_t advance() { return othello::advance_lanes(lanes_); }

  [[nodiscard]] int finish(int lane) const {
    return scalar_playout(rules_.position(lanes_.mine[lane], lanes_.theirs[lane], sides_[lane]),
                          Random::of_lane(lanes_.random, lane));
  }

  // To match a lane, this loop uses exactly one random number for every ply, a pass included.
  [[nodiscard]] int scalar_playout(State state, Random random) const {
    while (!state.over) {
      const auto n = static_cast<int>((random.next() >> 32) * std::popcount(state.playable) >> 32);
      rules_.play(state,
                  state.playable == 0 ? kPass : static_cast<Move>(nth_set_bit(state.playable, n)));
    }
    return rules_.margin(state);
  }

 private:
  othello::Lanes lanes_{};
  std::array<Mover, kLanes> sides_{};
  const Othello& rules_;
};

bool Othello::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                             std::span<int> margins) const {
  Batch batch(*this);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal
