// SIMD playouts of Choko. Highway compiles this file once for each instruction set.
#include <pitlab/core/games/choko/board.hpp>
#include <pitlab/core/games/choko/lanes.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>

#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/core/games/choko/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <pitlab/core/kernels/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Highway needs a definition for its fallback target, which play_in_lanes never calls.
std::uint64_t advance_choko(choko::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// Plays one ply in one vector's worth of the lanes. The rules are those of Choko::play.
class ChokoVectors {
  using D = hn::ScalableTag<std::uint32_t>;
  using V = hn::Vec<D>;
  using M = hn::Mask<D>;

 public:
  HWY_INLINE ChokoVectors(choko::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset) {}

  HWY_INLINE void step() {
    const V mine = get(lanes_.mine);
    const V theirs = get(lanes_.theirs);
    const V my_hand = get(lanes_.my_hand);
    const V their_hand = get(lanes_.their_hand);
    const V forced = get(lanes_.forced);
    const V empty = hn::AndNot(mine | theirs, splat(choko::kBoard));
    const M unforced = forced == splat(0);
    const M removing = forced == splat(2);
    const V movable = hn::IfThenElseZero(unforced, mine);
    // The sticks that can move east, north, west and south, then the squares to place or remove.
    const Choice choice =
        pick({movable & west(empty | (theirs & west(empty))),
              movable & south(empty | (theirs & south(empty))),
              movable & east(empty | (theirs & east(empty))),
              movable & north(empty | (theirs & north(empty))),
              hn::IfThenElse(removing, theirs, hn::IfThenZeroElse(my_hand == splat(0), empty))});

    // The end of the game is detected one step late, once the legal moves are known.
    const M passes = choice.square == splat(0);
    const M lost = lanes_.blocked_loses ? passes : (mine | my_hand) == splat(0);
    const V was_playing = get(lanes_.playing);
    const M over = hn::Or(lost, get(lanes_.quiet) == splat(lanes_.quiet_limit));
    const V playing = hn::IfThenZeroElse(over, was_playing);
    put(lanes_.lost, get(lanes_.lost) | hn::IfThenElseZero(lost, was_playing));
    put(lanes_.playing, playing);

    const M steps_or_jumps = choice.kind < splat(4);
    const M placing = hn::AndNot(hn::Or(passes, removing), hn::Not(steps_or_jumps));
    const V next = hn::IfThenElseZero(steps_or_jumps, neighbour(choice.square, choice.kind));
    const V jumped = next & theirs;
    const M jumps = jumped != splat(0);
    const V landing = hn::IfThenElse(jumps, neighbour(next, choice.kind), next);
    const V now_mine = mine ^ landing ^ hn::IfThenZeroElse(removing, choice.square);
    const V now_theirs = theirs ^ jumped ^ hn::IfThenElseZero(removing, choice.square);
    const V now_my_hand = my_hand + hn::VecFromMask(D(), placing);

    const V forces_reply =
        get(lanes_.forces_reply) |
        hn::IfThenElseZero(steps_or_jumps, splat(lanes_.forces_after_move ? ~0U : 0U));
    const M must_reply =
        hn::And(hn::And(placing, unforced), (their_hand & forces_reply) != splat(0));
    const M again =
        hn::And(jumps, (now_theirs & splat(lanes_.double_capture ? ~0U : 0U)) != splat(0));
    put(lanes_.forces_reply, forces_reply);
    put(lanes_.forced, hn::IfThenElse(again, splat(2), hn::IfThenElseZero(must_reply, splat(1))));
    put(lanes_.quiet,
        hn::IfThenZeroElse(hn::Or(hn::Or(jumps, placing), removing), get(lanes_.quiet) + splat(1)));
    put(lanes_.mine, hn::IfThenElse(again, now_mine, now_theirs));
    put(lanes_.theirs, hn::IfThenElse(again, now_theirs, now_mine));
    put(lanes_.my_hand, hn::IfThenElse(again, now_my_hand, their_hand));
    put(lanes_.their_hand, hn::IfThenElse(again, their_hand, now_my_hand));
    // A finished lane plays on unobserved, but its seat is frozen to identify the loser.
    put(lanes_.seat, get(lanes_.seat) ^ hn::IfThenZeroElse(again, playing & splat(1)));
  }

 private:
  struct Choice {
    V kind;    // A direction, or 4 for a placement, a removal or a pass.
    V square;  // A bitboard with one bit set, or none for a pass.
  };

  static HWY_INLINE V splat(std::uint32_t value) { return hn::Set(D(), value); }
  static HWY_INLINE V east(V set) { return hn::ShiftLeft<1>(set); }
  static HWY_INLINE V west(V set) { return hn::ShiftRight<1>(set); }
  static HWY_INLINE V north(V set) { return hn::ShiftLeft<choko::kRankStride>(set); }
  static HWY_INLINE V south(V set) { return hn::ShiftRight<choko::kRankStride>(set); }

  static HWY_INLINE V neighbour(V square, V direction) {
    const V distance =
        hn::IfThenElse(hn::TestBit(direction, splat(1)), splat(choko::kRankStride), splat(1));
    return hn::IfThenElse(hn::TestBit(direction, splat(2)), square >> distance, square << distance);
  }

  [[nodiscard]] HWY_INLINE V get(const choko::Lanes::PerLane& field) const {
    return hn::Load(D(), &field[offset_]);
  }
  HWY_INLINE void put(choko::Lanes::PerLane& field, V value) const {
    hn::Store(value, D(), &field[offset_]);
  }

  // Picks one bit uniformly from all five bitboards. Its kind is the index of its bitboard.
  HWY_INLINE Choice pick(const std::array<V, 5>& sets) {
    std::array<V, 6> counts_before;
    counts_before[0] = splat(0);
#pragma GCC unroll 5
    for (int kind = 0; kind < 5; ++kind)
      counts_before[kind + 1] = counts_before[kind] + hn::PopulationCount(sets[kind]);
    const V random = next_random<choko::LaneRandom>(D(), lanes_.random, offset_);
    const V index = hn::ShiftRight<24>(hn::ShiftRight<8>(random) * counts_before[5]);
    V chosen_kind = splat(4);
    V set = sets[4];
    V skipped = counts_before[4];
#pragma GCC unroll 4
    for (int kind = 3; kind >= 0; --kind) {
      const M within = less_than(index, counts_before[kind + 1]);
      chosen_kind = hn::IfThenElse(within, splat(kind), chosen_kind);
      set = hn::IfThenElse(within, sets[kind], set);
      skipped = hn::IfThenElse(within, counts_before[kind], skipped);
    }
    return {chosen_kind, isolate_nth_bit(set, index - skipped)};
  }

  // Returns a < b for values under 2^31, because AVX2 has only a signed comparison.
  static HWY_INLINE M less_than(V a, V b) {
    const hn::RebindToSigned<D> as_signed;
    return hn::RebindMask(D(), hn::BitCast(as_signed, a) < hn::BitCast(as_signed, b));
  }

  // Isolates the nth lowest set bit, by binary search on the partial sums of a population count.
  static HWY_INLINE V isolate_nth_bit(V set, V n) {
    std::array<V, 5> sums;  // sums[k] counts the set bits in each group of 2^k bits.
    sums[0] = set;
    sums[1] = set - (hn::ShiftRight<1>(set) & splat(0x55555555));
    sums[2] = (sums[1] & splat(0x33333333)) + (hn::ShiftRight<2>(sums[1]) & splat(0x33333333));
    sums[3] = (sums[2] + hn::ShiftRight<4>(sums[2])) & splat(0x0f0f0f0f);
    sums[4] = sums[3] + hn::ShiftRight<8>(sums[3]);
    V position = splat(0);
#pragma GCC unroll 5
    for (int level = 4; level >= 0; --level) {
      const V in_lower_half = (sums[level] >> position) & splat((2U << level) - 1);
      const M in_lower = less_than(n, in_lower_half);
      n = n - hn::IfThenZeroElse(in_lower, in_lower_half);
      position = position + hn::IfThenZeroElse(in_lower, splat(1U << level));
    }
    return (splat(1) << position) & set;
  }

  choko::Lanes& lanes_;
  std::size_t offset_;
};

std::uint64_t advance_choko(choko::Lanes& lanes) {
  constexpr int kStepsBetweenRefills = 8;
  const hn::ScalableTag<std::uint32_t> d;
  // A step is one long dependency chain, so the vectors are interleaved to overlap their steps.
  for (int step = 0; step < kStepsBetweenRefills; ++step) {
    for (std::size_t offset = 0; offset < choko::Lanes::kCount; offset += hn::Lanes(d)) {
      ChokoVectors(lanes, offset).step();
    }
  }
  std::uint64_t playing = 0;
  for (std::size_t offset = 0; offset < choko::Lanes::kCount; offset += hn::Lanes(d)) {
    playing |= lane_bits(d, hn::MaskFromVec(hn::Load(d, &lanes.playing[offset]))) << offset;
  }
  return playing;
}

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {

HWY_EXPORT(advance_choko);

std::uint64_t choko::advance_lanes(Lanes& lanes) {
  return HWY_DYNAMIC_DISPATCH(advance_choko)(lanes);
}

}  // namespace pitlab::internal
#endif
