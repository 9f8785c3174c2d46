#include <pitlab/core/games/jimafesosh/lanes.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>

#include <algorithm>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/core/games/jimafesosh/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <pitlab/core/kernels/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

std::uint64_t advance_jimafesosh(jimafesosh::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// As many of the lanes as fit one vector, held in registers. Each step waits for the one before,
// so latency sets the speed: sums and choices among the holes are trees, not chains.
class RoundVectors {
  using D = hn::ScalableTag<std::int8_t>;
  using V = hn::Vec<D>;
  using M = hn::Mask<D>;

 public:
  HWY_INLINE RoundVectors(jimafesosh::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset), quiet_limit_(all(lanes.quiet_limit)) {
    for_each_plane([](V& value, const std::int8_t* plane) { value = hn::Load(D(), plane); });
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) of_player_1_[i] = all(lanes.of_player_1[i]);
  }

  HWY_INLINE void store() {
    for_each_plane([](const V& value, std::int8_t* plane) { hn::Store(value, D(), plane); });
    V to_player_1 = all(0);
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) to_player_1 |= holes_[i] & all(lanes_.last_to_player_1[i]);
    const V last_counter = hn::IfThenElseZero(left_ == all(1), to_player_1 + to_player_1 - all(1));
    hn::Store(margin_ + last_counter, D(), &lanes_.final_margin[offset_]);
  }

  HWY_INLINE void step() {
    const M playing = hn::MaskFromVec(playing_);
    // There is no hole 12, so a pass and an idle lane sow nothing.
    const V from = hn::IfThenElse(hn::And(playing, lifting_ < all(0)), random_hole(),
                                  hn::IfThenElse(playing, lifting_, all(12)));
    const M sows = from < all(12);
    const V last = sow(from, hn::IfThenElseZero(sows, held_in(from)));

    const V landed = held_in(last);
    const M goes_on = hn::And(sows, landed > all(1));
    // The facing hole is found while the last hole is still being read.
    const V facing = hn::IfThenElse(sows, all(11) - last, all(12));
    const V captures = hn::VecFromMask(D(), landed < all(2));
    const V taken = hn::IfThenElseZero(sows, held_in<true>(last)) & captures;
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      holes_[i] = hn::IfThenElse(facing == all(i), hn::AndNot(captures, holes_[i]), holes_[i]);
    }

    lifting_ = hn::IfThenElse(goes_on, last, all(-1));
    laps_ = hn::IfThenElseZero(goes_on, laps_ + all(1));
    const M round_over = end_turn(hn::AndNot(goes_on, playing), taken);
    playing_ = hn::IfThenZeroElse(round_over, playing_);
  }

 private:
  static HWY_INLINE V all(int value) { return hn::Set(D(), static_cast<std::int8_t>(value)); }
  static HWY_INLINE V look_up(const std::array<std::int8_t, 16>& table, V index) {
    return hn::TableLookupBytes(hn::LoadDup128(D(), table.data()), index);
  }

  // -1 where `hole` is after `other`, and otherwise 0. AVX-512 compares into masks, which are slow
  // to turn into vectors, so it looks the answer up.
  static HWY_INLINE V is_after(int hole, V other) {
    if (HWY_TARGET > HWY_AVX3) return hn::VecFromMask(D(), all(hole) > other);
    alignas(16) static constexpr auto kBelow = [] {
      std::array<std::array<std::int8_t, 16>, 13> below{};
      for (int i = 0; i < 13; ++i) std::fill_n(below[i].begin(), i, -1);
      return below;
    }();
    return look_up(kBelow[hole], other);
  }

  template <class Visit>
  HWY_INLINE void for_each_plane(Visit visit) {
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) visit(holes_[i], &lanes_.holes[i][offset_]);
    visit(playing_, &lanes_.playing[offset_]);
    visit(lifting_, &lanes_.lifting[offset_]);
    visit(seat_, &lanes_.seat[offset_]);
    visit(margin_, &lanes_.margin[offset_]);
    visit(left_, &lanes_.left[offset_]);
    visit(quiet_left_, &lanes_.quiet_left[offset_]);
    visit(laps_, &lanes_.laps[offset_]);
  }

  // The counters in a hole, or in the hole that faces it, chosen by the bits of its number.
  template <bool kFacing = false>
  [[nodiscard]] HWY_INLINE V held_in(V hole) const {
    const M odd = hn::TestBit(hole, all(1));
    const M second_pair = hn::TestBit(hole, all(2));
    std::array<V, 3> fours;
#pragma GCC unroll 3
    for (int group = 0; group < 3; ++group) {
      const int first = kFacing ? 11 - 4 * group : 4 * group;
      constexpr int kNext = kFacing ? -1 : 1;
      fours[group] = hn::IfThenElse(
          second_pair, hn::IfThenElse(odd, holes_[first + 3 * kNext], holes_[first + 2 * kNext]),
          hn::IfThenElse(odd, holes_[first + kNext], holes_[first]));
    }
    return hn::IfThenElse(hole > all(7), fours[2],
                          hn::IfThenElse(hole > all(3), fours[1], fours[0]));
  }

  // Uniform among the mover's holes that are not empty, or 12 if he has none.
  HWY_INLINE V random_hole() {
    // How many of those holes there are up to each one, within its group of four.
    std::array<V, 12> up_to;
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) up_to[i] = hn::Min(holes_[i], of_player_1_[i] ^ seat_);
#pragma GCC unroll 3
    for (int i = 0; i < 12; i += 4) {
      up_to[i + 1] += up_to[i];
      up_to[i + 3] = up_to[i + 1] + (up_to[i + 2] + up_to[i + 3]);
      up_to[i + 2] += up_to[i + 1];
    }
    const V first_eight = up_to[3] + up_to[7];
    const V count = first_eight + up_to[11];
    const V pick = random_below(D(), lanes_.random, offset_, count);
    const M in_first = up_to[3] > pick;
    const M in_first_two = first_eight > pick;
    const V within = pick - by_group(in_first, in_first_two, all(0), up_to[3], first_eight);
    V hole = by_group(in_first, in_first_two, all(3), all(7),
                      hn::IfThenElse(count == all(0), all(12), all(11)));
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const V so_far = by_group(in_first, in_first_two, up_to[i], up_to[4 + i], up_to[8 + i]);
      hole += hn::VecFromMask(D(), so_far > within);
    }
    return hole;
  }

  static HWY_INLINE V by_group(M in_first, M in_first_two, V first, V second, V third) {
    return hn::IfThenElse(in_first, first, hn::IfThenElse(in_first_two, second, third));
  }

  // Empties a hole and sows its counters. Returns the hole of the last.
  HWY_INLINE V sow(V from, V count) {
    // By a quarter of the distance from hole 0: the circuits in it, and their length.
    alignas(16) static constexpr std::array<std::int8_t, 16> kCircuits{0, 0, 0, 1, 1, 1, 2, 2,
                                                                       2, 3, 3, 3, 4, 4, 4, 5};
    alignas(16) static constexpr std::array<std::int8_t, 16> kLength{
        0, 0, 0, 12, 12, 12, 24, 24, 24, 36, 36, 36, 48, 48, 48, 60};
    const V distance = from + count;
    const V quarter =
        hn::BitCast(D(), hn::ShiftRight<2>(hn::BitCast(hn::RebindToUnsigned<D>(), distance)));
    const V circuits = look_up(kCircuits, quarter);
    const V last = distance - look_up(kLength, quarter);
    // Each hole gains a counter a circuit, one more if it is after `from`, one less if after
    // `last`. From hole 12 that is a circuit that ends in hole 0, so hole 0 is put right.
    V after_from = all(0);
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      const V next_after_from = is_after(i + 1, from);
      const V kept = hn::AndNot(after_from ^ next_after_from, holes_[i]);
      holes_[i] = kept - after_from + circuits + is_after(i, last);
      after_from = next_after_from;
    }
    holes_[0] += hn::VecFromMask(D(), from == all(12));
    return last;
  }

  // Returns the lanes whose round is over.
  HWY_INLINE M end_turn(M ends, V taken) {
    left_ -= taken;
    quiet_left_ =
        hn::IfThenElse(taken > all(0), quiet_limit_, quiet_left_ + hn::VecFromMask(D(), ends));
    margin_ += hn::IfThenElse(seat_ == all(0), taken, all(0) - taken);
    seat_ ^= hn::IfThenElseZero(ends, all(1));
    return hn::Or(left_ < all(2), quiet_left_ == all(0));
  }

  jimafesosh::Lanes& lanes_;
  std::size_t offset_;
  V quiet_limit_;
  std::array<V, 12> of_player_1_;
  std::array<V, 12> holes_;
  V playing_;
  V lifting_;
  V seat_;
  V margin_;
  V left_;
  V quiet_left_;
  V laps_;
};

std::uint64_t advance_jimafesosh(jimafesosh::Lanes& lanes) {
  constexpr int kStepsBetweenRefills = 8;
  const hn::ScalableTag<std::int8_t> d;
  std::uint64_t playing = 0;
  for (std::size_t offset = 0; offset < jimafesosh::Lanes::kCount; offset += hn::Lanes(d)) {
    if (hn::AllFalse(d, hn::MaskFromVec(hn::Load(d, &lanes.playing[offset])))) continue;
    RoundVectors rounds(lanes, offset);
    for (int step = 0; step < kStepsBetweenRefills; ++step) rounds.step();
    rounds.store();
    const auto short_relay = hn::Load(d, &lanes.laps[offset]) < hn::Set(d, jimafesosh::kLongRelay);
    const auto in_play = hn::MaskFromVec(hn::Load(d, &lanes.playing[offset]));
    playing |= lane_bits(d, hn::And(in_play, short_relay)) << offset;
  }
  return playing;
}

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {

HWY_EXPORT(advance_jimafesosh);

std::uint64_t jimafesosh::advance_lanes(Lanes& lanes) {
  return HWY_DYNAMIC_DISPATCH(advance_jimafesosh)(lanes);
}

}  // namespace pitlab::internal
#endif
