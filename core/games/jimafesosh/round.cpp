#include <pitlab/core/games/jimafesosh/round.hpp>

namespace pitlab::internal::jimafesosh {

std::uint64_t Round::without_endless_relays(const Rows& rows, std::uint64_t holes) {
  for_each_bit(holes, [&](int bit) {
    if (Relay::from_bit(rows, bit).run() == 0) holes ^= std::uint64_t{1} << bit;
  });
  return holes;
}

int Round::playout(State state, Rng& rng) const {
  // The fast loop further down handles neither the gambit nor the rule endless_relay=illegal.
  while (state.mover != Mover::kNobody && (state.gambit_due || endless_is_illegal_)) {
    play(state, random_move(state, rng));
  }
  if (state.mover == Mover::kNobody) return state.margin;

  Rng local_rng = rng;  // Unlike the reference, a copy can stay in a register.
  Rows rows = state.rows;
  std::uint64_t mover_holes = kOwnedHoles[state.owned][seat_of(state.mover)];
  int sign = sign_of(state.mover);
  int margin = state.margin;  // NOLINT(bugprone-signed-char-misuse): it is a number.
  int counters_left = state.counters_left;
  int quiet = state.quiet;
  while (quiet < quiet_limit_) {
    ++quiet;
    if (const std::uint64_t holes = occupied(rows) & mover_holes; holes != 0) {
      Relay relay =
          Relay::from_bit(rows, nth_set_bit(holes, local_rng.below(std::popcount(holes))));
      if (relay.run() == 0) break;
      const int taken = relay.capture();
      rows = relay.rows();
      margin += sign * taken;
      counters_left -= taken;
      quiet = branchless_select(taken > 0, 0, quiet);
      if (counters_left <= 1) {
        margin += last_counter_margin(rows, state.owned);
        break;
      }
    }
    sign = -sign;
    mover_holes = ~mover_holes;
  }
  rng = local_rng;
  return margin;
}

std::array<int, Round::kFeatures.size()> Round::features(const State& state) {
  const auto [first_holes, second_holes] = kOwnedHoles[state.owned];
  const std::uint64_t filled = occupied(state.rows);
  const int first_holdings =
      sum_of_six_bytes((state.rows[0] & (first_holes & kLowBitOfSixBytes) * 0xff) +
                       (state.rows[1] & (first_holes >> 1 & kLowBitOfSixBytes) * 0xff));
  const int sign = is_player(state.mover) ? sign_of(state.mover) : 0;
  return {state.margin,
          2 * first_holdings - state.counters_left,
          std::popcount(filled & first_holes) - std::popcount(filled & second_holes),
          sign,
          sign * state.counters_left,
          (state.owned - 6) * state.counters_left};
}

// The mover's row comes first. A hole that the opponent owns uses a second set of inputs.
Input* Round::network_inputs(const State& state, Input* next) {
  const int seat = seat_of(state.mover);
  const std::uint64_t opponent_holes = ~kOwnedHoles[state.owned][seat];
  for (int row_from_mover = 0; row_from_mover < 2; ++row_from_mover) {
    for (int column = 0; column < 6; ++column) {
      const int row = row_from_mover ^ seat;
      const int input_hole = kHoles * static_cast<int>(opponent_holes >> (8 * column + row) & 1) +
                             6 * row_from_mover + column;
      *next++ = hole_input(input_hole, byte_at(state.rows[row], column));
    }
  }
  return next;
}

}  // namespace pitlab::internal::jimafesosh
