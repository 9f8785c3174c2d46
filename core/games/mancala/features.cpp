// What evaluation functions, neural networks and the solver see of a mancala position.
#include <pitlab/core/games/mancala/mancala.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

std::optional<std::string> Mancala::why_no_key(const State& state) const {
  const int most = 96 - 2 * rules_.holes - quiet_bits() - (rules_.majority ? kCaptureBits : 0);
  if (on_board(state) <= most) return std::nullopt;
  return fmt::format(
      "The game is too large to solve from here: the solver's keys hold {} counters, and {} are on "
      "the board.",
      most, on_board(state));
}

std::array<int, Mancala::kFeatures.size()> Mancala::features(const State& state) const {
  int holdings = 0;
  for (int column = 0; column < rules_.holes; ++column)
    holdings += state.pits[column] - state.pits[kRowStride + column];
  return {margin(state), holdings,
          std::popcount(mancala::nonempty_columns(state.pits, 0)) -
              std::popcount(mancala::nonempty_columns(state.pits, 1)),
          is_player(state.mover) ? sign_of(state.mover) : 0};
}

InputLayout Mancala::input_layout() const { return {"mancala-1", hole_input(2 * rules_.holes, 0)}; }

Input* Mancala::network_inputs(const State& state, Input* next) const {
  const int own_first_pit = kRowStride * seat_of(state.mover);
  for (int column = 0; column < rules_.holes; ++column) {
    *next++ = hole_input(column, state.pits[own_first_pit + column]);
    *next++ = hole_input(rules_.holes + column, state.pits[(own_first_pit ^ kRowStride) + column]);
  }
  return next;
}

Mancala::Observation Mancala::observe(const State& state, int seat) const {
  Observation values;
  const auto total = static_cast<float>(rules_.total());
  const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(state.pits);
  const int holes = rules_.holes;
  for (const int row : {0, 2}) {
    // The first word has up to eight holes. The second has any ninth, and ends with the store.
    const std::uint64_t store = words[row + 1] >> 56;
    if (holes < 8) {
      values.append_fractions(words[row] | store << 8 * holes, holes + 1, total);
    } else {
      values.append_fractions(words[row], 8, total);
      values.append_fractions(words[row + 1] | store << 8 * (holes - 8), holes - 7, total);
    }
  }
  const auto to_move = static_cast<std::uint64_t>(seat_of(state.mover) == seat);
  values.append_fractions(seat | to_move << 8, 2, 1);
  values.push_back(static_cast<float>(state.quiet) / static_cast<float>(rules_.quiet_limit));
  return values;
}

}  // namespace pitlab::internal
