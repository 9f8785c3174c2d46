// Internal. An observation is a position as floats from 0 to 1, seen from one player's seat.
#pragma once

#include <array>
#include <concepts>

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
  [[nodiscard]] const float* data() const { return values_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::array<float, kCapacity> values_;
  std::size_t size_ = 0;
};

}  // namespace pitlab::internal
