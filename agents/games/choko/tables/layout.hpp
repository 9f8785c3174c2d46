// Internal. The indexing scheme of Choko's endgame tables, which maps each position to a bit.
//
// The board is split into the outer ring and the inner nine holes, which no symmetry mixes. A table
// is a bit matrix, with a row for each arrangement of the ring up to symmetry and a column for each
// arrangement ("filling") of the inner holes. The eight symmetric images of a filling lie in the
// eight words of one chunk, so applying a symmetry to a row only reorders its words.
//
// Choko's pieces are called sticks, and its squares holes.
#pragma once

#include <pitlab/core/games/choko/board.hpp>

#include <bit>
#include <cstddef>
#include <vector>

namespace pitlab::internal::choko {

// A set of holes. Bits 0-11 are the ring's edges, 12-15 its corners and 16-24 the inner holes.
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
using Sticks = std::array<Holes, 2>;  // The holes occupied by the attacker and by the defender.
using StickCounts = std::array<int, 2>;

// 512 columns of a row. Column c is bit c / 8 % 64 of word c % 8 of the row's chunk c / 512.
using Chunk = std::uint64_t __attribute__((vector_size(64)));
inline constexpr int kChunkColumns = 512;
inline constexpr int kMaxRowChunks = 4;
inline constexpr std::size_t kBlockChunks = 512;  // A block of rows is compressed as one unit.
inline constexpr unsigned kIdentity = 0;          // The symmetry that moves no hole.

// The columns for the inner holes when they hold given numbers of sticks.
struct Fillings {
  std::array<Chunk, kMaxRowChunks> used;      // The bits that stand for a column.
  std::array<Chunk, kMaxRowChunks> distinct;  // `used`, without repeats of a symmetric filling.
  int width;                                  // Chunks in a row.
  std::vector<Sticks> columns;                // The filling of each column.
};

// A ring's edge holes in base 3 and its corners as bits. A move adds a fixed amount to each.
struct RingCode {
  std::int32_t edges;
  std::int32_t corners;

  RingCode operator+(RingCode other) const {
    return {edges + other.edges, corners + other.corners};
  }
  RingCode operator-(RingCode other) const {
    return {edges - other.edges, corners - other.corners};
  }
};

struct RingIndex {
  std::uint32_t row;       // Among the rings with the same numbers of sticks.
  std::uint32_t symmetry;  // Maps the ring to the row's canonical ring.
  std::uint32_t weight;    // How many rings the row stands for.
  // A range of rows that includes every row whose ring is a symmetric image of this one.
  std::uint32_t first_image_row;
  std::uint32_t image_rows;
};

// Lookup tables from rings to rows and from fillings to columns. A ring is made canonical by its
// edge holes alone, so if those are symmetric, the ring's images may have several rows.
class BoardIndexer {
 public:
  static const BoardIndexer& get();

  [[nodiscard]] RingCode code_of(const Sticks& sticks) const {
    return {static_cast<std::int32_t>(ternary(sticks[0] & 0xfff, sticks[1] & 0xfff)),
            static_cast<std::int32_t>((sticks[0] >> 12 & 15) | (sticks[1] >> 8 & 0xf0))};
  }
  [[nodiscard]] RingIndex index_of(RingCode code) const {
    const Edges edges = edges_[code.edges];
    const Corners corners = corners_[edges.symmetry][code.corners];
    const std::uint32_t first =
        first_rows_[edges.counts][corners.counts] + edges.ordinal * corners.total;
    const std::uint32_t row = first + corners.ordinal;
    if (edges.images == kSymmetries) return {row, edges.symmetry, edges.images, row, 1};
    return {row, edges.symmetry, edges.images, first, corners.total};
  }
  void prefetch(RingCode code) const { __builtin_prefetch(&edges_[code.edges]); }
  // The column of the inner sticks after `symmetry` is applied to them.
  [[nodiscard]] int column_of(const Sticks& sticks, unsigned symmetry) const;

