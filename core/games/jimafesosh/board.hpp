// Internal. The twelve holes of Jimafesosh, and sowing on them.
//
// Each row is a word with a byte a hole. Holes are counted from 0 here:
//   rows[0] = 00 00 h5 h4 h3 h2 h1 h0      rows[1] = 00 00 h11 h10 h9 h8 h7 h6
// A relay is one long chain of dependent steps, so latency sets its speed. Two general registers
// beat one vector register, which would have to be crossed twice in every lap.
#pragma once

#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <cstdint>

namespace pitlab::internal::jimafesosh {

inline constexpr int kHoles = 12;
inline constexpr int kCounters = 48;
inline constexpr int kLapLimit = 4096;
inline constexpr int kLongRelay = 48;  // Most relays that last so many laps are endless.

using Rows = std::array<std::uint64_t, 2>;

inline constexpr Rows kFullRows{4 * kLowBitOfSixBytes, 4 * kLowBitOfSixBytes};

constexpr int counters_in(const Rows& rows, int hole) { return byte_at(rows[hole / 6], hole % 6); }

// A set of holes has bit 8 * column + row for each, so that both rows fit in one word.
constexpr int bit_of(int hole) { return 8 * (hole % 6) + hole / 6; }
constexpr int hole_of(int bit) { return (bit >> 3) + 6 * (bit & 1); }

constexpr std::uint64_t occupied(const Rows& rows) {
  return nonzero_bytes(rows[0]) | nonzero_bytes(rows[1]) << 1;
}

// The holes of each seat, by the number that player 1 owns.
inline constexpr auto kOwnedHoles = [] {
  std::array<std::array<std::uint64_t, 2>, kHoles + 1> sets{};
  for (int owned = 0; owned <= kHoles; ++owned) {
    const int first = owned >= 6 ? 0 : 6 - owned;
    for (int hole = 0; hole < kHoles; ++hole) {
      const bool of_player_1 = hole >= first && hole < first + owned;
      sets[owned][of_player_1 ? 0 : 1] |= std::uint64_t{1} << bit_of(hole);
    }
  }
  return sets;
}();

// What lifting and sowing does, indexed by 64 * hole + count.
struct Laps {
  static constexpr int kSize = 12 * 64;
  std::array<std::uint64_t, kSize> change0;  // Added to rows[0], wrapping where a hole is emptied.
  std::array<std::uint64_t, kSize> change1;
  std::array<std::uint16_t, kSize> next_index;  // 64 * the hole of the last counter.
  std::array<std::uint8_t, kSize> next_shift;   // 8 * its column.
};

inline constexpr Laps kLaps = [] {
  Laps laps{};
  for (int hole = 0; hole < kHoles; ++hole) {
    for (int count = 0; count <= kCounters; ++count) {
      Rows change{};
      change[hole / 6] -= static_cast<std::uint64_t>(count) << 8 * (hole % 6);
      for (int i = hole + 1; i <= hole + count; ++i) {
        change[i / 6 % 2] += std::uint64_t{1} << 8 * (i % 6);
      }
      const int index = 64 * hole + count;
      const int last = (hole + count) % kHoles;
      laps.change0[index] = change[0];
      laps.change1[index] = change[1];
      laps.next_index[index] = static_cast<std::uint16_t>(64 * last);
      laps.next_shift[index] = static_cast<std::uint8_t>(8 * (last % 6));
    }
  }
  return laps;
}();

// Whether a relay that has run for `laps`, and lifts `hole` next, is endless.
bool reaches_lap_limit(Rows rows, int hole, int laps);

// A turn in progress.
class Relay {
 public:
  Relay(const Rows& rows, int hole) : Relay(rows, hole, 8 * (hole % 6)) {}

  // From a member of a set of holes, which saves a division.
  static Relay from_bit(const Rows& rows, int bit) { return {rows, hole_of(bit), bit & 56}; }

  // Lifts and sows once. Returns whether the relay goes on.
  bool lap() {
    const std::uint64_t index = index_ + count_;
    row0_ += kLaps.change0[index];
    row1_ += kLaps.change1[index];
    index_ = kLaps.next_index[index];
    shift_ = kLaps.next_shift[index];
    count_ = held();
    return count_ > 1;
  }

  // Sows to the end. Returns the number of laps, or 0 for an endless relay.
  int run() {
    int laps = 1;
    for (; lap(); ++laps) {
      if (laps == kLongRelay && reaches_lap_limit(rows(), hole(), laps)) [[unlikely]]
        return 0;
    }
    return laps;
  }

  // Empties the hole that faces the last counter, and returns what it held.
  int capture() {
    const std::uint64_t in_row1 = -static_cast<std::uint64_t>(index_ >= 6 * 64);
    const std::uint64_t facing = std::uint64_t{0xff} << (40 - shift_);
    const std::uint64_t from0 = row0_ & facing & in_row1;
    const std::uint64_t from1 = row1_ & facing & ~in_row1;
    row0_ ^= from0;
    row1_ ^= from1;
    return static_cast<int>((from0 | from1) >> (40 - shift_));
  }

  [[nodiscard]] Rows rows() const { return {row0_, row1_}; }
  [[nodiscard]] int hole() const { return static_cast<int>(index_ / 64); }

 private:
  Relay(const Rows& rows, int hole, int shift)
      : row0_(rows[0]), row1_(rows[1]), index_(64UL * hole), shift_(shift), count_(held()) {}

  [[nodiscard]] std::uint64_t held() const {
    // Even odds make the compiler choose a conditional move over a branch.
    const bool in_row1 =
        __builtin_expect_with_probability(static_cast<long>(index_ >= 6 * 64), 1, 0.5) != 0;
    return (in_row1 ? row1_ : row0_) >> shift_ & 0xff;
  }

  std::uint64_t row0_;
  std::uint64_t row1_;
  std::uint64_t index_;
  std::uint64_t shift_;
  std::uint64_t count_;
};

}  // namespace pitlab::internal::jimafesosh
