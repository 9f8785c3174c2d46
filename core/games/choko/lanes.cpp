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

std::uint64_t advance_choko(choko::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// As many of the lanes as fit one vector.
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
    const V duty = get(lanes_.duty);
    const V empty = hn::AndNot(mine | theirs, all(choko::kBoard));
    const M unbound = duty == all(0);
    const M removing = duty == all(2);
    const V movable = hn::IfThenElseZero(unbound, mine);
    const Choice choice =
        pick({movable & west(empty | (theirs & west(empty))),
              movable & south(empty | (theirs & south(empty))),
              movable & east(empty | (theirs & east(empty))),
              movable & north(empty | (theirs & north(empty))),
              hn::IfThenElse(removing, theirs, hn::IfThenZeroElse(my_hand == all(0), empty))});

    // The end of the game is noticed a step late, when the moves are known.
    const M passes = choice.square == all(0);
    const M lost = lanes_.blocked_loses ? passes : (mine | my_hand) == all(0);
    const V was_playing = get(lanes_.playing);
    const M over = hn::Or(lost, get(lanes_.quiet) == all(lanes_.quiet_limit));
    const V playing = hn::IfThenZeroElse(over, was_playing);
    put(lanes_.lost, get(lanes_.lost) | hn::IfThenElseZero(lost, was_playing));
    put(lanes_.playing, playing);

    const M shifts = choice.kind < all(4);
    const M places = hn::AndNot(hn::Or(passes, removing), hn::Not(shifts));
    const V next = hn::IfThenElseZero(shifts, onward(choice.square, choice.kind));
    const V jumped = next & theirs;
    const M jumps = jumped != all(0);
    const V landing = hn::IfThenElse(jumps, onward(next, choice.kind), next);
    const V now_mine = mine ^ landing ^ hn::IfThenZeroElse(removing, choice.square);
    const V now_theirs = theirs ^ jumped ^ hn::IfThenElseZero(removing, choice.square);
    const V now_my_hand = my_hand + hn::VecFromMask(D(), places);

    const V obliging =
        get(lanes_.obliging) | hn::IfThenElseZero(shifts, all(lanes_.moving_obliges ? ~0U : 0U));
    const M obliges = hn::And(hn::And(places, unbound), (their_hand & obliging) != all(0));
    const M again = hn::And(jumps, (now_theirs & all(lanes_.double_capture ? ~0U : 0U)) != all(0));
    put(lanes_.obliging, obliging);
    put(lanes_.duty, hn::IfThenElse(again, all(2), hn::IfThenElseZero(obliges, all(1))));
    put(lanes_.quiet,
        hn::IfThenZeroElse(hn::Or(hn::Or(jumps, places), removing), get(lanes_.quiet) + all(1)));
    put(lanes_.mine, hn::IfThenElse(again, now_mine, now_theirs));
    put(lanes_.theirs, hn::IfThenElse(again, now_theirs, now_mine));
    put(lanes_.my_hand, hn::IfThenElse(again, now_my_hand, their_hand));
    put(lanes_.their_hand, hn::IfThenElse(again, their_hand, now_my_hand));
    // A finished lane plays on unread, but its seat stays, to name the loser.
    put(lanes_.seat, get(lanes_.seat) ^ hn::IfThenZeroElse(again, playing & all(1)));
  }

 private:
  struct Choice {
    V kind;    // A direction, or 4 for a placement, a removal or a pass.
    V square;  // One bit; none for a pass.
  };

  static HWY_INLINE V all(std::uint32_t value) { return hn::Set(D(), value); }
  static HWY_INLINE V east(V set) { return hn::ShiftLeft<1>(set); }
  static HWY_INLINE V west(V set) { return hn::ShiftRight<1>(set); }
  static HWY_INLINE V north(V set) { return hn::ShiftLeft<choko::kRankStride>(set); }
  static HWY_INLINE V south(V set) { return hn::ShiftRight<choko::kRankStride>(set); }

  static HWY_INLINE V onward(V square, V direction) {
    const V distance =
        hn::IfThenElse(hn::TestBit(direction, all(1)), all(choko::kRankStride), all(1));
    return hn::IfThenElse(hn::TestBit(direction, all(2)), square >> distance, square << distance);
  }

  [[nodiscard]] HWY_INLINE V get(const choko::Lanes::Plane& plane) const {
    return hn::Load(D(), &plane[offset_]);
  }
  HWY_INLINE void put(choko::Lanes::Plane& plane, V value) const {
    hn::Store(value, D(), &plane[offset_]);
  }

  // Uniform among the members of all five sets.
  HWY_INLINE Choice pick(const std::array<V, 5>& sets) {
    std::array<V, 6> before;
    before[0] = all(0);
#pragma GCC unroll 5
    for (int kind = 0; kind < 5; ++kind)
      before[kind + 1] = before[kind] + hn::PopulationCount(sets[kind]);
    const V random = next_random<choko::LaneRandom>(D(), lanes_.random, offset_);
    const V index = hn::ShiftRight<24>(hn::ShiftRight<8>(random) * before[5]);
    V chosen_kind = all(4);
    V set = sets[4];
    V skipped = before[4];
#pragma GCC unroll 4
    for (int kind = 3; kind >= 0; --kind) {
      const M within = below(index, before[kind + 1]);
      chosen_kind = hn::IfThenElse(within, all(kind), chosen_kind);
      set = hn::IfThenElse(within, sets[kind], set);
      skipped = hn::IfThenElse(within, before[kind], skipped);
    }
    return {chosen_kind, nth_member(set, index - skipped)};
  }

  // For small numbers. AVX2 has only the signed comparison.
  static HWY_INLINE M below(V a, V b) {
    const hn::RebindToSigned<D> as_signed;
    return hn::RebindMask(D(), hn::BitCast(as_signed, a) < hn::BitCast(as_signed, b));
  }

  // A binary search on the partial sums of a population count.
  static HWY_INLINE V nth_member(V set, V n) {
    std::array<V, 5> sums;  // Of every 1, 2, 4, 8 and 16 bits.
    sums[0] = set;
    sums[1] = set - (hn::ShiftRight<1>(set) & all(0x55555555));
    sums[2] = (sums[1] & all(0x33333333)) + (hn::ShiftRight<2>(sums[1]) & all(0x33333333));
    sums[3] = (sums[2] + hn::ShiftRight<4>(sums[2])) & all(0x0f0f0f0f);
    sums[4] = sums[3] + hn::ShiftRight<8>(sums[3]);
    V position = all(0);
#pragma GCC unroll 5
    for (int level = 4; level >= 0; --level) {
      const V in_lower_half = (sums[level] >> position) & all((2U << level) - 1);
      const M in_lower = below(n, in_lower_half);
      n = n - hn::IfThenZeroElse(in_lower, in_lower_half);
      position = position + hn::IfThenZeroElse(in_lower, all(1U << level));
    }
    return (all(1) << position) & set;
  }

  choko::Lanes& lanes_;
  std::size_t offset_;
};

std::uint64_t advance_choko(choko::Lanes& lanes) {
  constexpr int kStepsBetweenRefills = 8;
  const hn::ScalableTag<std::uint32_t> d;
  // A step is one long chain of dependencies, so the vectors take turns and their steps overlap.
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
