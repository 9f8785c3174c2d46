// The legal actions of each of VectorEnv's games. An action is an index into the move codes that
// are in use, and each code has a bit here.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <cstring>
#include <span>
#include <vector>

namespace pitlab::python {

class LegalActions {
 public:
  LegalActions(const AnyGame& rules, std::size_t games)
      : rules_(rules),
        codes_in_use_((rules.move_codes() + 63) / 64),
        action_by_move_(rules.move_codes()),
        bits_(games * codes_in_use_.size()),
        row_(rules.all_moves().size() + 64) {
    for (int action = 0; const Move move : rules.all_moves()) {
      codes_in_use_[move / 64] |= std::uint64_t{1} << move % 64;
      action_by_move_[move] = action++;
    }
  }

  // Notes the legal moves in `state`, and writes the game's row of `masks`. The games must come in
  // order, because whole groups of bools are written, which may run over into the next rows.
  void update(std::size_t game, const AnyState& state, std::span<bool> masks) {
    const std::size_t words = codes_in_use_.size();
    const std::size_t actions = rules_.all_moves().size();
    std::uint64_t* bits = &bits_[game * words];
    rules_.legal_move_bits(state, {bits, words});
    bool* const row = &masks[game * actions];
    const bool has_room = game * actions + row_.size() <= masks.size();
    auto* out = has_room ? reinterpret_cast<std::uint8_t*>(row) : row_.data();
    for (std::size_t i = 0; i < words; ++i) {
      const std::uint64_t in_use = codes_in_use_[i];
      std::uint64_t legal = internal::extract_bits(bits[i], in_use);
      for (int done = 0; done < std::popcount(in_use); done += 16, legal >>= 16) {
        std::memcpy(out + done, &kBoolsOfByte[legal & 0xff], 8);
        std::memcpy(out + done + 8, &kBoolsOfByte[legal >> 8 & 0xff], 8);
      }
      out += std::popcount(in_use);
    }
    if (!has_room) std::memcpy(row, row_.data(), actions);
  }

  [[nodiscard]] bool has(std::size_t game, std::int64_t action) const {
    if (static_cast<std::size_t>(action) >= rules_.all_moves().size()) return false;
    const Move move = rules_.all_moves()[action];
    return (bits_[game * codes_in_use_.size() + move / 64] >> move % 64 & 1) != 0;
  }

  [[nodiscard]] int random_action(std::size_t game, Rng& rng) const {
    const std::span words(&bits_[game * codes_in_use_.size()], codes_in_use_.size());
    int count = 0;
    for (const std::uint64_t word : words) count += std::popcount(word);
    // The word of the nth move is found by counting, since an early exit would be mispredicted.
    const int nth = rng.below(count);
    int skipped_words = 0;
    int skipped_moves = 0;
    for (int passed = 0; const std::uint64_t word : words) {
      passed += std::popcount(word);
      skipped_words += static_cast<int>(passed <= nth);
      skipped_moves = internal::branchless_select(passed <= nth, passed, skipped_moves);
    }
    return action_by_move_[64 * skipped_words +
                           internal::nth_set_bit(words[skipped_words], nth - skipped_moves)];
  }

 private:
  static constexpr auto kBoolsOfByte = [] {
    std::array<std::array<bool, 8>, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0; bit < 8; ++bit) table[byte][bit] = (byte >> bit & 1) != 0;
    }
    return table;
  }();

  const AnyGame& rules_;
  std::vector<std::uint64_t> codes_in_use_;
  std::vector<int> action_by_move_;
  std::vector<std::uint64_t> bits_;  // As many words for each game as `codes_in_use_` has.
  std::vector<std::uint8_t> row_;    // For the last rows, which have no room to run over.
};

}  // namespace pitlab::python
