// Internal. Keeps the lanes of a batch kernel busy.
//
// Every game has its own random stream, seeded by its place in the batch. Its result therefore
// depends neither on the lane that it ran in nor on the instruction set.
#pragma once

#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/kernels/isa.hpp>
#include <pitlab/core/rng.hpp>

#include <array>
#include <span>

namespace pitlab::internal {

// Chris Doty-Humphrey's Small Fast Chaotic generator, which needs no multiplication and so runs
// in narrow lanes. The vector kernels repeat these steps.
template <class Word, int kRotation, int kRightShift, int kLeftShift>
struct SmallFastChaotic {
  static constexpr int kRotate = kRotation;
  static constexpr int kRight = kRightShift;
  static constexpr int kLeft = kLeftShift;

  std::array<Word, 4> words;  // a, b, c and a counter.

  static SmallFastChaotic seeded(std::uint64_t seed) {
    constexpr int kBits = 8 * sizeof(Word);
    return {{static_cast<Word>(seed), static_cast<Word>(seed >> kBits),
             static_cast<Word>(seed * 0x9e3779b97f4a7c15 >> (64 - kBits)), 1}};
  }

  Word next() {
    const auto [a, b, c, counter] = words;
    const auto result = static_cast<Word>(a + b + counter);
    words = {static_cast<Word>(b ^ b >> kRight), static_cast<Word>(c + (c << kLeft)),
             static_cast<Word>(std::rotl(c, kRotate) + result), static_cast<Word>(counter + 1)};
    return result;
  }
};

using ByteLaneRandom = SmallFastChaotic<std::uint16_t, 6, 5, 3>;

// The generators of 64 byte lanes. Each is two bytes wide, so the even lanes' come first, then the
// odd lanes'.
struct ByteLaneGenerators {
  static constexpr int kHalf = 32;
  std::array<std::array<std::uint16_t, 2UL * kHalf>, 4> words;

  void set(int lane, const ByteLaneRandom& random) {
    for (int k = 0; k < 4; ++k) words[k][slot(lane)] = random.words[k];
  }

  [[nodiscard]] ByteLaneRandom get(int lane) const {
    ByteLaneRandom random{};
    for (int k = 0; k < 4; ++k) random.words[k] = words[k][slot(lane)];
    return random;
  }

  static int slot(int lane) { return lane / 2 + lane % 2 * kHalf; }
};

// `Batch` has kLanes lanes. It can `load` a game into one, `advance` them all (returning the set
// that should go on), and `finish` one game in scalar code, which also reads a finished lane's
// margin. `play_alone` plays a whole game in scalar code.
template <class Batch, class State>
void play_in_lanes(Batch& batch, std::span<const State> starts, std::uint64_t seed,
                   std::span<int> margins) {
  const std::size_t games = margins.size();
  const std::size_t each = games / starts.size();
  const std::uint64_t base = scramble(seed);
  if (current_isa() == "scalar") {
    for (std::size_t game = 0; game < games; ++game) {
      margins[game] = batch.play_alone(starts[game / each], scramble(base + game));
    }
    return;
  }
  constexpr std::uint64_t kAllLanes = ~std::uint64_t{0} >> (64 - Batch::kLanes);
  std::array<std::size_t, Batch::kLanes> game_in{};
  const auto finish = [&](int lane) { margins[game_in[lane]] = batch.finish(lane); };
  std::uint64_t busy = 0;
  std::size_t start = 0;
  for (std::size_t next = 0;;) {
    for (auto idle = kAllLanes & ~busy; idle != 0 && next < games; idle &= idle - 1, ++next) {
      if (next == (start + 1) * each) ++start;
      const int lane = std::countr_zero(idle);
      batch.load(lane, starts[start], scramble(base + next));
      game_in[lane] = next;
      busy |= std::uint64_t{1} << lane;
    }
    // The last few games are quicker one by one than in a nearly empty vector.
    if (std::popcount(busy) <= Batch::kStragglers) return for_each_bit(busy, finish);
    const std::uint64_t playing = batch.advance();
    for_each_bit(busy & ~playing, finish);
    busy &= playing;
  }
}

}  // namespace pitlab::internal
