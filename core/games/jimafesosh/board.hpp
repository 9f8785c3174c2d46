// Internal. The twelve holes of Jimafesosh, and sowing on them. A lap empties one hole and drops
// its counters one by one into the holes that follow. A relay is a turn's sequence of laps: it
// goes on from the last counter's hole until a counter falls into an empty hole.
//
// Each row is a word with one byte per hole. Holes count from 0, and hole h faces hole 11 - h:
//   rows[0] = 00 00 h5 h4 h3 h2 h1 h0      rows[1] = 00 00 h11 h10 h9 h8 h7 h6
// Each lap depends on the one before, so latency sets the speed. Two general registers beat one
// vector register, which would need two transfers between register files in every lap.
#pragma once

#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <cstdint>

namespace pitlab::internal::jimafesosh {

inline constexpr int kHoles = 12;
inline constexpr int kCounters = 48;
inline constexpr int kLapLimit = 4096;  // A relay that goes on after this lap counts as endless.
inline constexpr int kLongRelay = 48;   // Most relays that last this many laps are endless.

using Rows = std::array<std::uint64_t, 2>;

inline constexpr Rows kFullRows{4 * kLowBitOfSixBytes, 4 * kLowBitOfSixBytes};

constexpr int counters_in(const Rows& rows, int hole) { return byte_at(rows[hole / 6], hole % 6); }

// In a bit set of holes, a hole has bit 8 * column + row, so that both rows fit in one word.
constexpr int bit_of(int hole) { return 8 * (hole % 6) + hole / 6; }
constexpr int hole_of(int bit) { return (bit >> 3) + 6 * (bit & 1); }
constexpr bool has_hole(std::uint64_t set, int hole) { return (set >> bit_of(hole) & 1) != 0; }

constexpr std::uint64_t occupied(const Rows& rows) {
  return nonzero_bytes(rows[0]) | nonzero_bytes(rows[1]) << 1;
}

// kOwnedHoles[owned][seat] is the bit set of the holes of `seat` when player 1 owns `owned` holes.
inline constexpr auto kOwnedHoles = [] {
  std::array<std::array<std::uint64_t, 2>, kHoles + 1> sets{};
  for (int owned = 0; owned <= kHoles; ++owned) {
    const int first = owned >= 6 ? 0 : 6 - owned;
    for (int hole = 0; hole < kHoles; ++hole) {
      const bool player_1_owns = hole >= first && hole < first + owned;
      sets[owned][player_1_owns ? 0 : 1] |= std::uint64_t{1} << bit_of(hole);
    }
  }
  return sets;
}();

// The effect of every possible lap, indexed by 64 * hole + the counters in that hole.
struct LapTable {
  static constexpr int kSize = 12 * 64;
  std::array<std::uint64_t, kSize> row0_delta;  // Wraps around to empty the lifted hole.
  std::array<std::uint64_t, kSize> row1_delta;
  std::array<std::uint16_t, kSize> next_index;  // 64 * the hole of the last counter.
  std::array<std::uint8_t, kSize> next_shift;   // 8 * the column of the last counter.
};

inline constexpr LapTable kLapTable = [] {
  LapTable table{};
  for (int hole = 0; hole < kHoles; ++hole) {
    for (int count = 0; count <= kCounters; ++count) {
      Rows delta{};
      delta[hole / 6] -= static_cast<std::uint64_t>(count) << 8 * (hole % 6);
      for (int i = hole + 1; i <= hole + count; ++i) {
        delta[i / 6 % 2] += std::uint64_t{1} << 8 * (i % 6);
      }
      const int index = 64 * hole + count;
      const int last = (hole + count) % kHoles;
      table.row0_delta[index] = delta[0];
      table.row1_delta[index] = delta[1];
      table.next_index[index] = static_cast<std::uint16_t>(64 * last);
      table.next_shift[index] = static_cast<std::uint8_t>(8 * (last % 6));
    }
  }
  return table;
}();

// Whether a relay is endless, given that it has sown `laps` laps and lifts `hole` next.
bool reaches_lap_limit(Rows rows, int hole, int laps);

// A turn in progress. The current hole is the one to lift next, or where the relay ended.
class Relay {
 public:
  Relay(const Rows& rows, int hole) : Relay(rows, hole, 8 * (hole >= 6 ? hole - 6 : hole)) {}

  // Starts from the hole whose bit_of() is `bit`, which saves a division.
  static Relay from_bit(const Rows& rows, int bit) { return {rows, hole_of(bit), bit & 56}; }

  // Sows one lap. Returns whether the last counter joined others, so that the relay goes on.
  bool sow_lap() {
    const std::uint64_t index = index_ + count_;
    row0_ += kLapTable.row0_delta[index];
    row1_ += kLapTable.row1_delta[index];
    index_ = kLapTable.next_index[index];
    shift_ = kLapTable.next_shift[index];
    count_ = read_count();
    return count_ > 1;
  }

  // Sows until the relay ends. Returns the number of laps, or 0 for an endless relay.
  int run() {
    int laps = 1;
    while (sow_lap()) {
      if (laps == kLongRelay && reaches_lap_limit(rows(), hole(), laps)) [[unlikely]]
        return 0;
      ++laps;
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
      : row0_(rows[0]), row1_(rows[1]), index_(64UL * hole), shift_(shift), count_(read_count()) {}

  [[nodiscard]] std::uint64_t read_count() const {
    // Declaring even odds makes the compiler emit a conditional move instead of a branch.
    const bool in_row1 =
        __builtin_expect_with_probability(static_cast<long>(index_ >= 6 * 64), 1, 0.5) != 0;
    return (in_row1 ? row1_ : row0_) >> shift_ & 0xff;
  }

  std::uint64_t row0_;
  std::uint64_t row1_;
  std::uint64_t index_;  // 64 * the current hole.
  std::uint64_t shift_;  // 8 * the column of the current hole.
  std::uint64_t count_;  // The counters in the current hole.
};

}  // namespace pitlab::internal::jimafesosh
