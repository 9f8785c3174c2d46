// Internal. An observation is a position as floats from 0 to 1, seen from one player's seat.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>

namespace pitlab::internal {

// `observe` may return any container of floats, always of the same size. The stock games return
// one that needs no allocation, because VectorEnv observes millions of positions a second.
template <class G>
concept Observable = requires(const G& game) {
  { *game.observe(game.start(), 0).data() } -> std::convertible_to<float>;
  game.observe(game.start(), 0).size();
};

// An observation on the stack, of a size that the game's options may set.
template <std::size_t kCapacity>
class BoundedObservation {
 public:
  void push_back(float value) { values_[size_++] = value; }
  // Appends the lowest `count` bytes, each divided by `whole`.
  void append_fractions(std::uint64_t bytes, int count, float whole) {
    const auto low = static_cast<std::uint32_t>(bytes);
    const auto high = static_cast<std::uint32_t>(bytes >> 32);
    const Words halves{low, low, low, low, high, high, high, high};
    append(halves >> Words{0, 8, 16, 24, 0, 8, 16, 24} & 0xff, count, whole);
  }

  // Appends a 0 or a 1 for each of the lowest `count` bits.
  void append_bits(std::uint64_t bits, int count) {
    for (int done = 0; done < count; done += 8) {
      const Words eight = Words{} + static_cast<std::uint32_t>(bits >> done);
      append(eight >> Words{0, 1, 2, 3, 4, 5, 6, 7} & 1, std::min(count - done, 8), 1);
    }
  }

  [[nodiscard]] const float* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  using Words = std::uint32_t __attribute__((vector_size(32)));

  // All eight are written whatever the count, since that takes the same vector instructions.
  void append(const Words& parts, int count, float whole) {
    using Integers = int __attribute__((vector_size(32)));
    using Floats = float __attribute__((vector_size(32)));
    const Floats fractions =
        __builtin_convertvector(reinterpret_cast<Integers>(parts), Floats) / whole;
    const std::size_t first = size_;
    std::memcpy(&values_[first], &fractions, sizeof fractions);
    size_ = first + count;
  }

  std::array<float, kCapacity + 8> values_;
  std::size_t size_ = 0;
};

}  // namespace pitlab::internal
