// SIMD playouts of Jimafesosh. Highway compiles this file once for each instruction set.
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

// Highway needs a definition for its fallback target, which play_in_lanes never calls.
std::uint64_t advance_jimafesosh(jimafesosh::Lanes& /*lanes*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// One vector's worth of the lanes, held in registers. Each lap depends on the one before, so
// latency sets the speed: sums and selections over the holes are trees rather than chains.
class RoundVectors {
  using D = hn::ScalableTag<std::int8_t>;
  using V = hn::Vec<D>;
  using M = hn::Mask<D>;
  static constexpr int kNoHole = 12;

 public:
  HWY_INLINE RoundVectors(jimafesosh::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset), quiet_limit_(splat(lanes.quiet_limit)) {
    for_each_field([](V& value, const std::int8_t* field) { value = hn::Load(D(), field); });
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) player_1_owns_[i] = splat(lanes.player_1_owns[i]);
  }

  HWY_INLINE void store() {
    for_each_field([](const V& value, std::int8_t* field) { hn::Store(value, D(), field); });
    V to_player_1 = splat(0);
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) to_player_1 |= holes_[i] & splat(lanes_.player_1_gets_last[i]);
    const V last_counter_margin =
        hn::IfThenElseZero(counters_left_ == splat(1), to_player_1 + to_player_1 - splat(1));
    hn::Store(margin_ + last_counter_margin, D(), &lanes_.final_margin[offset_]);
  }

  HWY_INLINE void play_lap() {
    const M playing = hn::MaskFromVec(playing_);
    // A pass or an idle lane gets kNoHole, which sows nothing.
    const V from = hn::IfThenElse(hn::And(playing, relay_hole_ < splat(0)), random_hole(),
                                  hn::IfThenElse(playing, relay_hole_, splat(kNoHole)));
    const M sows = from < splat(kNoHole);
    const V last = sow(from, hn::IfThenElseZero(sows, counters_at(from)));

    const V landed = counters_at(last);
    const M goes_on = hn::And(sows, landed > splat(1));
    // The facing hole does not depend on `landed`, so that both holes are read in parallel.
    const V facing = hn::IfThenElse(sows, splat(11) - last, splat(kNoHole));
    const V captures = hn::VecFromMask(D(), landed < splat(2));
    const V taken = hn::IfThenElseZero(sows, counters_at</*kFacing=*/true>(last)) & captures;
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      holes_[i] = hn::IfThenElse(facing == splat(i), hn::AndNot(captures, holes_[i]), holes_[i]);
    }

    relay_hole_ = hn::IfThenElse(goes_on, last, splat(-1));
    laps_ = hn::IfThenElseZero(goes_on, laps_ + splat(1));
    const M round_over = end_turn(hn::AndNot(goes_on, playing), taken);
    playing_ = hn::IfThenZeroElse(round_over, playing_);
  }

 private:
  static HWY_INLINE V splat(int value) { return hn::Set(D(), static_cast<std::int8_t>(value)); }
  static HWY_INLINE V look_up(const std::array<std::int8_t, 16>& table, V index) {
    return hn::TableLookupBytes(hn::LoadDup128(D(), table.data()), index);
  }

  // -1 where hole > other, and otherwise 0. AVX-512 compares into mask registers, which are slow to
  // turn into vectors, so it uses a table. (In Highway, older targets have higher numbers.)
  static HWY_INLINE V is_after(int hole, V other) {
    if (HWY_TARGET > HWY_AVX3) return hn::VecFromMask(D(), splat(hole) > other);
    alignas(16) static constexpr auto kIsBelow = [] {
      std::array<std::array<std::int8_t, 16>, 13> below{};
      for (int i = 0; i < 13; ++i) std::fill_n(below[i].begin(), i, -1);
      return below;
    }();
    return look_up(kIsBelow[hole], other);
  }

  template <class Visit>
  HWY_INLINE void for_each_field(Visit visit) {
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) visit(holes_[i], &lanes_.holes[i][offset_]);
    visit(playing_, &lanes_.playing[offset_]);
    visit(relay_hole_, &lanes_.relay_hole[offset_]);
    visit(seat_, &lanes_.seat[offset_]);
    visit(margin_, &lanes_.margin[offset_]);
    visit(counters_left_, &lanes_.counters_left[offset_]);
    visit(turns_to_stall_, &lanes_.turns_to_stall[offset_]);
    visit(laps_, &lanes_.laps[offset_]);
  }

  // The counters in `hole`, or with kFacing in the hole opposite, selected by the bits of `hole`.
  template <bool kFacing = false>
  [[nodiscard]] HWY_INLINE V counters_at(V hole) const {
    const M odd = hn::TestBit(hole, splat(1));
    const M second_pair = hn::TestBit(hole, splat(2));
    std::array<V, 3> groups;
#pragma GCC unroll 3
    for (int group = 0; group < 3; ++group) {
      const int first = kFacing ? 11 - 4 * group : 4 * group;
      constexpr int kNext = kFacing ? -1 : 1;
      groups[group] = hn::IfThenElse(
          second_pair, hn::IfThenElse(odd, holes_[first + 3 * kNext], holes_[first + 2 * kNext]),
          hn::IfThenElse(odd, holes_[first + kNext], holes_[first]));
    }
    return hn::IfThenElse(hole > splat(7), groups[2],
                          hn::IfThenElse(hole > splat(3), groups[1], groups[0]));
  }

  // Picks uniformly among the mover's nonempty holes. Returns kNoHole where there is none.
  HWY_INLINE V random_hole() {
    // Prefix sums of the playable holes, restarting in each group of four holes.
    std::array<V, 12> prefix;
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) prefix[i] = hn::Min(holes_[i], player_1_owns_[i] ^ seat_);
#pragma GCC unroll 3
    for (int i = 0; i < 12; i += 4) {
      prefix[i + 1] += prefix[i];
      prefix[i + 3] = prefix[i + 1] + (prefix[i + 2] + prefix[i + 3]);
      prefix[i + 2] += prefix[i + 1];
    }
    const V first_eight = prefix[3] + prefix[7];
    const V count = first_eight + prefix[11];
    const V pick = random_below(D(), lanes_.random, offset_, count);
    const M in_first = prefix[3] > pick;
    const M in_first_two = first_eight > pick;
    const V within = pick - select_group(in_first, in_first_two, splat(0), prefix[3], first_eight);
    V hole = select_group(in_first, in_first_two, splat(3), splat(7),
                          hn::IfThenElse(count == splat(0), splat(kNoHole), splat(11)));
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const V so_far =
          select_group(in_first, in_first_two, prefix[i], prefix[4 + i], prefix[8 + i]);
      hole += hn::VecFromMask(D(), so_far > within);
    }
    return hole;
  }

  static HWY_INLINE V select_group(M in_first, M in_first_two, V first, V second, V third) {
    return hn::IfThenElse(in_first, first, hn::IfThenElse(in_first_two, second, third));
  }

  // Empties hole `from` and sows `count` counters. Returns the hole where the last one falls.
  HWY_INLINE V sow(V from, V count) {
    // Indexed by n / 4, these tables give n / 12 and 12 * (n / 12).
    alignas(16) static constexpr std::array<std::int8_t, 16> kCircuits{0, 0, 0, 1, 1, 1, 2, 2,
                                                                       2, 3, 3, 3, 4, 4, 4, 5};
    alignas(16) static constexpr std::array<std::int8_t, 16> kCircuitHoles{
        0, 0, 0, 12, 12, 12, 24, 24, 24, 36, 36, 36, 48, 48, 48, 60};
    const V unwrapped_hole = from + count;
    const V quarter =
        hn::BitCast(D(), hn::ShiftRight<2>(hn::BitCast(hn::RebindToUnsigned<D>(), unwrapped_hole)));
    const V circuits = look_up(kCircuits, quarter);
    const V last = unwrapped_hole - look_up(kCircuitHoles, quarter);
    // Each hole gains one counter per circuit, plus one if it is after `from`, minus one if it is
    // after `last`. Sowing from kNoHole wrongly gives hole 0 a counter, which is taken back below.
    V after_from = splat(0);
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      const V next_after_from = is_after(i + 1, from);
      const V kept = hn::AndNot(after_from ^ next_after_from, holes_[i]);
      holes_[i] = kept - after_from + circuits + is_after(i, last);
      after_from = next_after_from;
    }
    holes_[0] += hn::VecFromMask(D(), from == splat(kNoHole));
    return last;
  }

  // Ends the turn in the lanes of `turn_ends`. Returns the lanes whose round is over. Adding a mask
  // as a vector subtracts one where the mask is true.
  HWY_INLINE M end_turn(M turn_ends, V taken) {
    counters_left_ -= taken;
    turns_to_stall_ = hn::IfThenElse(taken > splat(0), quiet_limit_,
                                     turns_to_stall_ + hn::VecFromMask(D(), turn_ends));
    margin_ += hn::IfThenElse(seat_ == splat(0), taken, splat(0) - taken);
    seat_ ^= hn::IfThenElseZero(turn_ends, splat(1));
    return hn::Or(counters_left_ < splat(2), turns_to_stall_ == splat(0));
  }

  jimafesosh::Lanes& lanes_;
  std::size_t offset_;
  V quiet_limit_;
  std::array<V, 12> player_1_owns_;
  std::array<V, 12> holes_;
  V playing_;
  V relay_hole_;
  V seat_;
  V margin_;
  V counters_left_;
  V turns_to_stall_;
  V laps_;
};

std::uint64_t advance_jimafesosh(jimafesosh::Lanes& lanes) {
  constexpr int kLapsBetweenRefills = 8;
  const hn::ScalableTag<std::int8_t> d;
  std::uint64_t playing = 0;
  for (std::size_t offset = 0; offset < jimafesosh::Lanes::kCount; offset += hn::Lanes(d)) {
    if (hn::AllFalse(d, hn::MaskFromVec(hn::Load(d, &lanes.playing[offset])))) continue;
    RoundVectors rounds(lanes, offset);
    for (int lap = 0; lap < kLapsBetweenRefills; ++lap) rounds.play_lap();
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
