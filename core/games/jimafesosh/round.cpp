#include <pitlab/core/games/jimafesosh/round.hpp>

namespace pitlab::internal::jimafesosh {

std::uint64_t Round::without_endless_relays(const Rows& rows, std::uint64_t holes) {
  for_each_bit(holes, [&](int bit) {
    if (Relay::from_bit(rows, bit).run() == 0) holes ^= std::uint64_t{1} << bit;
  });
  return holes;
}

int Round::playout(State state, Rng& rng) const {
  while (state.mover != Mover::kNobody && (state.gambit_due || endless_is_illegal_)) {
    play(state, random_move(state, rng));
  }
  if (state.mover == Mover::kNobody) return state.margin;

  Rng local = rng;  // A copy stays in a register.
  Rows rows = state.rows;
  std::uint64_t mine = kOwnedHoles[state.owned][seat_of(state.mover)];
  int sign = sign_of(state.mover);
  int margin = state.margin;
  int left = state.left;
  for (int quiet = state.quiet; quiet < quiet_limit_; sign = -sign, mine = ~mine) {
    ++quiet;
    const std::uint64_t holes = occupied(rows) & mine;
    if (holes == 0) continue;
    Relay relay = Relay::from_bit(rows, nth_bit(holes, local.below(std::popcount(holes))));
    if (relay.run() == 0) break;
    const int taken = relay.capture();
    rows = relay.rows();
    margin += sign * taken;
    left -= taken;
    quiet = choose(taken > 0, 0, quiet);
    if (left <= 1) {
      margin += last_counter(rows, state.owned);
      break;
    }
  }
  rng = local;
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
          2 * first_holdings - state.left,
          std::popcount(filled & first_holes) - std::popcount(filled & second_holes),
          sign,
          sign * state.left,
          (state.owned - 6) * state.left};
}

// The mover's row comes first, and a hole has other inputs when it is not his.
Input* Round::network_inputs(const State& state, Input* next) {
  const int seat = seat_of(state.mover);
  const std::uint64_t others = ~kOwnedHoles[state.owned][seat];
  for (int side = 0; side < 2; ++side) {
    for (int column = 0; column < 6; ++column) {
      const int row = side ^ seat;
      const int place =
          kHoles * static_cast<int>(others >> (8 * column + row) & 1) + 6 * side + column;
      *next++ = hole_input(place, byte_at(state.rows[row], column));
    }
  }
  return next;
}

}  // namespace pitlab::internal::jimafesosh
