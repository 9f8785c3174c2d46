// Internal. Hex, on a rhombus of hexagons. The players take turns to put a stone on an empty cell.
// Player 1 wins by joining the top and bottom edges with a chain of stones, and player 2 by joining
// the left and right. A full board has exactly one such chain. bitboard.hpp draws the layout.
#pragma once

#include <pitlab/core/games/common/grid_game.hpp>
#include <pitlab/core/games/hex/bitboard.hpp>

namespace pitlab::internal {

struct HexState {
  std::array<hex::Bitboard, 2> stones{};  // Each seat's.
  hex::Bitboard anchored{};    // The stones of either player that are joined to his near edge.
  Mover side = Mover::kFirst;  // The side to move, or in a finished game the side that has lost.
  bool lost = false;
};

class Hex : public GridGame<Hex, HexState, hex::kMaxSize * hex::kMaxSize> {
 public:
  using State = HexState;
  using Bitboard = hex::Bitboard;
  static constexpr int kMoveCodes = hex::kMaxSize * hex::kStride;  // A move is its cell's bit.
  static constexpr std::array<Feature, 5> kFeatures{{
      {"distance", 1, "needing fewer stones than the opponent to join one's edges"},
      {"two_distance", 0, "the same, if the opponent always blocks the best next cell"},
      {"bridges", 0, "pairs of stones with two empty cells between them"},
      {"centre", 0, "the rings by which one's stones are inside the rim"},
      {"tempo", 0, "being the player to move"},
  }};

  static Description describe();
  explicit Hex(const Options& options);

  static State start() { return {}; }
  static Mover mover(const State& state) { return state.lost ? Mover::kNobody : state.side; }

  void legal_moves(const State& state, MoveList& moves) const {
    empty_cells(state).for_each([&](int cell) { moves.push_back_if(cell, true); });
  }

  // The moves that join a chain from one player's near edge to his far edge: wins and blocks.
  void noisy_moves(const State& state, MoveList& moves) const;

  Move random_move(const State& state, Rng& rng) const {
    const Bitboard empty = empty_cells(state);
    return static_cast<Move>(empty.nth(rng.below(empty.count())).lowest());
  }

  void play(State& state, Move move) const {
    const int seat = seat_of(state.side);
    const Bitboard stone = Bitboard::of(move);
    const Bitboard anchored = state.anchored & state.stones[seat];
    state.stones[seat] = state.stones[seat] | stone;
    state.side = opponent_of(state.side);
    if (!((with_neighbours(anchored) | near_edge_[seat]) & stone).any()) return;
    const Bitboard added = flood(stone, state.stones[seat] - anchored);
    state.anchored = state.anchored | added;
    state.lost = (added & far_edge_[seat]).any();
  }

  static Outcome outcome(const State& state) { return {2 - seat_of(state.side), "connected"}; }

  static std::uint64_t hash(const State& state) {
    std::uint64_t hash = scramble(seat_of(state.side));
    for (int i = 0; i < 3; ++i)
      hash = hash_words(hash + state.stones[0].words[i], state.stones[1].words[i]);
    return hash;
  }

  static constexpr int kTwins = 2;  // The second is a half turn.
  [[nodiscard]] State twin(const State& state, int symmetry) const;
  [[nodiscard]] Move twin_move(Move move, int symmetry) const {
    const int last = grid().rows - 1;
    return symmetry == 0 ? move : static_cast<Move>(bit_at(last, last) - move);
  }

  // Fills the board at random and looks once for a chain, since stones that are played after a win
  // cannot undo it. Returns 1 or -1 for player 1.
  int playout(const State& state, Rng& rng) const;

  // Nothing is ever captured, so the lead in distance stands in for material.
  [[nodiscard]] int material_lead(const State& state) const {
    return distance(state, 1) - distance(state, 0);
  }
  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;

  // Patterns cannot show how near a chain is to being whole, so a network also gets the mover's
  // two-distance, the opponent's, and their difference. It starts from no lead: one in distance is
  // too often wrong, and patterns cannot correct it.
  static InputLayout input_layout();
  Input* network_inputs(const State& state, Input* next) const;
  static int network_baseline(const State& /*state*/) { return 0; }

  static std::array<Bitboard, 2> key(const State& state) {
    std::array<Bitboard, 2> stones = state.stones;
    stones[0].words[2] |= static_cast<std::uint64_t>(state.side) << 63;  // This bit is no cell.
    return stones;
  }
  [[nodiscard]] ValueBounds value_bounds(const State& state) const;
  void non_losing_moves(const State& state, MoveList& moves) const;
  [[nodiscard]] int move_score(const State& state, Move move, const State& next) const;

  static PieceBits<3> piece_bits(const State& state) {
    return {state.stones[0].words, state.stones[1].words};
  }
  [[nodiscard]] int cell_of_bit(int bit) const {
    return grid().cell(bit % hex::kStride, bit / hex::kStride);
  }

  [[nodiscard]] std::string move_text(Move move) const {
    return board_.has(move) ? grid().cell_name(move % hex::kStride, move / hex::kStride) : "";
  }
  [[nodiscard]] std::vector<int> places_of(Move move) const { return {cell_of_bit(move)}; }
  static std::vector<std::string> rules_in_words();

 private:
  friend GridGame;

  // For a network's inputs: how many two-distances there are, and the greatest lead told apart.
  static constexpr int kTwoDistances = 2 * hex::kMaxSize + 1;
  static constexpr int kMaxLead = 9;

  static int bit_at(int column, int row) { return hex::kStride * row + column; }
  static int owner_at(const State& state, int column, int row) {
    return static_cast<int>(state.stones[0].has(bit_at(column, row))) +
           2 * static_cast<int>(state.stones[1].has(bit_at(column, row)));
  }
  [[nodiscard]] State state_of(const Cells& cells, Mover side) const;
  [[nodiscard]] State position(const std::array<Bitboard, 2>& stones, Mover side) const;

  [[nodiscard]] Bitboard empty_cells(const State& state) const {
    return board_ - (state.stones[0] | state.stones[1]);
  }

  // The fewest stones with which the seat could join its edges.
  [[nodiscard]] int distance(const State& state, int seat) const;
  [[nodiscard]] int two_distance(const State& state, int seat) const;
  // If the seat can join its edges even when the opponent moves first, returns the empty cells that
  // it needs for that, which are called the carrier. It does not find every such connection.
  [[nodiscard]] std::optional<Bitboard> virtual_connection(const Bitboard& stones,
                                                           const Bitboard& empty, int seat) const;

  Bitboard board_;
  std::array<Bitboard, 2> near_edge_;  // The top row and the left column.
  std::array<Bitboard, 2> far_edge_;
  std::array<std::uint8_t, kMoveCodes> ring_{};  // For each cell, its distance from the rim.
};

}  // namespace pitlab::internal
