// Internal. The solvers' transposition table, which holds proven bounds on positions' values.
// A key encodes its position in full and is not a hash, so a hit is never another position.
#pragma once

#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <algorithm>
#include <array>

namespace pitlab::internal {

class BoundsTable {
 public:
  // A key of all zeros is reserved for empty entries.
  struct Key {
    std::uint64_t low;
    std::uint32_t high;
  };

  struct Entry {
    std::uint64_t key_low;
    std::uint32_t key_high;
    std::int8_t lower;
    std::int8_t upper;
    std::uint8_t move;  // The move that last caused a cut-off, or kNoMove.
    std::uint8_t work;  // log2 of the nodes searched. The entry with the least is replaced first.
  };

  explicit BoundsTable(std::size_t bytes)
      : buckets_(std::max<std::size_t>(bytes / sizeof(Bucket), 1)) {}

  // Always inlined, because GCC drops a call that does nothing but prefetch.
  [[gnu::always_inline]] void prefetch(Key key) const { __builtin_prefetch(&buckets_[slot(key)]); }

  [[nodiscard]] const Entry* find(Key key) const {
    for (const Entry& entry : buckets_[slot(key)]) {
      if (matches(entry, key)) return &entry;
    }
    return nullptr;
  }

  // Records that the value is at least `threshold` if `reached`, and below `threshold` if not.
  void store(Key key, int threshold, bool reached, int move, std::uint64_t nodes) {
    Bucket& bucket = buckets_[slot(key)];
    Entry* target = bucket.data();
    for (Entry& entry : bucket) {
      if (matches(entry, key)) {
        target = &entry;
        break;
      }
      if (entry.work < target->work) target = &entry;
    }
    if (!matches(*target, key)) *target = {key.low, key.high, -kNoBound, kNoBound, kNoMove, 0};
    target->work = std::max(target->work, static_cast<std::uint8_t>(std::bit_width(nodes)));
    if (reached) {
      target->lower = static_cast<std::int8_t>(threshold);
      target->move = static_cast<std::uint8_t>(move);
    } else {
      target->upper = static_cast<std::int8_t>(threshold - 1);
    }
  }

 private:
  static constexpr std::int8_t kNoBound = 127;
  static constexpr std::uint8_t kNoMove = 255;
  using Bucket = std::array<Entry, 4>;  // One cache line.

  static bool matches(const Entry& entry, Key key) {
    return entry.key_low == key.low && entry.key_high == key.high;
  }
  [[nodiscard]] std::size_t slot(Key key) const {
    return hash_to_index(hash_words(key.low, key.high), buckets_.size());
  }

  ZeroedArray<Bucket> buckets_;
};

}  // namespace pitlab::internal
