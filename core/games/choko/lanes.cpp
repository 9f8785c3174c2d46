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
  // The values of Choko::Obligation.
  static constexpr std::uint32_t kFree = 0;
  static constexpr std::uint32_t kMustPlace = 1;
  static constexpr std::uint32_t kMustRemove = 2;

 public:
  HWY_INLINE ChokoVectors(choko::Lanes& lanes, std::size_t offset)
      : lanes_(lanes), offset_(offset) {}

  HWY_INLINE void play_ply() {
    const V mine = get(lanes_.mine);
    const V theirs = get(lanes_.theirs);
    const V my_hand = get(lanes_.my_hand);
    const V their_hand = get(lanes_.their_hand);
    const V obligation = get(lanes_.obligation);
    const V empty = hn::AndNot(mine | theirs, splat(choko::kBoard));
    const M unforced = obligation == splat(kFree);
    const M removing = obligation == splat(kMustRemove);
    const V movable = hn::IfThenElseZero(unforced, mine);
    // The sticks that can move east, north, west and south, then the squares to place or remove.
    const Choice choice =
        pick({move_origins<0>(movable, theirs, empty), move_origins<1>(movable, theirs, empty),
              move_origins<2>(movable, theirs, empty), move_origins<3>(movable, theirs, empty),
              hn::IfThenElse(removing, theirs, hn::IfThenZeroElse(my_hand == splat(0), empty))});

    // The end of the game is detected one ply late, once the legal moves are known.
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
    const V now_my_hand = my_hand + hn::VecFromMask(D(), placing);  // A true mask is -1.

    const V placing_forces_reply =
        get(lanes_.placing_forces_reply) |
        hn::IfThenElseZero(steps_or_jumps, splat(lanes_.forces_only_after_move ? ~0U : 0U));
    const M must_reply =
        hn::And(hn::And(placing, unforced), (their_hand & placing_forces_reply) != splat(0));
    // Under double_capture, the player who has jumped keeps the turn, to remove a second stick.
    const M must_remove =
        hn::And(jumps, (now_theirs & splat(lanes_.double_capture ? ~0U : 0U)) != splat(0));
    put(lanes_.placing_forces_reply, placing_forces_reply);
    put(lanes_.obligation, hn::IfThenElse(must_remove, splat(kMustRemove),
                                          hn::IfThenElseZero(must_reply, splat(kMustPlace))));
    put(lanes_.quiet,
        hn::IfThenZeroElse(hn::Or(hn::Or(jumps, placing), removing), get(lanes_.quiet) + splat(1)));
    put(lanes_.mine, hn::IfThenElse(must_remove, now_mine, now_theirs));
    put(lanes_.theirs, hn::IfThenElse(must_remove, now_theirs, now_mine));
    put(lanes_.my_hand, hn::IfThenElse(must_remove, now_my_hand, their_hand));
    put(lanes_.their_hand, hn::IfThenElse(must_remove, their_hand, now_my_hand));
    // A finished lane plays on unobserved, but its seat is frozen to identify the loser.
    put(lanes_.seat, get(lanes_.seat) ^ hn::IfThenZeroElse(must_remove, playing & splat(1)));
  }

 private:
  struct Choice {
    V kind;    // A direction, or 4 for a placement, a removal or a pass.
    V square;  // A bitboard with one bit set, or none for a pass.
  };

  static HWY_INLINE V splat(std::uint32_t value) { return hn::Set(D(), value); }

  // The SIMD version of choko::shift_back.
  template <int kDirection>
  static HWY_INLINE V shift_back(V set) {
    constexpr int kShift = choko::kStrides[kDirection % 2];
    return kDirection < 2 ? hn::ShiftRight<kShift>(set) : hn::ShiftLeft<kShift>(set);
  }

  // The SIMD version of choko::move_origins.
  template <int kDirection>
  static HWY_INLINE V move_origins(V sticks, V enemies, V empty) {
    return sticks & shift_back<kDirection>(empty | (enemies & shift_back<kDirection>(empty)));
  }

  static HWY_INLINE V neighbour(V square, V direction) {
    const V shift =
        hn::IfThenElse(hn::TestBit(direction, splat(1)), splat(choko::kRankStride), splat(1));
    return hn::IfThenElse(hn::TestBit(direction, splat(2)), square >> shift, square << shift);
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
      const V lower_half_count = (sums[level] >> position) & splat((2U << level) - 1);
      const M is_in_lower_half = less_than(n, lower_half_count);
      n = n - hn::IfThenZeroElse(is_in_lower_half, lower_half_count);
      position = position + hn::IfThenZeroElse(is_in_lower_half, splat(1U << level));
    }
    return (splat(1) << position) & set;
  }

  choko::Lanes& lanes_;
  std::size_t offset_;
};

std::uint64_t advance_choko(choko::Lanes& lanes) {
  constexpr int kPliesBetweenRefills = 8;
  const hn::ScalableTag<std::uint32_t> d;
  // A ply is one long dependency chain, so the vectors are interleaved to overlap their plies.
  for (int ply = 0; ply < kPliesBetweenRefills; ++ply) {
    for (std::size_t offset = 0; offset < choko::Lanes::kCount; offset += hn::Lanes(d)) {
      ChokoVectors(lanes, offset).play_ply();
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
