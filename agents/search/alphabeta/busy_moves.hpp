// Internal. How the threads of alpha-beta divide the work: a simple form of ABDADA (Weill 1996).
//
// Every thread searches the whole tree, and shares its results through the transposition table. A
// thread puts off a move that another is searching until it has tried the node's other moves. By
// then the table usually has the answer, and otherwise the thread helps to find it.
#pragma once

#include <pitlab/core/game.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <atomic>
#include <vector>

namespace pitlab::internal {

// The moves that some thread is searching. A mistake here costs only time, so there are no locks.
class BusyMoves {
 public:
  // Nearer the leaves, telling the other threads would take longer than the search does.
  static constexpr int kMinDepth = 3;

  explicit BusyMoves(int threads) : keys_(threads > 1 ? 1024UL * threads : 0) {}

  [[nodiscard]] bool tracks(int depth) const { return !keys_.empty() && depth >= kMinDepth; }

  static std::uint64_t key_of(std::uint64_t position_hash, Move move, int depth) {
    return hash_words(position_hash, move << 8 | depth);
  }

  [[nodiscard]] bool has(std::uint64_t key) {
    return slot(key).load(std::memory_order_relaxed) == key;
  }
  void add(std::uint64_t key) { slot(key).store(key, std::memory_order_relaxed); }
  void remove(std::uint64_t key) {
    if (has(key)) slot(key).store(0, std::memory_order_relaxed);
  }

 private:
  std::atomic<std::uint64_t>& slot(std::uint64_t key) {
    return keys_[hash_to_index(key, keys_.size())];
  }

  std::vector<std::atomic<std::uint64_t>> keys_;
};

}  // namespace pitlab::internal