  // For a ring with this RingIndex::symmetry, word w of a chunk is stored in word_order()[w].
  [[nodiscard]] const Chunk& word_order(int symmetry) const { return products_[symmetry]; }
  [[nodiscard]] const Fillings& fillings(StickCounts inner) const {
    return fillings_[inner[0]][inner[1]];
  }
  [[nodiscard]] std::uint32_t rows(StickCounts ring) const { return rows_[ring[0]][ring[1]]; }
  // The canonical ring of each row with these numbers of sticks.
  [[nodiscard]] std::vector<Sticks> rings(StickCounts ring) const;

 private:
  // `counts` encodes the two players' numbers of sticks, in base 13 for the edges and base 5 for
  // the corners. `ordinal` numbers the arrangements that have the same counts.
  struct Edges {
    std::uint32_t ordinal : 16;
    std::uint32_t counts : 8;
    std::uint32_t symmetry : 4;
    std::uint32_t images : 4;
  };
  struct alignas(4) Corners {
    std::uint8_t ordinal;
    std::uint8_t counts;
    std::uint8_t total;  // How many arrangements have these counts.
  };
  static constexpr int kEdgeCounts = 13 * 13;
  static constexpr int kCornerCounts = 5 * 5;

  BoardIndexer();
  void number_edges();
  void number_corners();
  void number_fillings();
  void number_rows();

  [[nodiscard]] std::uint32_t ternary(Holes first, Holes second) const {
    return ternary_[first] + 2 * ternary_[second];
  }

  std::array<Chunk, kSymmetries> products_{};  // The composition of each two symmetries.
  std::array<std::array<Fillings, kInnerHoles + 1>, kInnerHoles + 1> fillings_{};
  std::array<std::uint32_t, 1 << 12> ternary_{};
  std::vector<Edges> edges_;  // By ternary code.
  std::array<std::vector<Sticks>, kEdgeCounts> edge_rows_;
  std::array<std::array<Corners, 256>, kSymmetries> corners_{};  // By symmetry and code.
  std::array<std::vector<Sticks>, kCornerCounts> corner_rows_;
  std::array<std::array<std::uint32_t, kCornerCounts>, kEdgeCounts> first_rows_{};
  std::array<std::array<std::uint32_t, kRingHoles + 1>, kRingHoles + 1> rows_{};
  std::vector<std::array<std::uint16_t, kSymmetries>> inner_images_;
  std::vector<std::uint16_t> columns_;  // By the inner holes' ternary code.
};

// The rows of a table whose rings have the same numbers of sticks, and so the same columns.
struct Slice {
  StickCounts ring;
  StickCounts inner;
  const Fillings* fillings;
  int width;  // Chunks in a row.
  std::uint32_t rows;
  std::size_t first_row;
  std::size_t first_chunk;
  std::size_t first_block;

  [[nodiscard]] std::size_t chunk_of(std::size_t row) const { return first_chunk + row * width; }
  [[nodiscard]] std::uint32_t rows_in_block() const { return kBlockChunks / width; }
};

// Consecutive rows of a slice.
struct RowRange {
  const Slice* slice;
  std::uint32_t first;
  std::uint32_t end;

  [[nodiscard]] std::size_t chunks() const { return std::size_t{end - first} * slice->width; }
};

// Where a position's bit is stored.
struct Address {
  std::size_t block;
  std::size_t word;
  int bit;
};

// The slices and blocks of a table with given numbers of sticks on the board.
class Layout {
 public:
  explicit Layout(StickCounts sticks);

  [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }
  [[nodiscard]] const Slice& slice_with(StickCounts inner) const {
    return slices_[slice_numbers_[inner[0]][inner[1]]];
  }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t chunks() const { return chunks_; }
  [[nodiscard]] std::size_t block_count() const { return blocks_; }
  [[nodiscard]] RowRange block(std::size_t index) const;
  [[nodiscard]] Address address_of(const Sticks& sticks) const;

 private:
  std::vector<Slice> slices_;
  std::array<std::array<std::uint8_t, kInnerHoles + 1>, kInnerHoles + 1> slice_numbers_{};
  std::size_t rows_ = 0;
  std::size_t chunks_ = 0;
  std::size_t blocks_ = 0;
};

// The number of positions with these sticks on the board, without reduction by symmetry.
std::int64_t position_count(StickCounts sticks);

}  // namespace pitlab::internal::choko
