// Internal. The functions that turn a network's outputs into predictions. They avoid std::exp,
// which maths libraries round differently.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace pitlab::internal {

// Maps a value to the result that it predicts, from -1 to 1, in a game without margins. A value of
// 2 predicts 0.71.
inline float expected_result(float value) { return value / std::sqrt(value * value + 4); }

// Replaces logits by their probabilities.
inline void softmax(std::span<float> logits) {
  const float greatest = *std::ranges::max_element(logits);
  for (float& logit : logits) {
    // e^x is (e^(x/256))^256, and three terms of its series give e^(x/256).
    const float x = std::max(logit - greatest, -30.0F) / 256;
    logit = 1 + x + x * x / 2;
    for (int squaring = 0; squaring < 8; ++squaring) logit *= logit;
  }
  float total = 0;
  for (const float weight : logits) total += weight;
  const float scale = 1 / total;
  for (float& weight : logits) weight *= scale;
}

}  // namespace pitlab::internal
