// Batch playouts of Connect Four: moves games in and out of the SIMD lanes. See play_in_lanes.
#include <pitlab/core/games/connect_four/connect_four.hpp>
#include <pitlab/core/games/connect_four/lanes.hpp>

namespace pitlab::internal {

class ConnectFour::Batch {
 public:
  using Random = WordLaneRandom;
  static constexpr int kLanes = connect_four::Lanes::kCount;
  static constexpr int kScalarTailGames = 6;

  explicit Batch(const ConnectFour& rules) : rules_(rules) {
    lanes_.columns = rules.grid().columns;
    lanes_.stride = rules.stride_;
  }

  void load(int lane, const State& start, Random random) {
    lanes_.mine[lane] = start.mine;
    lanes_.occupied[lane] = start.occupied();
    lanes_.open[lane] = rules_.board_ ^ start.occupied();
    for (int k = 0; k < 4; ++k) lanes_.random[k][lane] = random.words[k];
    side_at_even_count_[lane] = seat_of(start.side) ^ (std::popcount(start.occupied()) & 1);
  }

  std::uint64_t advance() { return connect_four::advance_lanes(lanes_); }

  [[nodiscard]] int finish(int lane) const {
    const Bitboard occupied = lanes_.occupied[lane];
    const auto side = static_cast<Mover>(side_at_even_count_[lane] ^ (std::popcount(occupied) & 1));
    if (lanes_.open[lane] == 0 && occupied != rules_.board_) return -sign_of(side);
    const Bitboard theirs = occupied ^ lanes_.mine[lane];
    return scalar_playout({lanes_.mine[lane], theirs, side, rules_.has_four(theirs)},
                          Random::of_lane(lanes_.random, lane));
  }

  // Uses the random numbers exactly as a lane does.
  [[nodiscard]] int scalar_playout(State state, Random random) const {
    while (rules_.mover(state) != Mover::kNobody) {
      std::uint64_t word = random.next();
      for (int draw = 0; draw < connect_four::kDrawsPerWord; ++draw, word >>= 16) {
        const Bitboard column = rules_.column_cells_[(word & 0xffff) * lanes_.columns >> 16];
        const Bitboard cell = rules_.playable(state) & column;
        if (cell != 0 && !state.lost) rules_.drop(state, cell);
      }
    }
    return state.lost ? -sign_of(state.side) : 0;
  }

 private:
  connect_four::Lanes lanes_{};
  // The seat that is to move whenever the lane's board has an even number of discs.
  std::array<int, kLanes> side_at_even_count_{};
  const ConnectFour& rules_;
};

bool ConnectFour::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                 std::span<int> margins) const {
  Batch batch(*this);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal
