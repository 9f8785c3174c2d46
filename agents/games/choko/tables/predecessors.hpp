// Internal. The basic operation of retrograde analysis: finds the positions that have a move into a
// target set, for 64 rows of a Choko table at a time.
//
// A move's change to the ring selects another row. Its change to the inner holes permutes the row's
// bits, which is slow, so the 64 rows are transposed and whole words are moved instead.
#pragma once

#include <pitlab/agents/games/choko/tables/bitmap.hpp>
#include <pitlab/agents/games/choko/tables/move_set.hpp>

#include <span>

namespace pitlab::internal::choko {

// Up to 64 rows of one slice, which are processed together. A lane is an index into `rows`.
struct Batch {
  static constexpr int kLanes = 64;

  const Slice& slice;
  std::span<const std::uint32_t> rows;
  const std::vector<Sticks>& rings;  // The ring of every row of the slice.
};

// A batch's rings, bit-sliced so that a move's legality is tested on all lanes at once.
class BatchRings {
 public:
  explicit BatchRings(const Batch& batch);

  [[nodiscard]] RingCode code(int lane) const { return codes_[lane]; }
  [[nodiscard]] std::uint64_t lanes_fitting(const Change& change) const;

 private:
  std::uint64_t lanes_;
  std::array<RingCode, Batch::kLanes> codes_;
  std::array<std::uint64_t, std::size_t{2} * kRingHoles> lanes_with_stick_{};  // By side and hole.
};

// A 0 or 1 for each row of a table.
using RowFlags = std::vector<std::uint8_t>;

// Each thread needs its own finder.
class PredecessorFinder {
 public:
  // Finds the batch's positions from which one of `moves` leads into `target`, or anywhere if that
  // is null. With `target_rows`, unflagged rows of the target count as empty. See found().
  void find(const Batch& batch, const MoveSet& moves, const Bitmap* target,
            const RowFlags* target_rows = nullptr);
  [[nodiscard]] const Chunk& found(std::size_t lane, int chunk) const {
    return found_[chunk][lane];
  }

  // Flags every row that is a step away from a row of the batch, and the batch's own for a pass.
  void flag_neighbours(const Batch& batch, const MoveSet& steps, const Layout& layout,
                       RowFlags& flags);

 private:
  using BatchBits = std::array<std::array<Chunk, Batch::kLanes>, kMaxRowChunks>;
  // The ring that a move leads to from one lane, and the row in which that ring is stored.
  struct Successor {
    RingCode code;
    std::uint32_t row;
    std::uint16_t lane;
    std::uint16_t symmetry;
  };
  // The range of `successors_` that one group of moves produced.
  struct SuccessorRange {
    const MoveGroup* group;
    Successor* first;
    Successor* end;
  };

  void list_successors(const Batch& batch, const MoveSet& moves);
  void locate(SuccessorRange& range, const std::uint8_t* wanted) const;
  void gather(const SuccessorRange& range, StickCounts inner, const Bitmap* target,
              BatchBits& into) const;

  alignas(64) BatchBits gathered_;
  BatchBits found_;
  const BoardIndexer& indexer_ = BoardIndexer::get();
  // No ring has as many as 64 moves of one kind.
  std::array<Successor, std::size_t{64} * Batch::kLanes> successors_;
  std::vector<SuccessorRange> ranges_;
};

}  // namespace pitlab::internal::choko
