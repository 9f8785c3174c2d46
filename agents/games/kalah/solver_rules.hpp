// Internal. Kalah as the solver sees it: the rules, with an endgame table for exact bounds.
#pragma once

#include <pitlab/agents/games/kalah/endgames.hpp>
#include <pitlab/core/kernels/packed_key.hpp>

namespace pitlab::internal {

class KalahWithEndgames : public Kalah {
 public:
  // The endgame table takes at most half of the memory.
  KalahWithEndgames(const Kalah& rules, std::size_t memory_bytes);

  // What is worth giving to the transposition table.
  [[nodiscard]] std::size_t spare_bytes() const { return spare_bytes_; }

  // The six bytes of each row. The stores have no bearing on the rest of the game.
  static Key96 key(const State& state) {
    const KalahRows rows = KalahRows::from_state(state);
    return {rows.mine | rows.theirs << 48, static_cast<std::uint32_t>(rows.theirs >> 16)};
  }

  // Where `value_bounds` will read the endgame table, or null if it will not.
  [[nodiscard]] const std::int8_t* endgame_entry(const State& state) const {
    const KalahRows rows = KalahRows::from_state(state);
    return rows.seeds() <= endgames_.seeds() ? endgames_.entry(rows) : nullptr;
  }

  [[nodiscard]] ValueBounds value_bounds(const State& state) const {
    const int lead = sign_of(state.side) * margin(state);
    if (const std::int8_t* gain = endgame_entry(state)) return {lead + *gain, lead + *gain};
    const int seeds = KalahRows::from_state(state).seeds();
    return {lead - seeds, lead + seeds};
  }

  // The order aims at a small proof tree more than at a good move: stored seeds shorten the game,
  // empty holes narrow it, and a fixed order of columns yields transpositions. Extra turns come
  // first, from the store back so that none spoils another. The weights were tuned on node counts.
  [[nodiscard]] int move_score(const State& state, Move move, const State& next) const {
    const int column = move - holes() * seat_of(state.side);
    if (next.side == state.side) return 1600 + 40 * column;
    const int gain = byte_at(next.theirs, kStoreByte) - byte_at(state.mine, kStoreByte);
    const auto filled = [](std::uint64_t row) { return std::popcount(nonzero_bytes(row)); };
    // Each byte is the number of seeds with which that hole's move ends in the store.
    const std::uint64_t reaching_store = std::uint64_t{0x010203040506} >> 8 * (6 - holes());
    // The last hole is not counted, because a lone seed there leaves little choice.
    const std::uint64_t before_last = kHoleBytes >> 8 * (7 - holes());
    return 44 * gain + (gain > 0 ? 90 : 0) + 32 * column + 26 * (6 - filled(next.mine)) +
           24 * filled((next.mine ^ reaching_store) & before_last) + 6 * filled(next.theirs);
  }

 private:
  KalahEndgames endgames_;
  std::size_t spare_bytes_;
};

}  // namespace pitlab::internal
