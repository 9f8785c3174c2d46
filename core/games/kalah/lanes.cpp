// SIMD playouts of Kalah. Highway compiles this file once for each instruction set.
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

// Highway needs a definition for its fallback target, which play_in_lanes never calls.
std::uint64_t advance_kalah(kalah::Lanes& /*lanes*/, std::uint64_t /*busy*/) {
  throw std::logic_error("the scalar kernel does not use lanes");
}

#else

// One vector's worth of the lanes, held in registers. Pits are numbered in the mover's sowing
// order: the mover's holes, the mover's store, then the opponent's holes.
template <int kHoles>
class KalahVectors {
  using D = hn::ScalableTag<std::int8_t>;
  using V = hn::Vec<D>;
  using M = hn::Mask<D>;
  using Row = std::array<V, kHoles>;
  static constexpr int kStore = kHoles;
  static constexpr int kPits = 2 * kHoles + 1;

 public:
  HWY_INLINE KalahVectors(kalah::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset), too_few_to_capture_(splat(lanes.empty_capture ? -1 : 0)) {
    for_each_field([](V& value, const std::int8_t* field) { value = hn::Load(D(), field); });
  }

  HWY_INLINE void store() {
    for_each_field([](const V& value, std::int8_t* field) { hn::Store(value, D(), field); });
    hn::Store(margin_after(sum(mine_) - sum(theirs_)), D(), &lanes_.final_margin[offset_]);
  }

  [[nodiscard]] HWY_INLINE M playing() const {
    return hn::Min(sum(mine_), sum(theirs_)) > splat(0);
  }

