// Internal. An observation is a position as floats from 0 to 1, seen from one player's seat.
#pragma once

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

// An observation on the stack, for a game whose options set the size of its board.
template <std::size_t kCapacity>
class BoundedObservation {
 public:
  void push_back(float value) { values_[size_++] = value; }
  // Appends the first `count` bytes of a word, each divided by `whole`. Eight are converted
  // whatever the count, since that takes the same vector instructions.
  void append_fractions(std::uint64_t bytes, int count, float whole) {
    using Words = std::uint32_t __attribute__((vector_size(32)));
    using Integers = int __attribute__((vector_size(32)));
    using Floats = float __attribute__((vector_size(32)));
    const auto low = static_cast<std::uint32_t>(bytes);
    const auto high = static_cast<std::uint32_t>(bytes >> 32);
    const Words parts =
        Words{low, low, low, low, high, high, high, high} >> Words{0, 8, 16, 24, 0, 8, 16, 24} &
        0xff;
    const Floats fractions =
        __builtin_convertvector(reinterpret_cast<Integers>(parts), Floats) / whole;
    const std::size_t first = size_;
    std::memcpy(&values_[first], &fractions, sizeof fractions);
    size_ = first + count;
  }

  [[nodiscard]] const float* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::array<float, kCapacity + 8> values_;
  std::size_t size_ = 0;
};

}  // namespace pitlab::internal
