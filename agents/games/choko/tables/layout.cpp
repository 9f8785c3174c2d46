// Builds the maps from rings to rows and from fillings to columns. layout.hpp has the terms.
#include <pitlab/agents/games/choko/tables/layout.hpp>
#include <pitlab/agents/solvers/combinations.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <algorithm>

namespace pitlab::internal::choko {
namespace {

// The ring's edges are numbered round the board, so that nearby rows differ in one area.
constexpr std::array<int, kHoles> kSquareOfHole{6, 1,  2,  3, 10, 16, 22, 27, 26, 25, 18, 12, 0,
                                                4, 28, 24, 7, 8,  9,  13, 14, 15, 19, 20, 21};

// Converts the five bits of each rank of a bitboard to a set of holes.
constexpr auto kHolesOfRank = [] {
  std::array<std::array<Holes, 32>, 5> holes{};
  for (int hole = 0; hole < kHoles; ++hole) {
    const int square = kSquareOfHole[hole];
    for (Bitboard bits = 0; bits < 32; ++bits)
      holes[square / kRankStride][bits] |= (bits >> square % kRankStride & 1) << hole;
  }
  return holes;
}();

Holes transformed(Holes holes, int symmetry) {
  return holes_of(transform(squares_of(holes), symmetry));
}

// The symmetric images of each subset of `count` consecutive holes, with hole `first` as bit 0.
std::vector<std::array<std::uint16_t, kSymmetries>> images_of_sets(int first, int count) {
  std::vector<std::array<std::uint16_t, kSymmetries>> images(1U << count);
  for (Holes set = 0; set < images.size(); ++set) {
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry)
      images[set][symmetry] =
          static_cast<std::uint16_t>(transformed(set << first, symmetry) >> first);
  }
  return images;
}

// Calls visit(first, second) with both players' sticks for each way to fill the holes, counting up
// in base 3: a hole's digit is 1 if it is in `first`, and 2 if it is in `second`.
template <class Visit>
void for_each_filling(int holes, Visit visit) {
  for (Holes first = 0, second = 0; first < 1U << holes;) {
    visit(first, second);
    const Holes digit = ~second & (second + 1);
    second = (second & ~(digit - 1)) | (first & digit);
    first ^= digit;
  }
}

}  // namespace

Holes holes_of(Bitboard squares) {
  Holes holes = 0;
  for (int rank = 0; rank < 5; ++rank)
    holes |= kHolesOfRank[rank][squares >> kRankStride * rank & 31];
  return holes;
}

Bitboard squares_of(Holes holes) {
  Bitboard squares = 0;
  for_each_bit(holes, [&](int hole) { squares |= 1U << kSquareOfHole[hole]; });
  return squares;
}

const BoardIndexer& BoardIndexer::get() {
  static const BoardIndexer indexer;
  return indexer;
}

BoardIndexer::BoardIndexer() : inner_images_(images_of_sets(kRingHoles, kInnerHoles)) {
  for (Holes set = 1; set < ternary_.size(); ++set)
    ternary_[set] = 3 * ternary_[set >> 1] + (set & 1);
  // Only the identity fixes the first hole, so that hole's image identifies a symmetry.
  for (int outer = 0; outer < kSymmetries; ++outer) {
    for (int inner = 0; inner < kSymmetries; ++inner) {
      int product = 0;
      while (transformed(1, product) != transformed(transformed(1, inner), outer)) ++product;
      products_[outer][inner] = product;
    }
  }
  number_edges();
  number_corners();
  number_fillings();
  number_rows();
}

void BoardIndexer::number_edges() {
  const auto images = images_of_sets(0, 12);
  edges_.resize(ternary(0, 0xfff) + 1);
  for_each_filling(12, [&](Holes first, Holes second) {
    if (edges_[ternary(first, second)].images != 0) return;
    const auto image = [&](int symmetry) {
      return ternary(images[first][symmetry], images[second][symmetry]);
    };
    std::uint32_t fixed_by = 0;
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry)
      fixed_by += static_cast<std::uint32_t>(image(symmetry) == image(0));
    const std::uint32_t counts = 13 * std::popcount(first) + std::popcount(second);
    const auto ordinal = static_cast<std::uint32_t>(edge_rows_[counts].size());
    edge_rows_[counts].push_back({first, second});
    // The identity comes last, so that a canonical ring maps to itself by the identity.
    for (int symmetry = kSymmetries - 1; symmetry >= 0; --symmetry) {
      std::uint32_t inverse = 0;
      while (products_[inverse][symmetry] != kIdentity) ++inverse;
      edges_[image(symmetry)] = {ordinal, counts, inverse, kSymmetries / fixed_by};
    }
  });
}

void BoardIndexer::number_corners() {
  const auto images = images_of_sets(12, 4);
  for_each_filling(4, [&](Holes first, Holes second) {
    const auto counts = static_cast<std::uint8_t>(5 * std::popcount(first) + std::popcount(second));
    corners_[0][first | second << 4] = {static_cast<std::uint8_t>(corner_rows_[counts].size()),
                                        counts, 0};
    corner_rows_[counts].push_back({first << 12, second << 12});
  });
  for (Corners& corners : corners_[0])
    corners.total = static_cast<std::uint8_t>(corner_rows_[corners.counts].size());
  for (int symmetry = 1; symmetry < kSymmetries; ++symmetry) {
    for_each_filling(4, [&](Holes first, Holes second) {
      corners_[symmetry][first | second << 4] =
          corners_[0][images[first][symmetry] | images[second][symmetry] << 4];
    });
  }
}

