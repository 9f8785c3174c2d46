// Internal. Alpha-beta's transposition table.
//
// Most positions are near the leaves, where searching one again is quicker than a cache miss. So
// shallow entries have a small part of the table to themselves. That part stays in the processor's
// cache, and shallow entries never replace deep ones.
#pragma once

#include <pitlab/core/game.hpp>
#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/system/zeroed_array.hpp>

#include <algorithm>
#include <atomic>

namespace pitlab::internal {

class TranspositionTable {
 public:
  enum class Bound : std::uint8_t { kLower, kUpper, kExact };

  struct Entry {
    std::uint64_t key;
    std::int32_t value;
    Move move;
    std::uint8_t depth : 7;
    std::uint8_t solved : 1;  // No line below the position was cut off by the depth limit.
    Bound bound;
  };

  explicit TranspositionTable(std::size_t bytes)
      : entries_(bytes / sizeof(Entry)),
        shallow_count_(std::min(bytes / 4, kMaxShallowBytes) / sizeof(Entry)) {}

  // Keys are XORed with a salt, and a new salt makes the old entries unreachable without touching
  // them. A store always replaces, so old entries cannot affect what is kept either.
  void clear() { salt_ = scramble(salt_ + 1); }

  [[nodiscard]] const Entry* find(std::uint64_t hash, int depth) const {
    if (entries_.size() == 0) return nullptr;
    const Entry& entry = entries_[slot(hash, depth)];
    return entry.key == (hash ^ salt_) ? &entry : nullptr;
  }

  void store(Entry entry) {
    if (entries_.size() == 0) return;
    Entry& target = entries_[slot(entry.key, entry.depth)];
    entry.key ^= salt_;
    target = entry;
  }

 private:
  static constexpr int kShallowDepth = 4;
  static constexpr std::size_t kMaxShallowBytes = kMegabyte / 4;

  [[nodiscard]] std::size_t slot(std::uint64_t hash, int depth) const {
    const bool deep = depth > kShallowDepth;
    return (deep ? shallow_count_ : 0) +
           hash_to_index(hash, deep ? entries_.size() - shallow_count_ : shallow_count_);
  }

  ScratchArray<Entry> entries_;
  std::size_t shallow_count_;  // The shallow entries come first.
  // The memory may be recycled from another table, so each table starts with a salt of its own.
  static inline std::atomic<std::uint64_t> tables_made = 0;
  std::uint64_t salt_ = combine(0, ++tables_made);
};

}  // namespace pitlab::internal
