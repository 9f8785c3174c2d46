// Internal. Measuring wall time and processor time.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace pitlab::internal {

// The processor time that this thread has used. It is much slower to read than a Stopwatch.
inline double thread_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

class Stopwatch {
 public:
  [[nodiscard]] std::int64_t nanoseconds() const {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }
  [[nodiscard]] double seconds() const { return static_cast<double>(nanoseconds()) * 1e-9; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace pitlab::internal
