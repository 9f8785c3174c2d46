// Internal.
#pragma once

#include <chrono>
#include <cstdint>

namespace pitlab::internal {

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
