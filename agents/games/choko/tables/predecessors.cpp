// Finds predecessors for 64 rows at once: lists the rows that moves lead to, ORs their bits,
// and transposes them to apply the moves' changes of column.
#include <pitlab/agents/games/choko/tables/predecessors.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <atomic>
#include <cstring>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace pitlab::internal::choko {
namespace {

constexpr std::ptrdiff_t kPrefetchRows = 8;

// Reorders the words of `chunk` as `words` says, and ORs the result into `sum`.
inline void or_permuted(Chunk& sum, const Chunk& chunk, const Chunk& words) {
#ifdef __AVX512F__
  sum |= reinterpret_cast<Chunk>(_mm512_maskz_permutexvar_epi64(
      0xff, reinterpret_cast<__m512i>(words), reinterpret_cast<__m512i>(chunk)));
#else
  sum |= Chunk{chunk[words[0]], chunk[words[1]], chunk[words[2]], chunk[words[3]],
               chunk[words[4]], chunk[words[5]], chunk[words[6]], chunk[words[7]]};
#endif
}

// Swaps the odd-numbered fields of `low` with the even-numbered fields of `high`, each kBits wide.
// This is one round of the recursive bit-matrix transposition in Hacker's Delight, section 7-3.
template <int kBits, class Words>
inline void swap_fields(Words& low, Words& high) {
  constexpr std::uint64_t kLower = ~std::uint64_t{0} / ((std::uint64_t{1} << kBits) + 1);
  const Words kept = low;
  low ^= (low ^ high << kBits) & ~kLower;
  high ^= (high ^ kept >> kBits) & kLower;
}

// Does three of a transposition's six rounds, on eight chunks that stay in registers.
template <int kStride>
inline void transpose_eight(Chunk* chunks) {
  std::array<Chunk, 8> rows;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) rows[i] = chunks[i * kStride];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) swap_fields<4 * kStride>(rows[i], rows[i + 4]);
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) swap_fields<2 * kStride>(rows[i + (i & 2)], rows[i + (i & 2) + 2]);
#pragma GCC unroll 4
  for (int i = 0; i < 8; i += 2) swap_fields<kStride>(rows[i], rows[i + 1]);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) chunks[i * kStride] = rows[i];
}

// Transposes eight matrices of 64 by 64 bits. Matrix w consists of word w of each of 64 chunks.
void transpose(Chunk* chunks) {
  for (int first = 0; first < 8; ++first) transpose_eight<8>(chunks + first);
  for (int first = 0; first < 64; first += 8) transpose_eight<1>(chunks + first);
}

// Transposes the two matrices of 32 by 32 bits in the words' low and high halves. Start at 16 bits.
template <int kBits>
void transpose_halves(std::array<std::uint64_t, 32>& words) {
  for (int first = 0; first < 32; first += 2 * kBits) {
    for (int i = first; i < first + kBits; ++i) swap_fields<kBits>(words[i], words[i + kBits]);
  }
  if constexpr (kBits > 1) transpose_halves<kBits / 2>(words);
}

StickCounts inner_after(const Slice& slice, const MoveGroup& group) {
  return {slice.inner[0] + group.inner_delta[0], slice.inner[1] + group.inner_delta[1]};
}

bool has_moves(const MoveGroup& group, const Slice& slice) {
  return group.inner_changes.empty() || !group.column_moves[slice.inner[0]][slice.inner[1]].empty();
}

}  // namespace

BatchRings::BatchRings(const Batch& batch)
    : lanes_(~std::uint64_t{0} >> (Batch::kLanes - batch.rows.size())) {
  const BoardIndexer& indexer = BoardIndexer::get();
  for (std::size_t lane = 0; lane < batch.rows.size(); ++lane) {
    const Sticks& ring = batch.rings[batch.rows[lane]];
    codes_[lane] = indexer.code_of(ring);
    lanes_with_stick_[lane % 32] |= std::uint64_t{ring[0] | ring[1] << kRingHoles} << (lane & 32);
  }
  transpose_halves<kRingHoles>(lanes_with_stick_);
}

std::uint64_t BatchRings::lanes_fitting(const Change& change) const {
  std::uint64_t lanes = lanes_;
  for_each_bit(change.holes, [&](int hole) {
    for (const int side : {kAttacker, kDefender}) {
      const std::uint64_t wanted = change.before[side] >> hole & 1;
      lanes &= lanes_with_stick_[kRingHoles * side + hole] ^ (wanted - 1);
    }
  });
  return lanes;
}

// The moves within the ring (group 0) come last, since they need no transposition.
void PredecessorFinder::list_successors(const Batch& batch, const MoveSet& moves) {
  const BatchRings rings(batch);
  ranges_.clear();
  Successor* end = successors_.data();
  for (std::size_t index = moves.size(); index > 0; --index) {
    const MoveGroup& group = moves[index - 1];
    if (!has_moves(group, batch.slice)) continue;
    Successor* const first = end;
    for (const RingChange& change : group.ring_changes) {
      for_each_bit(rings.lanes_fitting(change), [&](int lane) {
        end->code = rings.code(lane) + change.delta;
        end->lane = static_cast<std::uint16_t>(lane);
        indexer_.prefetch(end->code);
        ++end;
      });
    }
    if (end != first) ranges_.push_back({&group, first, end});
  }
}

