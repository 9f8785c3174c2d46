#include <pitlab/core/games/kalah/lanes.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>

#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pitlab/core/games/kalah/lanes.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <pitlab/core/kernels/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace pitlab::internal::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

std::uint64_t advance_kalah(kalah::Lanes& /*lanes*/, std::uint64_t /*busy*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// As many of the lanes as fit one vector, held in registers. Places are numbered as the mover
// sows them: his holes, his store, then the opponent's holes.
template <int kHoles>
class KalahVectors {
  using D = hn::ScalableTag<std::int8_t>;
  using V = hn::Vec<D>;
  using M = hn::Mask<D>;
  using Row = std::array<V, kHoles>;
  static constexpr int kStore = kHoles;
  static constexpr int kPlaces = 2 * kHoles + 1;

 public:
  HWY_INLINE KalahVectors(kalah::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset), too_few_to_capture_(all(lanes.empty_capture ? -1 : 0)) {
    for_each_plane([](V& value, const std::int8_t* plane) { value = hn::Load(D(), plane); });
  }

  HWY_INLINE void store() {
    for_each_plane([](const V& value, std::int8_t* plane) { hn::Store(value, D(), plane); });
    hn::Store(margin_after(sum(mine_) - sum(theirs_)), D(), &lanes_.final_margin[offset_]);
  }

  [[nodiscard]] HWY_INLINE M playing() const { return hn::Min(sum(mine_), sum(theirs_)) > all(0); }

  HWY_INLINE void step() {
    const Lifted lifted = lift_random_hole();
    V circuits = all(0);
    const V last = wrap(lifted.place + lifted.seeds, circuits);
    // Each place gains a seed a circuit, one more if it is after the hole that was lifted, and one
    // less if it is after the last seed. Lifting gave the mover's row its one more.
    const V beyond_row = circuits + all(1);
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      mine_[i] = less_one_if(all(i) > last, mine_[i] + circuits);
      theirs_[i] = less_one_if(all(kStore + 1 + i) > last, theirs_[i] + beyond_row);
    }
    const V stored = less_one_if(lifted.place == all(kStore), beyond_row);
    margin_ = margin_after(less_one_if(all(kStore) > last, stored) + capture(last));
    change_sides_unless(last == all(kStore));
  }

 private:
  struct Lifted {
    V place;
    V seeds;
  };

  static HWY_INLINE V all(int value) { return hn::Set(D(), static_cast<std::int8_t>(value)); }

  // AVX-512 compares into masks, which are slow to turn into vectors but free to apply.
  static HWY_INLINE V less_one_if(M condition, V value) {
    if (HWY_TARGET <= HWY_AVX3) return hn::IfThenElse(condition, value - all(1), value);
    return value + hn::VecFromMask(D(), condition);
  }

  // A tree, because each step waits for the one before.
  template <int kFirst = 0, int kCount = kHoles>
  static HWY_INLINE V sum(const Row& row) {
    if constexpr (kCount == 1) {
      return row[kFirst];
    } else {
      return sum<kFirst, kCount / 2>(row) + sum<kFirst + kCount / 2, kCount - kCount / 2>(row);
    }
  }

  template <class Visit>
  HWY_INLINE void for_each_plane(Visit visit) {
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      visit(mine_[i], &lanes_.mine[i][offset_]);
      visit(theirs_[i], &lanes_.theirs[i][offset_]);
    }
    visit(seat_, &lanes_.seat[offset_]);
    visit(margin_, &lanes_.margin[offset_]);
  }

  // The margin once the mover has banked `gain` more than the opponent.
  [[nodiscard]] HWY_INLINE V margin_after(V gain) const {
    return hn::IfThenElse(seat_ == all(0), margin_ + gain, margin_ - gain);
  }

  // Empties one of the mover's holes, uniform among those with seeds, and adds a seed to each of
  // his holes after it. A finished lane lifts nothing from the store, which changes nothing.
  HWY_INLINE Lifted lift_random_hole() {
    Row filled;
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) filled[i] = hn::Min(mine_[i], all(1));
    const V pick = hn::IfThenElse(
        sum(theirs_) > all(0), random_below(D(), lanes_.random, offset_, sum(filled)), all(kHoles));
    Row seeds;
    V place = all(kStore);
    V filled_so_far = all(0);
    M after = hn::MaskFromVec(all(0));
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      filled_so_far += filled[i];
      const M reached = filled_so_far > pick;
      seeds[i] = hn::IfThenElseZero(hn::AndNot(after, reached), mine_[i]);
      mine_[i] = hn::IfThenElse(after, mine_[i] + all(1), mine_[i] - seeds[i]);
      place = less_one_if(reached, place);
      after = reached;
    }
    return {place, sum(seeds)};
  }

  // The place at a distance from place 0, by long division. Adds the whole circuits on the way, of
  // which there are at most five.
  static HWY_INLINE V wrap(V distance, V& circuits) {
    const hn::RebindToUnsigned<D> bytes;
#pragma GCC unroll 3
    for (int bit = 2; bit >= 0; --bit) {
      const V shorter = distance - all(kPlaces << bit);
      circuits += hn::IfThenZeroElse(shorter < all(0), all(1 << bit));
      distance =
          hn::BitCast(D(), hn::Min(hn::BitCast(bytes, distance), hn::BitCast(bytes, shorter)));
    }
    return distance;
  }

  // Returns the seeds taken, the last seed among them.
  HWY_INLINE V capture(V last) {
    Row taken;
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      V& facing = theirs_[kHoles - 1 - i];
      const M captures =
          hn::And(hn::And(last == all(i), mine_[i] == all(1)), facing > too_few_to_capture_);
      taken[i] = hn::IfThenElseZero(captures, facing + all(1));
      mine_[i] = hn::IfThenZeroElse(captures, mine_[i]);
      facing = hn::IfThenZeroElse(captures, facing);
    }
    return sum(taken);
  }

  HWY_INLINE void change_sides_unless(M again) {
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      const V mine = mine_[i];
      mine_[i] = hn::IfThenElse(again, mine, theirs_[i]);
      theirs_[i] = hn::IfThenElse(again, theirs_[i], mine);
    }
    seat_ ^= hn::IfThenZeroElse(again, all(1));
  }

  kalah::Lanes& lanes_;
  std::size_t offset_;
  V too_few_to_capture_;
  Row mine_;
  Row theirs_;
  V seat_;
  V margin_;
};

template <int kHoles>
std::uint64_t advance_kalah_with(kalah::Lanes& lanes, std::uint64_t busy) {
  if constexpr (kHoles > 1) {
    if (lanes.holes < kHoles) return advance_kalah_with<kHoles - 1>(lanes, busy);
  }
  constexpr int kStepsBetweenRefills = 8;
  const hn::ScalableTag<std::int8_t> d;
  const std::uint64_t one_vector = ~std::uint64_t{0} >> (64 - hn::Lanes(d));
  std::uint64_t playing = 0;
  for (std::size_t offset = 0; offset < kalah::Lanes::kCount; offset += hn::Lanes(d)) {
    if ((busy >> offset & one_vector) == 0) continue;
    KalahVectors<kHoles> games(lanes, offset);
#pragma GCC unroll 1
    for (int step = 0; step < kStepsBetweenRefills; ++step) games.step();
    games.store();
    playing |= lane_bits(d, games.playing()) << offset;
  }
  return playing;
}

std::uint64_t advance_kalah(kalah::Lanes& lanes, std::uint64_t busy) {
  return advance_kalah_with<kalah::Lanes::kMaxHoles>(lanes, busy);
}

#endif

}  // namespace pitlab::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitlab::internal {

HWY_EXPORT(advance_kalah);

std::uint64_t kalah::advance_lanes(Lanes& lanes, std::uint64_t busy) {
  return HWY_DYNAMIC_DISPATCH(advance_kalah)(lanes, busy);
}

}  // namespace pitlab::internal
#endif
