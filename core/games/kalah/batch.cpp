// Batch playouts of Kalah: moves games in and out of the SIMD lanes. See play_in_lanes.
#include <pitlab/core/games/kalah/kalah.hpp>
#include <pitlab/core/games/kalah/lanes.hpp>

namespace pitlab::internal {
namespace {

using kalah::Lanes;

class KalahBatch {
 public:
  using Random = ByteLaneRandom;
  static constexpr int kLanes = Lanes::kCount;
  static constexpr int kScalarTailGames = 2;

  explicit KalahBatch(const Kalah& rules) : rules_(rules) {
    lanes_.holes = rules.holes();
    lanes_.empty_capture = rules.empty_capture();
  }

  // `start` is passed by value, or the compiler would assume that each byte store may alias it.
  void load(int lane, const Kalah::State start, Random random) {
    for (int hole = 0; hole < Lanes::kMaxHoles; ++hole) {
      lanes_.mine[hole][lane] = static_cast<std::int8_t>(byte_at(start.mine, hole));
      lanes_.theirs[hole][lane] = static_cast<std::int8_t>(byte_at(start.theirs, hole));
    }
    lanes_.seat[lane] = static_cast<std::int8_t>(seat_of(start.side));
    lanes_.margin[lane] = static_cast<std::int8_t>(Kalah::margin(start));
    lanes_.random.set(lane, random);
    playing_ |= std::uint64_t{1} << lane;
  }

  std::uint64_t advance() {
    playing_ = advance_lanes(lanes_, playing_);
    return playing_;
  }

  [[nodiscard]] int finish(int lane) const {
    if ((playing_ >> lane & 1) == 0) return lanes_.final_margin[lane];
    Kalah::State state;  // The stores stay empty, since the lane keeps only their difference.
    for (int hole = 0; hole < Lanes::kMaxHoles; ++hole) {
      state.mine |= static_cast<std::uint64_t>(lanes_.mine[hole][lane]) << 8 * hole;
      state.theirs |= static_cast<std::uint64_t>(lanes_.theirs[hole][lane]) << 8 * hole;
    }
    state.side = static_cast<Mover>(lanes_.seat[lane]);
    return lanes_.margin[lane] + scalar_playout(state, lanes_.random.get(lane));
  }

  [[nodiscard]] int scalar_playout(Kalah::State state, Random random) const {
    while (!state.over) {
      const std::uint64_t filled = nonzero_bytes(state.mine);
      const int column = nth_set_bit(filled, random.next() * std::popcount(filled) >> 16) >> 3;
      rules_.play(state, static_cast<Move>(rules_.holes() * seat_of(state.side) + column));
    }
    return Kalah::margin(state);
  }

 private:
  Lanes lanes_{};
  const Kalah& rules_;
  std::uint64_t playing_ = 0;  // A bit for each lane.
};

}  // namespace

bool Kalah::batch_playouts(std::span<const State> starts, std::uint64_t seed,
                           std::span<int> margins) const {
  KalahBatch batch(*this);
  play_in_lanes(batch, starts, seed, margins);
  return true;
}

}  // namespace pitlab::internal
