// Internal. A set of positions of one Choko table, held in memory as one bit for each position.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

namespace pitlab::internal::choko {

inline bool any_bit(const Chunk& chunk) {
  std::uint64_t bits = 0;
  for (int word = 0; word < kSymmetries; ++word) bits |= chunk[word];
  return bits != 0;
}

// While a recycler exists, this thread's bitmaps all get at least `max_chunks` chunks, so that they
// can reuse each other's memory. Faulting in fresh pages costs as much as a pass over the table.
class BitmapRecycler {
 public:
  explicit BitmapRecycler(std::size_t max_chunks) { chunks_ = max_chunks; }
  ~BitmapRecycler() { chunks_ = 0; }

  static std::size_t chunks_for(const Layout& layout) { return std::max(layout.chunks(), chunks_); }

 private:
  static inline thread_local std::size_t chunks_ = 0;
  PageRecycler pages_;
};

// A new bitmap is uninitialized. The layout must outlive the bitmap.
class Bitmap {
 public:
  explicit Bitmap(const Layout& layout)
      : layout_(&layout), chunks_(BitmapRecycler::chunks_for(layout)) {}

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] Chunk* row(const Slice& slice, std::size_t row) {
    return chunks_.data() + slice.chunk_of(row);
  }
  [[nodiscard]] const Chunk* row(const Slice& slice, std::size_t row) const {
    return chunks_.data() + slice.chunk_of(row);
  }
  // Returns 1 if the row has a set bit, and otherwise 0.
  [[nodiscard]] std::uint8_t row_has_bits(const Slice& slice, std::size_t index) const {
    Chunk bits{};
    for (int chunk = 0; chunk < slice.width; ++chunk) bits |= row(slice, index)[chunk];
    return static_cast<std::uint8_t>(any_bit(bits));
  }

 private:
  const Layout* layout_;
  ScratchArray<Chunk> chunks_;
};

// Flips every position's bit in `rows`, whose data starts at `chunks`. Padding is left alone.
inline void complement(const RowRange& rows, Chunk* chunks) {
  for (std::uint32_t row = rows.first; row < rows.end; ++row) {
    for (int chunk = 0; chunk < rows.slice->width; ++chunk)
      *chunks++ ^= rows.slice->fillings->used[chunk];
  }
}

}  // namespace pitlab::internal::choko
