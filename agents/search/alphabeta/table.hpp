// Internal. Alpha-beta's transposition table, which a search's threads share without locks.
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
#include <optional>

namespace pitlab::internal {

class TranspositionTable {
 public:
  enum class Bound : std::uint8_t { kLower, kUpper, kExact };

  struct Entry {
    int value;
    Move move;
    int depth;
    bool solved;  // No line below the position was cut off by the depth limit.
    Bound bound;
  };

  // `least_depth` is that of most entries.
  TranspositionTable(std::size_t bytes, int least_depth)
      : slots_(bytes / sizeof(Slot)),
        shallow_count_(std::min(bytes / 4, kMaxShallowBytes) / sizeof(Slot)),
        shallow_depth_(least_depth + 2) {}

  // Keys are XORed with a salt, and a new salt makes the old entries unreachable without touching
  // them. A store always replaces, so old entries cannot affect what is kept either.
  void clear() { salt_ = scramble(salt_ + 1); }

  [[nodiscard]] std::optional<Entry> find(std::uint64_t hash, int depth) {
    if (slots_.size() == 0) return {};
    const auto entry = read(slot(hash, depth), hash);
    // A position's first deep search takes its move from the shallow search before it.
    return entry || depth <= shallow_depth_ ? entry : read(slot(hash, shallow_depth_), hash);
  }

  void prefetch(std::uint64_t hash, int depth) {
    if (slots_.size() > 0) __builtin_prefetch(&slot(hash, depth));
  }

  void store(std::uint64_t hash, const Entry& entry) {
    if (slots_.size() == 0) return;
    const std::uint64_t data = static_cast<std::uint32_t>(entry.value) |
                               std::uint64_t{entry.move} << 32 |
                               static_cast<std::uint64_t>(entry.depth) << 48 |
                               static_cast<std::uint64_t>(entry.solved) << 56 |
                               static_cast<std::uint64_t>(entry.bound) << 57;
    Slot& target = slot(hash, entry.depth);
    std::atomic_ref(target.check).store(hash ^ salt_ ^ data, std::memory_order_relaxed);
    std::atomic_ref(target.data).store(data, std::memory_order_relaxed);
  }

 private:
  static constexpr std::size_t kMaxShallowBytes = kMegabyte / 4;

  // The key is XORed with the data, so a slot that two threads wrote at once matches no position
  // (Hyatt and Mann 2002).
  struct Slot {
    std::uint64_t check;
    std::uint64_t data;
  };

  Slot& slot(std::uint64_t hash, int depth) {
    const bool deep = depth > shallow_depth_;
    return slots_[(deep ? shallow_count_ : 0) +
                  hash_to_index(hash, deep ? slots_.size() - shallow_count_ : shallow_count_)];
  }

  [[nodiscard]] std::optional<Entry> read(Slot& from, std::uint64_t hash) const {
    const std::uint64_t data = std::atomic_ref(from.data).load(std::memory_order_relaxed);
    if ((std::atomic_ref(from.check).load(std::memory_order_relaxed) ^ data) != (hash ^ salt_))
      return {};
    return Entry{static_cast<int>(data), static_cast<Move>(data >> 32), byte_at(data, 6),
                 (data >> 56 & 1) != 0, static_cast<Bound>(data >> 57)};
  }

  ScratchArray<Slot> slots_;
  std::size_t shallow_count_;  // The shallow entries come first.
  int shallow_depth_;
  // The memory may be recycled from another table, so each table starts with a salt of its own.
  static inline std::atomic<std::uint64_t> tables_made = 0;
  std::uint64_t salt_ = combine(0, ++tables_made);
};

}  // namespace pitlab::internal
