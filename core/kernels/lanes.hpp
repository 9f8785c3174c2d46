// Internal. Runs a batch of random playouts with SIMD, one game in each lane (vector element).
//
// Every game has its own random stream, seeded by its index in the batch. A game's result therefore
// depends neither on the lane that it ran in nor on the instruction set.
#pragma once

#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/kernels/isa.hpp>
#include <pitlab/core/rng.hpp>

#include <array>
#include <span>

namespace pitlab::internal {

// Chris Doty-Humphrey's Small Fast Chaotic (SFC) random generator, which needs no multiplication
// and so suits narrow lanes. next_random in lanes-inl.hpp is its SIMD version.
template <class Word, int kRotation, int kRightShift, int kLeftShift>
struct SmallFastChaotic {
  static constexpr int kRotate = kRotation;
  static constexpr int kRight = kRightShift;
  static constexpr int kLeft = kLeftShift;

  std::array<Word, 4> words;  // a, b, c and a counter.

  static SmallFastChaotic seeded(std::uint64_t seed) {
    constexpr int kBits = 8 * sizeof(Word);
    const std::uint64_t second = kBits < 64 ? seed >> kBits % 64 : scramble(seed);
    return {{static_cast<Word>(seed), static_cast<Word>(second),
             static_cast<Word>(seed * 0x9e3779b97f4a7c15 >> (64 - kBits)), 1}};
  }

  // The generator of one lane, where word k of lane i's generator is words[k][i].
  template <class Words>
  static SmallFastChaotic of_lane(const Words& words, int lane) {
    return {{words[0][lane], words[1][lane], words[2][lane], words[3][lane]}};
  }

  Word next() {
    const auto [a, b, c, counter] = words;
    const auto result = static_cast<Word>(a + b + counter);
    words = {static_cast<Word>(b ^ b >> kRight), static_cast<Word>(c + (c << kLeft)),
             static_cast<Word>(std::rotl(c, kRotate) + result), static_cast<Word>(counter + 1)};
    return result;
  }
};

using WordLaneRandom = SmallFastChaotic<std::uint64_t, 24, 11, 3>;
using ByteLaneRandom = SmallFastChaotic<std::uint16_t, 6, 5, 3>;

// The generators of 64 one-byte lanes. A generator's words are twice as wide as a lane, so the even
// lanes' words are stored first and the odd lanes' after them.
struct ByteLaneGenerators {
  static constexpr int kHalf = 32;
  std::array<std::array<std::uint16_t, 2UL * kHalf>, 4> words;

  void set(int lane, const ByteLaneRandom& random) {
    for (int k = 0; k < 4; ++k) words[k][storage_index(lane)] = random.words[k];
  }

  [[nodiscard]] ByteLaneRandom get(int lane) const {
    ByteLaneRandom random{};
    for (int k = 0; k < 4; ++k) random.words[k] = words[k][storage_index(lane)];
    return random;
  }

  static int storage_index(int lane) { return lane / 2 + lane % 2 * kHalf; }
};

// Implements batch_playouts (see core/playout.hpp), refilling lanes as their games end. Batch has:
//   load(lane, state, random)      starts a game in one of its kLanes lanes;
//   advance()                      plays a little, and returns a bit for each lane that continues;
//   finish(lane)                   returns the final margin, after playing any remaining moves;
//   scalar_playout(state, random)  plays the same game as a lane would, without SIMD.
template <class Batch, class State>
void play_in_lanes(Batch& batch, std::span<const State> starts, std::uint64_t seed,
                   std::span<int> margins) {
  const std::size_t games = margins.size();
  const std::size_t games_per_start = games / starts.size();
  const auto random_for = [base = scramble(seed)](std::size_t game) {
    return Batch::Random::seeded(scramble(base + game));
  };
  if (current_isa() == "scalar") {
    for (std::size_t game = 0; game < games; ++game) {
      margins[game] = batch.scalar_playout(starts[game / games_per_start], random_for(game));
    }
    return;
  }
  constexpr std::uint64_t kAllLanes = ~std::uint64_t{0} >> (64 - Batch::kLanes);
  std::array<std::size_t, Batch::kLanes> game_in_lane{};
  const auto finish = [&](int lane) { margins[game_in_lane[lane]] = batch.finish(lane); };
  std::uint64_t busy = 0;
  std::size_t start = 0;
  std::size_t next_game = 0;
  while (true) {
    for (auto idle = kAllLanes & ~busy; idle != 0; idle &= idle - 1) {
      if (next_game == games) break;
      if (next_game == (start + 1) * games_per_start) ++start;
      const int lane = std::countr_zero(idle);
      batch.load(lane, starts[start], random_for(next_game));
      game_in_lane[lane] = next_game;
      ++next_game;
      busy |= std::uint64_t{1} << lane;
    }
    // The last few games are quicker in scalar code than in a nearly empty vector.
    if (std::popcount(busy) <= Batch::kScalarTailGames) break;
    const std::uint64_t playing = batch.advance();
    for_each_bit(busy & ~playing, finish);
    busy &= playing;
  }
  for_each_bit(busy, finish);
}

}  // namespace pitlab::internal
