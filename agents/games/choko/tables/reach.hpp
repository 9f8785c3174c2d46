// Internal. The generator's one operation: from which positions does some move reach a given set?
//
// A move's change to the ring picks another row. Its change to the inner holes permutes a row's
// bits, which is slow, so 64 rows are transposed and it permutes their words instead.
#pragma once

#include <pitlab/agents/games/choko/tables/move_set.hpp>
#include <pitlab/agents/games/choko/tables/plane.hpp>

#include <span>

namespace pitlab::internal::choko {

// Up to 64 rows of one part, a lane each.
struct Batch {
  static constexpr int kLanes = 64;

  const Part& part;
  std::span<const std::uint32_t> rows;
  const std::vector<Sticks>& rings;  // Of the whole part.
};

// A batch's rings, arranged so that a move is tried on all of them at once.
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

// A flag for each row of a layout.
using RowFlags = std::vector<std::uint8_t>;

// For use by one thread.
class Reach {
 public:
  // With `only`, the goal's other rows count as empty. Without a goal, any move will do.
  void find(const Batch& batch, const MoveSet& moves, const Plane* goal,
            const RowFlags* only = nullptr);
  [[nodiscard]] const Chunk& found(std::size_t lane, int chunk) const {
    return found_[chunk][lane];
  }

  // Flags the rows of the same layout that a step joins to the batch's, or a pass.
  void flag_neighbours(const Batch& batch, const MoveSet& steps, const Layout& layout,
                       RowFlags& flags);

 private:
  using Square = std::array<std::array<Chunk, Batch::kLanes>, kWidestRow>;
  struct Source {
    RingCode code;
    std::uint32_t row;
    std::uint16_t lane;
    std::uint16_t symmetry;
  };
  // A channel's share of the sources.
  struct Pass {
    const Channel* channel;
    Source* first;
    Source* end;
  };

  void list_sources(const Batch& batch, const MoveSet& moves);
  void locate(Pass& pass, const std::uint8_t* wanted) const;
  void gather(const Pass& pass, StickCounts inner, const Plane* goal, Square& into) const;

  alignas(64) Square gathered_;
  Square found_;
  const Geometry& geometry_ = Geometry::get();
  // No ring has as many as 64 moves of one kind.
  std::array<Source, std::size_t{64} * Batch::kLanes> sources_;
  std::vector<Pass> passes_;
};

}  // namespace pitlab::internal::choko
