// Internal. The solvers' transposition table, which holds proven bounds on positions' values.
// A key encodes its position in full and is not a hash, so a hit is never another position.
#pragma once

#include <pitlab/core/kernels/packed_key.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace pitlab::internal {

// The table starts small and grows to its limit as it fills, since a small one is quicker both to
// set up and to read.
template <std::size_t kKeyBytes, class Value>
class BoundsTable {
 public:
  using Key = PackedKey<kKeyBytes>;

  struct Entry {
    Key key;
    Value lower;
    Value upper;
    std::uint8_t move;  // The low byte of the move that last caused a cut-off.
    // log2 of the nodes searched, or 0 in an empty entry. The least is replaced first.
    std::uint8_t work;
  };

  explicit BoundsTable(std::size_t max_bytes)
      : max_buckets_(std::max<std::size_t>(max_bytes / sizeof(Bucket), 1)),
        buckets_(std::min(max_buckets_, kInitialBytes / sizeof(Bucket))) {}

  void clear() { *this = BoundsTable(max_buckets_ * sizeof(Bucket)); }

  // Always inlined, because GCC drops a call that does nothing but prefetch.
  [[gnu::always_inline]] void prefetch(const Key& key) const {
    __builtin_prefetch(&buckets_[slot(key)]);
  }

  [[nodiscard]] const Entry* find(const Key& key) const {
    for (const Entry& entry : buckets_[slot(key)].entries) {
      if (entry.key == key) return entry.work > 0 ? &entry : nullptr;
    }
    return nullptr;
  }

  // Records that the value is at least `bound` if `is_lower`, and otherwise at most `bound`.
  void store(const Key& key, int bound, bool is_lower, int move, std::uint64_t nodes) {
    if (2 * used_ > kWays * buckets_.size() && buckets_.size() < max_buckets_) [[unlikely]]
      grow();
    Entry& entry = entry_for(key);
    used_ += static_cast<std::size_t>(entry.work == 0);
    if (entry.work == 0 || entry.key != key) entry = {key, -kNoBound, kNoBound, kNoMove, 0};
    entry.work = std::max(entry.work, static_cast<std::uint8_t>(std::bit_width(nodes)));
    (is_lower ? entry.lower : entry.upper) = static_cast<Value>(bound);
    if (is_lower) entry.move = static_cast<std::uint8_t>(move);
  }

 private:
  static constexpr Value kNoBound = std::numeric_limits<Value>::max();
  static constexpr std::uint8_t kNoMove = 255;
  static constexpr std::size_t kInitialBytes = 2 * kMegabyte;
  static constexpr std::size_t kCacheLine = 64;
  static constexpr std::size_t kWays = std::clamp<std::size_t>(kCacheLine / sizeof(Entry), 2, 8);

  struct alignas(kCacheLine) Bucket {
    std::array<Entry, kWays> entries;
  };

  [[nodiscard]] std::size_t slot(const Key& key) const {
    return hash_to_index(key.hash(), buckets_.size());
  }

  // The key's own entry, or else the one that it should replace.
  Entry& entry_for(const Key& key) {
    auto& entries = buckets_[slot(key)].entries;
    Entry* least = entries.data();
    for (Entry& entry : entries) {
      if (entry.key == key) return entry;
      least = entry.work < least->work ? &entry : least;
    }
    return *least;
  }

  // A slot rises with the size of the table, so the entries can be moved in place, the last first.
  [[gnu::noinline]] void grow() {
    std::size_t old_slot = buckets_.size();
    buckets_.grow(std::min(max_buckets_, 4 * buckets_.size()));
    while (old_slot-- > 0) {
      for (const Entry& entry : std::exchange(buckets_[old_slot], {}).entries) {
        if (entry.work > 0) entry_for(entry.key) = entry;
      }
    }
  }

  std::size_t max_buckets_;
  ZeroedArray<Bucket> buckets_;
  std::size_t used_ = 0;
};

}  // namespace pitlab::internal