void BoardIndexer::number_fillings() {
  constexpr std::uint16_t kUnnumbered = 0xffff;
  columns_.assign(ternary(0, (1U << kInnerHoles) - 1) + 1, kUnnumbered);
  for_each_filling(kInnerHoles, [&](Holes first, Holes second) {
    if (columns_[ternary(first, second)] != kUnnumbered) return;
    Fillings& fillings = fillings_[std::popcount(first)][std::popcount(second)];
    const std::size_t chunk = fillings.columns.size() / kChunkColumns;
    const std::uint64_t bit = std::uint64_t{1} << fillings.columns.size() / kSymmetries % 64;
    fillings.width = static_cast<int>(chunk) + 1;
    for (int symmetry = 0; symmetry < kSymmetries; ++symmetry) {
      const Sticks image{inner_images_[first][symmetry], inner_images_[second][symmetry]};
      if (std::uint16_t& column = columns_[ternary(image[0], image[1])]; column == kUnnumbered) {
        column = static_cast<std::uint16_t>(fillings.columns.size());
        fillings.distinct[chunk][symmetry] |= bit;
      }
      fillings.used[chunk][symmetry] |= bit;
      fillings.columns.push_back({image[0] << kRingHoles, image[1] << kRingHoles});
    }
  });
}

void BoardIndexer::number_rows() {
  for (int edges = 0; edges < kEdgeCounts; ++edges) {
    for (int corners = 0; corners < kCornerCounts; ++corners) {
      std::uint32_t& rows = rows_[edges / 13 + corners / 5][edges % 13 + corners % 5];
      first_rows_[edges][corners] = rows;
      rows += edge_rows_[edges].size() * corner_rows_[corners].size();
    }
  }
}

std::vector<Sticks> BoardIndexer::rings(StickCounts ring) const {
  std::vector<Sticks> rings;
  for (int edges = 0; edges < kEdgeCounts; ++edges) {
    const int first = ring[0] - edges / 13;
    const int second = ring[1] - edges % 13;
    if (first < 0 || second < 0 || first + second > 4) continue;
    for (const Sticks& edge_sticks : edge_rows_[edges]) {
      for (const Sticks& corners : corner_rows_[5 * first + second])
        rings.push_back({edge_sticks[0] | corners[0], edge_sticks[1] | corners[1]});
    }
  }
  return rings;
}

int BoardIndexer::column_of(const Sticks& sticks, unsigned symmetry) const {
  return columns_[ternary(inner_images_[sticks[0] >> kRingHoles][symmetry],
                          inner_images_[sticks[1] >> kRingHoles][symmetry])];
}

Layout::Layout(StickCounts sticks) {
  const BoardIndexer& indexer = BoardIndexer::get();
  for (int first = 0; first <= std::min(sticks[0], kInnerHoles); ++first) {
    for (int second = 0; second <= std::min(sticks[1], kInnerHoles - first); ++second) {
      const StickCounts inner{first, second};
      const StickCounts ring{sticks[0] - first, sticks[1] - second};
      if (ring[0] + ring[1] > kRingHoles) continue;
      const Fillings& fillings = indexer.fillings(inner);
      slice_numbers_[first][second] = static_cast<std::uint8_t>(slices_.size());
      const Slice& slice = slices_.emplace_back(Slice{ring, inner, &fillings, fillings.width,
                                                      indexer.rows(ring), rows_, chunks_, blocks_});
      rows_ += slice.rows;
      chunks_ = slice.chunk_of(slice.rows);
      blocks_ += (slice.rows + slice.rows_in_block() - 1) / slice.rows_in_block();
    }
  }
}

RowRange Layout::block(std::size_t index) const {
  const Slice& slice =
      *std::prev(std::ranges::upper_bound(slices_, index, {}, &Slice::first_block));
  const auto first = static_cast<std::uint32_t>(index - slice.first_block) * slice.rows_in_block();
  return {&slice, first, std::min(first + slice.rows_in_block(), slice.rows)};
}

Address Layout::address_of(const Sticks& sticks) const {
  const BoardIndexer& indexer = BoardIndexer::get();
  const RingIndex ring = indexer.index_of(indexer.code_of(sticks));
  const int column = indexer.column_of(sticks, ring.symmetry);
  const Slice& slice =
      slice_with({std::popcount(sticks[0] & kInner), std::popcount(sticks[1] & kInner)});
  const std::size_t chunk = ring.row % slice.rows_in_block() * slice.width + column / kChunkColumns;
  return {slice.first_block + ring.row / slice.rows_in_block(),
          kSymmetries * chunk + column % kSymmetries, column / kSymmetries % 64};
}

std::int64_t position_count(StickCounts sticks) {
  const int free = kHoles - sticks[0];
  return static_cast<std::int64_t>(ways_up_to(sticks[0], free) *
                                   ways_up_to(sticks[1], free - sticks[1]));
}

}  // namespace pitlab::internal::choko
