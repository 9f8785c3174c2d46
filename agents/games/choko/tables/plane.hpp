// Internal. One bit for each position of a Choko table.
#pragma once

#include <pitlab/agents/games/choko/tables/layout.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

namespace pitlab::internal::choko {

inline bool any_bit(const Chunk& chunk) {
  std::uint64_t bits = 0;
  for (int word = 0; word < kSymmetries; ++word) bits |= chunk[word];
  return bits != 0;
}

// While it lives, this thread's planes take each other's pages: fresh ones cost as much as a sweep.
class PlaneRecycler {
 public:
  explicit PlaneRecycler(std::size_t most_chunks) { chunks_ = most_chunks; }
  ~PlaneRecycler() { chunks_ = 0; }
  PlaneRecycler(const PlaneRecycler&) = delete;
  PlaneRecycler& operator=(const PlaneRecycler&) = delete;

  static std::size_t chunks_for(const Layout& layout) { return std::max(layout.chunks(), chunks_); }

 private:
  static inline thread_local std::size_t chunks_ = 0;
  PageRecycler pages_;
};

// It starts with any content. The layout must outlive it.
class Plane {
 public:
  explicit Plane(const Layout& layout)
      : layout_(&layout), chunks_(PlaneRecycler::chunks_for(layout)) {}

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] Chunk* row(const Part& part, std::size_t row) {
    return chunks_.data() + part.chunk_of(row);
  }
  [[nodiscard]] const Chunk* row(const Part& part, std::size_t row) const {
    return chunks_.data() + part.chunk_of(row);
  }
  // As a row's flag.
  [[nodiscard]] std::uint8_t holds_any(const Part& part, std::size_t index) const {
    Chunk bits{};
    for (int chunk = 0; chunk < part.width; ++chunk) bits |= row(part, index)[chunk];
    return static_cast<std::uint8_t>(any_bit(bits));
  }

 private:
  const Layout* layout_;
  ScratchArray<Chunk> chunks_;
};

// Flips the bits that stand for positions, in whole rows from `chunks` on.
inline void complement(const Rows& rows, Chunk* chunks) {
  for (std::uint32_t row = rows.first; row < rows.end; ++row) {
    for (int chunk = 0; chunk < rows.part->width; ++chunk)
      *chunks++ ^= rows.part->fillings->used[chunk];
  }
}

}  // namespace pitlab::internal::choko
