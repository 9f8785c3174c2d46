// Internal. Shares a run's threads among games whose agents search with several.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace pitlab::internal {

class ThreadBudget {
 public:
  // Holds some of the threads until it is destroyed. The constructor waits for them.
  class Share {
   public:
    Share(ThreadBudget& budget, int threads)
        : budget_(budget), threads_(std::min(threads, budget.total_)) {
      // Games wait in turn, or those with one thread could keep another waiting for ever.
      const std::lock_guard queue(budget_.queue_);
      std::unique_lock lock(budget_.mutex_);
      budget_.released_.wait(lock, [this] { return budget_.free_ >= threads_; });
      budget_.free_ -= threads_;
    }
    ~Share() {
      const std::lock_guard lock(budget_.mutex_);
      budget_.free_ += threads_;
      budget_.released_.notify_one();
    }
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

   private:
    ThreadBudget& budget_;
    int threads_;
  };

  explicit ThreadBudget(int threads) : total_(threads), free_(threads) {}

 private:
  int total_;
  std::mutex queue_;
  std::mutex mutex_;  // Guards `free_`.
  std::condition_variable released_;
  int free_;
};

}  // namespace pitlab::internal