// Looks up the successors' rows. With `wanted`, drops the successors whose rows are not flagged.
void PredecessorFinder::locate(SuccessorRange& range, const std::uint8_t* wanted) const {
  for (Successor& successor : std::span(range.first, range.end)) {
    const RingIndex ring_index = indexer_.index_of(successor.code);
    successor.row = ring_index.row;
    successor.symmetry = static_cast<std::uint16_t>(ring_index.symmetry);
    if (wanted != nullptr) __builtin_prefetch(wanted + ring_index.row);
  }
  if (wanted == nullptr) return;
  const std::span all(range.first, range.end);
  range.end = range.first;
  for (const Successor successor : all) {
    *range.end = successor;
    range.end += wanted[successor.row];
  }
}

// ORs each successor's row of `target` into its lane of `into`, undoing the ring's symmetry.
void PredecessorFinder::gather(const SuccessorRange& range, StickCounts inner, const Bitmap* target,
                               BatchBits& into) const {
  const Fillings& fillings = indexer_.fillings(inner);
  const Chunk* rows =
      target == nullptr ? fillings.used.data() : target->row(target->layout().slice_with(inner), 0);
  const std::size_t stride = target == nullptr ? 0 : fillings.width;
  const auto add_rows = [&]<int kWidth>() {
    for (const Successor* successor = range.first; successor != range.end; ++successor) {
      const Chunk* later =
          rows + stride * successor[std::min(kPrefetchRows, range.end - successor - 1)].row;
      const Chunk* row = rows + stride * successor->row;
      const Chunk words = indexer_.word_order(successor->symmetry);
      const std::size_t lane = successor->lane;
      for (int chunk = 0; chunk < kWidth; ++chunk) {
        __builtin_prefetch(later + chunk);
        or_permuted(into[chunk][lane], row[chunk], words);
      }
    }
  };
  if (fillings.width == 1) add_rows.operator()<1>();
  if (fillings.width == 2) add_rows.operator()<2>();
  if (fillings.width == 3) add_rows.operator()<3>();
  if (fillings.width == 4) add_rows.operator()<4>();
}

void PredecessorFinder::find(const Batch& batch, const MoveSet& moves, const Bitmap* target,
                             const RowFlags* target_rows) {
  const Slice& slice = batch.slice;
  list_successors(batch, moves);
  // Every range is located before any is gathered, so that the prefetches have time to arrive.
  for (SuccessorRange& range : ranges_) {
    if (target == nullptr) {
      locate(range, /*wanted=*/nullptr);
      continue;
    }
    const Slice& after = target->layout().slice_with(inner_after(slice, *range.group));
    locate(range, target_rows == nullptr ? nullptr : target_rows->data() + after.first_row);
    for (std::ptrdiff_t i = 0; i < std::min(kPrefetchRows, range.end - range.first); ++i) {
      for (int chunk = 0; chunk < after.width; ++chunk)
        __builtin_prefetch(target->row(after, range.first[i].row) + chunk, 0, 2);
    }
  }

  std::memset(found_.data(), 0, slice.width * sizeof found_[0]);
  bool transposed = false;
  for (const SuccessorRange& range : ranges_) {
    if (range.first == range.end || range.group == moves.data()) continue;
    const StickCounts inner = inner_after(slice, *range.group);
    const int width = indexer_.fillings(inner).width;
    std::memset(gathered_.data(), 0, width * sizeof gathered_[0]);
    gather(range, inner, target, gathered_);
    for (int chunk = 0; chunk < width; ++chunk) transpose(gathered_[chunk].data());
    // After the transposition, word c holds column c of all 64 lanes.
    const auto* after = reinterpret_cast<const std::uint64_t*>(&gathered_);
    auto* before = reinterpret_cast<std::uint64_t*>(&found_);
#pragma GCC unroll 4
    for (const ColumnMove move : range.group->column_moves[slice.inner[0]][slice.inner[1]])
      before[move.from] |= after[move.to];
    transposed = true;
  }
  if (transposed) {
    for (int chunk = 0; chunk < slice.width; ++chunk) transpose(found_[chunk].data());
  }
  if (!ranges_.empty() && ranges_.back().group == moves.data())
    gather(ranges_.back(), slice.inner, target, found_);
}

void PredecessorFinder::flag_neighbours(const Batch& batch, const MoveSet& steps,
                                        const Layout& layout, RowFlags& flags) {
  const auto flag = [&](std::size_t row) {
    std::atomic_ref(flags[row]).store(1, std::memory_order_relaxed);
  };
  for (const std::uint32_t row : batch.rows) flag(batch.slice.first_row + row);
  list_successors(batch, steps);
  for (const SuccessorRange& range : ranges_) {
    const std::size_t first_row =
        layout.slice_with(inner_after(batch.slice, *range.group)).first_row;
    for (const Successor& successor : std::span(range.first, range.end)) {
      const RingIndex ring_index = indexer_.index_of(successor.code);
      for (std::uint32_t image = 0; image < ring_index.image_rows; ++image)
        flag(first_row + ring_index.first_image_row + image);
    }
  }
}

}  // namespace pitlab::internal::choko
