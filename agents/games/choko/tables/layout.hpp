// Internal. Where each position of a Choko table has its bit.
//
// The board is cut into the outer ring and the inner nine holes, which every symmetry keeps apart.
// A table is a matrix: a row for each ring up to symmetry, and in it a slot for each filling of the
// inner holes. Slots come in eights, the images of one filling, with each image in its own word of
// a chunk. So turning a row only reorders the words of its chunks.
#pragma once

#include <pitlab/core/games/choko/board.hpp>

#include <bit>
#include <cstddef>
#include <vector>

namespace pitlab::internal::choko {

// The ring's twelve side holes, its corners, then the inner holes.
using Holes = std::uint32_t;
inline constexpr int kHoles = 25;
inline constexpr int kRingHoles = 16;
inline constexpr int kInnerHoles = 9;
inline constexpr Holes kRing = (1U << kRingHoles) - 1;
inline constexpr Holes kInner = ((1U << kHoles) - 1) & ~kRing;

Holes holes_of(Bitboard squares);
Bitboard squares_of(Holes holes);

// A table tells where the attacker can force a win against the defender.
inline constexpr int kAttacker = 0;
inline constexpr int kDefender = 1;
using Sticks = std::array<Holes, 2>;
using StickCounts = std::array<int, 2>;

// 64 fillings in each of their eight images.
using Chunk = std::uint64_t __attribute__((vector_size(64)));
inline constexpr int kChunkSlots = 512;
inline constexpr int kWidestRow = 4;
inline constexpr std::size_t kBlockChunks = 512;

// The fillings of the inner holes with given numbers of sticks.
struct Fillings {
  std::array<Chunk, kWidestRow> used;
  std::array<Chunk, kWidestRow> distinct;  // Less the repeats of a symmetric filling.
  int width;                               // In chunks.
  std::vector<Sticks> slots;  // Slot s is bit s / 8 % 64 of word s % 8 of chunk s / 512.
};

// A ring as two numbers, to which a move adds fixed amounts.
struct RingCode {
  std::int32_t sides;
  std::int32_t corners;

  RingCode operator+(RingCode other) const {
    return {sides + other.sides, corners + other.corners};
  }
  RingCode operator-(RingCode other) const {
    return {sides - other.sides, corners - other.corners};
  }
};

struct RingPlace {
  std::uint32_t row;       // Among the rings with as many sticks.
  std::uint32_t symmetry;  // It turns the ring into the row's.
  std::uint32_t weight;    // How many rings the row stands for.
  // Rows that include its twins.
  std::uint32_t first_twin;
  std::uint32_t twins;
};

// Rings are told apart by their side holes alone, so a ring whose sides are symmetric has twins.
class Geometry {
 public:
  static const Geometry& get();

  [[nodiscard]] RingCode code_of(const Sticks& sticks) const {
    return {static_cast<std::int32_t>(ternary(sticks[0] & 0xfff, sticks[1] & 0xfff)),
            static_cast<std::int32_t>((sticks[0] >> 12 & 15) | (sticks[1] >> 8 & 0xf0))};
  }
  [[nodiscard]] RingPlace place_of(RingCode code) const {
    const Side side = sides_[code.sides];
    const Corners corners = corners_[side.symmetry][code.corners];
    const std::uint32_t first = first_rows_[side.counts][corners.counts] + side.rank * corners.kin;
    const std::uint32_t row = first + corners.rank;
    if (side.images == kSymmetries) return {row, side.symmetry, side.images, row, 1};
    return {row, side.symmetry, side.images, first, corners.kin};
  }
  void prefetch(RingCode code) const { __builtin_prefetch(&sides_[code.sides]); }
  [[nodiscard]] int slot_of(const Sticks& sticks, unsigned symmetry) const;

  // Word g of a ring's row is word words_turned(symmetry)[g] of the stored one.
  [[nodiscard]] const Chunk& words_turned(int symmetry) const { return products_[symmetry]; }
  [[nodiscard]] const Fillings& fillings(StickCounts inner) const {
    return fillings_[inner[0]][inner[1]];
  }
  [[nodiscard]] std::uint32_t rows(StickCounts ring) const { return rows_[ring[0]][ring[1]]; }
  [[nodiscard]] std::vector<Sticks> rings(StickCounts ring) const;

 private:
  struct Side {
    std::uint32_t rank : 16;
    std::uint32_t counts : 8;
    std::uint32_t symmetry : 4;
    std::uint32_t images : 4;
  };
  struct alignas(4) Corners {
    std::uint8_t rank;
    std::uint8_t counts;
    std::uint8_t kin;  // How many have these counts.
  };
  static constexpr int kSideCounts = 13 * 13;
  static constexpr int kCornerCounts = 5 * 5;

  Geometry();
  void number_sides();
  void number_corners();
  void number_fillings();
  void number_rows();

  [[nodiscard]] std::uint32_t ternary(Holes first, Holes second) const {
    return ternary_[first] + 2 * ternary_[second];
  }

  std::array<Chunk, kSymmetries> products_{};
  std::array<std::array<Fillings, kInnerHoles + 1>, kInnerHoles + 1> fillings_{};
  std::array<std::uint32_t, 1 << 12> ternary_{};
  std::vector<Side> sides_;
  std::array<std::vector<Sticks>, kSideCounts> side_rows_;
  std::array<std::array<Corners, 256>, kSymmetries> corners_{};
  std::array<std::vector<Sticks>, kCornerCounts> corner_rows_;
  std::array<std::array<std::uint32_t, kCornerCounts>, kSideCounts> first_rows_{};
  std::array<std::array<std::uint32_t, kRingHoles + 1>, kRingHoles + 1> rows_{};
  std::vector<std::uint16_t> slots_;
};

// The rows whose rings have the same numbers of sticks, and so the same fillings.
struct Part {
  StickCounts ring;
  StickCounts inner;
  const Fillings* fillings;
  int width;
  std::uint32_t rows;
  std::size_t first_row;
  std::size_t first_chunk;
  std::size_t first_block;

  [[nodiscard]] std::size_t chunk_of(std::size_t row) const { return first_chunk + row * width; }
  [[nodiscard]] std::uint32_t rows_in_block() const { return kBlockChunks / width; }
};

// Consecutive rows of a part.
struct Rows {
  const Part* part;
  std::uint32_t first;
  std::uint32_t end;

  [[nodiscard]] std::size_t chunks() const { return std::size_t{end - first} * part->width; }
};

// A bit in a block, the unit in which a table is compressed.
struct Address {
  std::size_t block;
  std::size_t word;
  int bit;
};

class Layout {
 public:
  explicit Layout(StickCounts sticks);

  [[nodiscard]] StickCounts sticks() const { return sticks_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] const Part& part_with(StickCounts inner) const {
    return parts_[part_numbers_[inner[0]][inner[1]]];
  }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t chunks() const { return chunks_; }
  [[nodiscard]] std::size_t block_count() const { return blocks_; }
  [[nodiscard]] Rows block(std::size_t index) const;
  [[nodiscard]] Address address_of(const Sticks& sticks) const;

 private:
  StickCounts sticks_;
  std::vector<Part> parts_;
  std::array<std::array<std::uint8_t, kInnerHoles + 1>, kInnerHoles + 1> part_numbers_{};
  std::size_t rows_ = 0;
  std::size_t chunks_ = 0;
  std::size_t blocks_ = 0;
};

// The positions with so many sticks on the board, symmetric ones counted apart.
std::int64_t arrangements(StickCounts sticks);

}  // namespace pitlab::internal::choko
