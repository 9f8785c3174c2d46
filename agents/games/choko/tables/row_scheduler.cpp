#include <pitlab/agents/games/choko/tables/row_scheduler.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <algorithm>
#include <cstring>

namespace pitlab::internal::choko {
namespace {

// A thread takes this many rows at a time: enough to fill batches even when few rows are flagged.
constexpr std::uint32_t kRowsPerTask = 8192;
// Fewer rows than this do not pay for starting a thread.
constexpr std::size_t kRowsPerThread = 2048;

// Writes the numbers of the task's flagged rows to `rows`, and returns how many there are. Flags
// are read eight at a time, since most are usually 0.
std::size_t list_flagged(const RowRange& task, const RowFlags* flags,
                         std::span<std::uint32_t> rows) {
  std::size_t count = 0;
  const std::uint8_t* wanted = flags == nullptr ? nullptr : flags->data() + task.slice->first_row;
  for (std::uint32_t first = task.first; first < task.end; first += 8) {
    const std::uint32_t end = std::min(first + 8, task.end);
    std::uint64_t bytes = 0x0101010101010101;
    if (wanted != nullptr && end == first + 8) {
      std::memcpy(&bytes, wanted + first, 8);
    } else if (wanted != nullptr) {
      std::memcpy(&bytes, wanted + first, end - first);
    }
    if (bytes == 0) continue;
    for (std::uint32_t row = first; row < end; ++row) {
      rows[count] = row;
      count += bytes >> 8 * (row - first) & 1;
    }
  }
  return count;
}

}  // namespace

RowScheduler::RowScheduler(StickCounts sticks) : layout_(sticks) {
  for (const Slice& slice : layout_.slices()) {
    rings_.push_back(pitlab::shared_resource<std::vector<Sticks>>(
        "choko rings " + std::to_string(slice.ring[0]) + ' ' + std::to_string(slice.ring[1]),
        [&] { return BoardIndexer::get().rings(slice.ring); }, slice.rows * sizeof(Sticks)));
    for (std::uint32_t first = 0; first < slice.rows; first += kRowsPerTask)
      tasks_.push_back({&slice, first, std::min(first + kRowsPerTask, slice.rows)});
  }
}

int RowScheduler::threads() const {
  return static_cast<int>(
      std::min<std::size_t>(thread_count(), 1 + layout_.rows() / kRowsPerThread));
}

Bitmap RowScheduler::empty_bitmap() const {
  Bitmap bitmap(layout_);
  for_each([&](const RowRange& rows) {
    std::memset(bitmap.row(*rows.slice, rows.first), 0, rows.chunks() * sizeof(Chunk));
  });
  return bitmap;
}

void RowScheduler::complement_all(Bitmap& bitmap) const {
  for_each([&](const RowRange& rows) { complement(rows, bitmap.row(*rows.slice, rows.first)); });
}

void RowScheduler::for_each(const std::function<void(const RowRange&)>& visit) const {
  const ThreadLimit limit(threads());
  parallel_for(tasks_.size(), [&](std::size_t index, int /*thread*/) { visit(tasks_[index]); });
}

void RowScheduler::for_each_block(const std::function<void(std::size_t)>& visit) const {
  const ThreadLimit limit(threads());
  parallel_for(layout_.block_count(), [&](std::size_t block, int /*thread*/) { visit(block); });
}

void RowScheduler::for_each_batch(
    const RowFlags* flags,
    const std::function<void(const Batch&, PredecessorFinder&)>& visit) const {
  for_each([&](const RowRange& task) {
    thread_local const auto finder = std::make_unique<PredecessorFinder>();
    const Slice& slice = *task.slice;
    std::array<std::uint32_t, kRowsPerTask> rows;
    const std::size_t count = list_flagged(task, flags, rows);
    for (std::size_t first = 0; first < count; first += Batch::kLanes) {
      const std::size_t lanes = std::min<std::size_t>(Batch::kLanes, count - first);
      visit({slice, std::span(rows).subspan(first, lanes), rings(slice)}, *finder);
    }
  });
}

}  // namespace pitlab::internal::choko
