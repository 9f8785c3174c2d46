// Internal. A barrier for threads that meet thousands of times a second. A thread that sleeps at
// std::barrier takes too long to wake, and would wait for ever for one that has thrown.
#pragma once

#include <pitlab/core/system/interrupt.hpp>

#include <atomic>
#include <thread>

namespace pitlab::internal {

class SpinBarrier {
 public:
  // Returns once so many `threads` have called this. Throws Interrupted if a stop is requested.
  void wait(int threads) {
    // After so many turns the wait must be for a thread that has no core, so this one sleeps.
    constexpr int kEagerTurns = 2000;
    const std::int64_t arrivals = arrivals_++;
    const std::int64_t wanted = (arrivals / threads + 1) * threads;
    for (int turn = 0;; ++turn) {
      throw_if_stopped();
      if (arrivals_ >= wanted) return;
      if (turn < kEagerTurns) {
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
      }
    }
  }

 private:
  alignas(64) std::atomic<std::int64_t> arrivals_ = 0;
};

}  // namespace pitlab::internal
