// What the searches and the solver know about Hex: how near each player is to a connection.
#include <pitlab/core/games/hex/hex.hpp>

namespace pitlab::internal {

int Hex::distance(const State& state, int seat) const {
  const Bitboard& stones = state.stones[seat];
  const Bitboard empty = empty_cells(state);
  Bitboard reached = state.anchored & stones;
  for (int placed = 0;; ++placed) {
    if ((reached & far_edge_[seat]).any()) return placed;
    const Bitboard added = ((with_neighbours(reached) | near_edge_[seat]) & empty) - reached;
    if (!added.any()) return placed + grid().rows;  // The opponent has won.
    reached = reached | added | flood(with_neighbours(added), stones - reached);
  }
}

// After Jack van Rijswijck's two-distance (2000): an empty cell or a chain counts as reached only
// once there are two ways to it, since the opponent can block one.
int Hex::two_distance(const State& state, int seat) const {
  const Bitboard& stones = state.stones[seat];
  const Bitboard empty = empty_cells(state);
  const int most = 2 * grid().rows;
  Bitboard chains = state.anchored & stones;
  Bitboard cells;
  for (int steps = 0; steps < most; ++steps) {
    if ((chains & far_edge_[seat]).any()) return steps;
    const Bitboard wider =
        empty & (near_edge_[seat] | with_neighbours(chains) | touching_two(cells));
    if (!(wider - cells).any()) break;
    cells = wider;
    chains = chains | flood(touching_two(cells), stones - chains);
    if ((cells & far_edge_[seat]).count() > 1) return steps + 1;
  }
  return most;
}

std::array<int, Hex::kFeatures.size()> Hex::features(const State& state) const {
  constexpr int kRow = hex::kStride;
  const Bitboard empty = empty_cells(state);
  int bridges = 0;
  int centre = 0;
  for (int seat = 0; seat < 2; ++seat) {
    const Bitboard& stones = state.stones[seat];
    const int sign = 1 - 2 * seat;
    // The steps to two neighbours that touch each other add up to the far end of a bridge.
    for (const auto& [a, b] : {std::pair(1, kRow), std::pair(kRow, kRow - 1)})
      bridges += sign * (stones & empty >> a & empty >> b & stones >> (a + b)).count();
    bridges += sign * (stones & empty << 1 & empty >> (kRow - 1) & stones >> (kRow - 2)).count();
    stones.for_each([&](int cell) { centre += sign * ring_[cell]; });
  }
  return {material_lead(state), two_distance(state, 1) - two_distance(state, 0), bridges, centre,
          sign_of(state.side)};
}

InputLayout Hex::input_layout() { return {"hex-1", 2 * kTwoDistances + 2 * kMaxLead + 1}; }

Input* Hex::network_inputs(const State& state, Input* next) const {
  const int mine = two_distance(state, seat_of(state.side));
  const int theirs = two_distance(state, 1 - seat_of(state.side));
  *next++ = static_cast<Input>(mine);
  *next++ = static_cast<Input>(kTwoDistances + theirs);
  *next++ = static_cast<Input>(2 * kTwoDistances + kMaxLead +
                               std::clamp(theirs - mine, -kMaxLead, kMaxLead));
  return next;
}

void Hex::noisy_moves(const State& state, MoveList& moves) const {
  Bitboard joining;
  for (int seat = 0; seat < 2; ++seat) {
    const Bitboard& stones = state.stones[seat];
    joining = joining | ((near_edge_[seat] | with_neighbours(state.anchored & stones)) &
                         (far_edge_[seat] | with_neighbours(flood(far_edge_[seat], stones))));
  }
  (joining & empty_cells(state)).for_each([&](int cell) { moves.push_back(cell); });
}

// Grows the connection from the near edge. A chain joins it if two unused empty cells touch both:
// whichever the opponent takes, the player takes the other.
std::optional<Hex::Bitboard> Hex::virtual_connection(const Bitboard& stones, const Bitboard& empty,
                                                     int seat) const {
  Bitboard reached = flood(near_edge_[seat], stones);
  Bitboard carrier;
  while (!(reached & far_edge_[seat]).any()) {
    const Bitboard links = (near_edge_[seat] | with_neighbours(reached)) & (empty - carrier);
    Bitboard shared = links & far_edge_[seat];
    if (shared.count() > 1) return carrier | shared.nth(0) | shared.nth(1);
    Bitboard untried = (with_neighbours(links) & stones) - reached;
    Bitboard chain;
    do {
      if (!untried.any()) return std::nullopt;
      chain = flood(untried.nth(0), stones);
      untried = untried - chain;
      shared = links & with_neighbours(chain);
    } while (shared.count() < 2);
    carrier = carrier | shared.nth(0) | shared.nth(1);
    reached = reached | chain;
  }
  return carrier;
}

ValueBounds Hex::value_bounds(const State& state) const {
  const int seat = 1 - seat_of(state.side);
  return {-1, virtual_connection(state.stones[seat], empty_cells(state), seat) ? -1 : 1};
}

// The "mustplay" region of Hayward and others (2003): if a move would give the opponent a virtual
// connection, the mover must take that cell or one of the carrier.
void Hex::non_losing_moves(const State& state, MoveList& moves) const {
  const int seat = 1 - seat_of(state.side);
  const Bitboard empty = empty_cells(state);
  Bitboard mustplay = empty;
  empty.for_each([&](int cell) {
    const Bitboard stone = Bitboard::of(cell);
    if (const auto carrier = virtual_connection(state.stones[seat] | stone, empty - stone, seat))
      mustplay = mustplay & (*carrier | stone);
  });
  mustplay.for_each([&](int cell) { moves.push_back_if(cell, true); });
}

int Hex::move_score(const State& state, Move move, const State& next) const {
  const int seat = seat_of(state.side);
  return 4 * (two_distance(next, 1 - seat) - two_distance(next, seat)) +
         4 * (distance(next, 1 - seat) - distance(next, seat)) + ring_[move];
}

}  // namespace pitlab::internal
