// SIMD playouts of Othello. Highway compiles this file once for each instruction set.
#include <pitlab/core/games/othello/lanes.hpp>
#include <pitlab/core/games/othello/lines.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>

#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/core/games/othello/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <pitlab/core/kernels/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Highway needs a definition for its fallback target, which play_in_lanes never calls.
std::uint64_t advance_othello(othello::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// Moves each bit by kStep places: up if that is positive, and otherwise down.
template <int kStep>
HWY_INLINE Words shifted(Words squares) {
  if constexpr (kStep > 0) {
    return hn::ShiftLeft<kStep>(squares);
  } else {
    return hn::ShiftRight<-kStep>(squares);
  }
}

// The unbroken lines of `discs` that begin one step from a square of `starts`. See
// othello::bracketing_squares.
template <int kStep>
HWY_INLINE Words lines_from(Words starts, Words discs) {
  // Along a row, the carry of an addition runs through a line.
  if constexpr (kStep == 1) return hn::AndNot(discs + (shifted<1>(starts) & discs), discs);
  const Words pairs = discs & shifted<kStep>(discs);
  Words lines = discs & shifted<kStep>(starts);
  lines = lines | (discs & shifted<kStep>(lines));
  lines = lines | (pairs & shifted<2 * kStep>(lines));
  return lines | (pairs & shifted<2 * kStep>(lines));
}

// Follows the lines in the eight directions kStep.
template <int... kStep>
class OthelloLines {
 public:
  // Finds the opponent's lines that begin next to a disc of the mover's.
  HWY_INLINE void find(Words mine, Words theirs) {
    const Words inner = theirs & hn::Set(WordTag(), othello::kInnerColumns);
    lines_ = {lines_from<kStep>(mine, kStep % 8 == 0 ? theirs : inner)...};
  }

  [[nodiscard]] HWY_INLINE Words bracketing_squares() const {
    Words squares = hn::Zero(WordTag());
    int direction = 0;
    ((squares = squares | shifted<kStep>(lines_[direction++])), ...);
    return squares;
  }

  // A line that ends next to the move is followed back to the disc at which it began.
  [[nodiscard]] HWY_INLINE Words flips(Words square) const {
    Words flipped = hn::Zero(WordTag());
    int direction = 0;
    ((flipped = flipped | lines_from<-kStep>(square, lines_[direction++])), ...);
    return flipped;
  }

 private:
  std::array<Words, sizeof...(kStep)> lines_;
};

// One set bit of each word, picked by the top half of `random`; or none, if the word has none. It
// is found by binary search on the partial sums of a population count.
HWY_INLINE Words random_bit(Words set, Words random) {
  const WordTag d;
  const hn::RebindToSigned<WordTag> as_signed;
  std::array<Words, 7> sums;  // sums[k] counts the set bits in each group of 2^k bits.
  sums[0] = set;
  sums[1] = set - (hn::ShiftRight<1>(set) & hn::Set(d, 0x5555555555555555));
  sums[2] = (sums[1] & hn::Set(d, 0x3333333333333333)) +
            (hn::ShiftRight<2>(sums[1]) & hn::Set(d, 0x3333333333333333));
  sums[3] = (sums[2] + hn::ShiftRight<4>(sums[2])) & hn::Set(d, 0x0f0f0f0f0f0f0f0f);
  sums[4] = sums[3] + hn::ShiftRight<8>(sums[3]);
  sums[5] = sums[4] + hn::ShiftRight<16>(sums[4]);
  sums[6] = (sums[5] + hn::ShiftRight<32>(sums[5])) & hn::Set(d, 0x7f);
  const hn::Repartition<std::uint32_t, WordTag> halves;
  Words n = hn::ShiftRight<32>(
      hn::MulEven(hn::BitCast(halves, hn::ShiftRight<32>(random)), hn::BitCast(halves, sums[6])));
  Words position = hn::Zero(d);
#pragma GCC unroll 6
  for (int level = 5; level >= 0; --level) {
    const Words lower_count = (sums[level] >> position) & hn::Set(d, (2U << level) - 1);
    const auto in_lower_half =
        hn::RebindMask(d, hn::BitCast(as_signed, n) < hn::BitCast(as_signed, lower_count));
    n = n - hn::IfThenZeroElse(in_lower_half, lower_count);
    position = position + hn::IfThenZeroElse(in_lower_half, hn::Set(d, 1U << level));
  }
  return (hn::Set(d, 1) << position) & set;
}

std::uint64_t advance_othello(othello::Lanes& lanes) {
  constexpr int kPliesBetweenRefills = 2;
  constexpr std::size_t kMaxVectors = othello::Lanes::kCount / hn::MaxLanes(WordTag());
  const WordTag d;
  std::array<OthelloLines<1, -1, 7, -7, 8, -8, 9, -9>, kMaxVectors> lines;
  std::array<Words, kMaxVectors> squares;
  // Each of a ply's three steps is done for all the vectors, so that their work can overlap.
  for (int ply = 0; ply < kPliesBetweenRefills; ++ply) {
    for (std::size_t i = 0, at = 0; i < kMaxVectors; ++i, at += hn::Lanes(d)) {
      const Words mine = hn::Load(d, &lanes.mine[at]);
      const Words theirs = hn::Load(d, &lanes.theirs[at]);
      lines[i].find(mine, theirs);
      squares[i] =
          hn::AndNot(mine | theirs, lines[i].bracketing_squares() & hn::Set(d, lanes.board));
    }
    for (std::size_t i = 0, at = 0; i < kMaxVectors; ++i, at += hn::Lanes(d))
      squares[i] = random_bit(squares[i], next_random<WordLaneRandom>(d, lanes.random, at));
    for (std::size_t i = 0, at = 0; i < kMaxVectors; ++i, at += hn::Lanes(d)) {
      const Words flipped = lines[i].flips(squares[i]);
      const Words mine = hn::Load(d, &lanes.mine[at]) | flipped | squares[i];
      hn::Store(hn::Load(d, &lanes.theirs[at]) ^ flipped, d, &lanes.mine[at]);
      hn::Store(mine, d, &lanes.theirs[at]);
      hn::Store(hn::Load(d, &lanes.last_square[at]) | squares[i], d, &lanes.playing[at]);
      hn::Store(squares[i], d, &lanes.last_square[at]);
    }
  }
  return nonzero_lanes(lanes.playing);
}

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {

HWY_EXPORT(advance_othello);

std::uint64_t othello::advance_lanes(Lanes& lanes) {
  return HWY_DYNAMIC_DISPATCH(advance_othello)(lanes);
}

}  // namespace pitlab::internal
#endif
