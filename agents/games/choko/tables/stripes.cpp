#include <pitlab/agents/games/choko/tables/stripes.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/core/system/parallel.hpp>

#include <algorithm>
#include <cstring>

namespace pitlab::internal::choko {
namespace {

// Enough that a stripe fills its batches even when few of its rows have news.
constexpr std::uint32_t kStripeRows = 8192;
// Less work than this does not pay for starting a thread.
constexpr std::size_t kRowsAThread = 2048;

}  // namespace

Stripes::Stripes(StickCounts sticks) : layout_(sticks) {
  for (const Part& part : layout_.parts()) {
    rings_.push_back(pitlab::shared_resource<std::vector<Sticks>>(
        "choko rings " + std::to_string(part.ring[0]) + ' ' + std::to_string(part.ring[1]),
        [&] { return Geometry::get().rings(part.ring); }, part.rows * sizeof(Sticks)));
    for (std::uint32_t first = 0; first < part.rows; first += kStripeRows)
      stripes_.push_back({&part, first, std::min(first + kStripeRows, part.rows)});
  }
}

int Stripes::threads() const {
  return static_cast<int>(std::min<std::size_t>(thread_count(), 1 + layout_.rows() / kRowsAThread));
}

Plane Stripes::blank_plane() const {
  Plane plane(layout_);
  for_each([&](const Rows& rows) {
    std::memset(plane.row(*rows.part, rows.first), 0, rows.chunks() * sizeof(Chunk));
  });
  return plane;
}

void Stripes::for_each(const std::function<void(const Rows&)>& visit) const {
  const ThreadLimit limit(threads());
  parallel_for(stripes_.size(), [&](std::size_t index, int /*thread*/) { visit(stripes_[index]); });
}

void Stripes::for_each_block(const std::function<void(std::size_t, const Rows&)>& visit) const {
  const ThreadLimit limit(threads());
  parallel_for(layout_.block_count(),
               [&](std::size_t block, int /*thread*/) { visit(block, layout_.block(block)); });
}

void Stripes::for_each_batch(const RowFlags* flags,
                             const std::function<void(const Batch&, Reach&)>& visit) const {
  for_each([&](const Rows& stripe) {
    thread_local const auto reach = std::make_unique<Reach>();
    const Part& part = *stripe.part;
    std::array<std::uint32_t, kStripeRows> rows;
    std::size_t count = 0;
    const std::uint8_t* wanted = flags == nullptr ? nullptr : flags->data() + part.first_row;
    for (std::uint32_t group = stripe.first; group < stripe.end; group += 8) {
      const std::uint32_t end = std::min(group + 8, stripe.end);
      std::uint64_t eight = 0x0101010101010101;
      if (wanted != nullptr && end == group + 8) {
        std::memcpy(&eight, wanted + group, 8);
      } else if (wanted != nullptr) {
        std::memcpy(&eight, wanted + group, end - group);
      }
      for (std::uint32_t row = group; eight != 0 && row < end; ++row, eight >>= 8) {
        rows[count] = row;
        count += eight & 1;
      }
    }
    for (std::size_t first = 0; first < count; first += Batch::kLanes) {
      const std::size_t lanes = std::min<std::size_t>(Batch::kLanes, count - first);
      visit({part, std::span(rows).subspan(first, lanes), rings(part)}, *reach);
    }
  });
}

}  // namespace pitlab::internal::choko