  HWY_INLINE void play_ply() {
    const Lifted lifted = lift_random_hole();
    V circuits = splat(0);
    const V last = divide_by_pits(lifted.pit + lifted.seeds, circuits);
    // Each pit gains one seed per circuit, plus one if it follows the lifted hole, minus one if it
    // follows `last`. lift_random_hole has already added the plus one to the mover's row.
    const V beyond_row = circuits + splat(1);
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      mine_[i] = decrement_if(splat(i) > last, mine_[i] + circuits);
      theirs_[i] = decrement_if(splat(kStore + 1 + i) > last, theirs_[i] + beyond_row);
    }
    const V stored = decrement_if(lifted.pit == splat(kStore), beyond_row);
    margin_ = margin_after(decrement_if(splat(kStore) > last, stored) + capture(last));
    change_sides_unless(last == splat(kStore));
  }

 private:
  struct Lifted {
    V pit;    // The hole that was emptied, or kStore in a finished lane.
    V seeds;  // The seeds that it held.
  };

  static HWY_INLINE V splat(int value) { return hn::Set(D(), static_cast<std::int8_t>(value)); }

  // AVX-512 compares into mask registers, which are slow to turn into vectors but free to apply.
  static HWY_INLINE V decrement_if(M condition, V value) {
    if (HWY_TARGET <= HWY_AVX3) return hn::IfThenElse(condition, value - splat(1), value);
    return value + hn::VecFromMask(D(), condition);
  }

  // Adds as a tree rather than a chain, because latency sets the speed of a ply.
  template <int kFirst = 0, int kCount = kHoles>
  static HWY_INLINE V sum(const Row& row) {
    if constexpr (kCount == 1) {
      return row[kFirst];
    } else {
      return sum<kFirst, kCount / 2>(row) + sum<kFirst + kCount / 2, kCount - kCount / 2>(row);
    }
  }

  template <class Visit>
  HWY_INLINE void for_each_field(Visit visit) {
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      visit(mine_[i], &lanes_.mine[i][offset_]);
      visit(theirs_[i], &lanes_.theirs[i][offset_]);
    }
    visit(seat_, &lanes_.seat[offset_]);
    visit(margin_, &lanes_.margin[offset_]);
  }

  // The first player's lead once the mover has banked `gain` more seeds than the opponent.
  [[nodiscard]] HWY_INLINE V margin_after(V gain) const {
    return hn::IfThenElse(seat_ == splat(0), margin_ + gain, margin_ - gain);
  }

  // Empties a uniformly random nonempty hole of the mover's, and adds a seed to each later hole in
  // that row. A finished lane lifts no seeds from the store, which changes nothing.
  HWY_INLINE Lifted lift_random_hole() {
    Row filled;
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) filled[i] = hn::Min(mine_[i], splat(1));
    const V pick =
        hn::IfThenElse(sum(theirs_) > splat(0),
                       random_below(D(), lanes_.random, offset_, sum(filled)), splat(kHoles));
    Row seeds;
    V pit = splat(kStore);
    V filled_so_far = splat(0);
    M is_after_lifted = hn::MaskFromVec(splat(0));
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      filled_so_far += filled[i];
      const M reached = filled_so_far > pick;
      seeds[i] = hn::IfThenElseZero(hn::AndNot(is_after_lifted, reached), mine_[i]);
      mine_[i] = hn::IfThenElse(is_after_lifted, mine_[i] + splat(1), mine_[i] - seeds[i]);
      pit = decrement_if(reached, pit);
      is_after_lifted = reached;
    }
    return {pit, sum(seeds)};
  }

  // Long division by kPits. Returns the remainder, and adds the quotient (0 to 5) to `circuits`.
  static HWY_INLINE V divide_by_pits(V unwrapped_pit, V& circuits) {
    const hn::RebindToUnsigned<D> bytes;
#pragma GCC unroll 3
    for (int bit = 2; bit >= 0; --bit) {
      const V reduced = unwrapped_pit - splat(kPits << bit);
      circuits += hn::IfThenZeroElse(reduced < splat(0), splat(1 << bit));
      // As an unsigned byte, a negative `reduced` is large, so the minimum leaves it out.
      unwrapped_pit =
          hn::BitCast(D(), hn::Min(hn::BitCast(bytes, unwrapped_pit), hn::BitCast(bytes, reduced)));
    }
    return unwrapped_pit;
  }

  // Makes any capture by a last seed in pit `last`. Returns the seeds taken, that seed included.
  HWY_INLINE V capture(V last) {
    Row taken;
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      V& facing = theirs_[kHoles - 1 - i];
      const M captures =
          hn::And(hn::And(last == splat(i), mine_[i] == splat(1)), facing > too_few_to_capture_);
      taken[i] = hn::IfThenElseZero(captures, facing + splat(1));
      mine_[i] = hn::IfThenZeroElse(captures, mine_[i]);
      facing = hn::IfThenZeroElse(captures, facing);
    }
    return sum(taken);
  }

  HWY_INLINE void change_sides_unless(M extra_turn) {
#pragma GCC unroll 6
    for (int i = 0; i < kHoles; ++i) {
      const V mine = mine_[i];
      mine_[i] = hn::IfThenElse(extra_turn, mine, theirs_[i]);
      theirs_[i] = hn::IfThenElse(extra_turn, theirs_[i], mine);
    }
    seat_ ^= hn::IfThenZeroElse(extra_turn, splat(1));
  }

  kalah::Lanes& lanes_;
  std::size_t offset_;
  V too_few_to_capture_;  // A capture needs more seeds than this in the facing hole.
  Row mine_;
  Row theirs_;
  V seat_;
  V margin_;
};

// Recurses down to the instantiation whose kHoles equals lanes.holes.
template <int kHoles>
std::uint64_t advance_kalah_with(kalah::Lanes& lanes, std::uint64_t busy) {
  if constexpr (kHoles > 1) {
    if (lanes.holes < kHoles) return advance_kalah_with<kHoles - 1>(lanes, busy);
  }
  constexpr int kPliesBetweenRefills = 8;
  const hn::ScalableTag<std::int8_t> d;
  const std::uint64_t one_vector = ~std::uint64_t{0} >> (64 - hn::Lanes(d));
  std::uint64_t playing = 0;
  for (std::size_t offset = 0; offset < kalah::Lanes::kCount; offset += hn::Lanes(d)) {
    if ((busy >> offset & one_vector) == 0) continue;
    KalahVectors<kHoles> games(lanes, offset);
#pragma GCC unroll 1
    for (int ply = 0; ply < kPliesBetweenRefills; ++ply) games.play_ply();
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
