// Internal. Connect Four. The players take turns to drop a disc into a column that is not full.
// Four discs in a line win, and a full board is a draw.
//
// The bitboard is John Tromp's. It runs up each column in turn, with a spare bit on top that keeps
// a line from running on into the next column. On the usual board, the bits are:
//
//    6 13 20 27 34 41 48   spare
//    5 12 19 26 33 40 47
//    ...
//    0  7 14 21 28 35 42
#pragma once

#include <pitlab/core/games/common/grid_game.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <span>

namespace pitlab::internal {

// "Mine" is the side to move, or in a finished game the side that would have moved.
struct ConnectFourState {
  std::uint64_t mine = 0;
  std::uint64_t theirs = 0;
  Mover side = Mover::kFirst;
  bool lost = false;  // Whether the last move made four in a line.

  [[nodiscard]] std::uint64_t occupied() const { return mine | theirs; }
};

class ConnectFour : public GridGame<ConnectFour, ConnectFourState, 64> {
 public:
  using State = ConnectFourState;
  using Bitboard = std::uint64_t;
  static constexpr int kMaxColumns = 12;
  static constexpr int kMoveCodes = kMaxColumns;  // A move is its column, from 0.
  static constexpr std::array<Feature, 8> kFeatures{{
      {"threats", 1, "empty cells that would complete four in a line"},
      {"parity", 0, "threats in the rows that one gets as the columns fill"},
      {"pairs", 0, "lines of four with two of one's discs, and none of the opponent's"},
      {"centre", 0, "the lines of four through each of one's discs"},
      {"can_win", 0, "the player to move can win at once"},
      {"can_hold", 0, "being sure of a draw by replying in the same column"},
      {"zugzwang", 0, "being sure of a win in the same way"},
      {"tempo", 0, "being the player to move"},
  }};

  static Description describe();
  explicit ConnectFour(const Options& options);

  static State start() { return {}; }

  [[nodiscard]] Mover mover(const State& state) const {
    return state.lost || state.occupied() == board_ ? Mover::kNobody : state.side;
  }

  // The central columns come first: they are the likeliest to be good.
  void legal_moves(const State& state, MoveList& moves) const {
    add_columns(moves, playable(state));
  }

  // A winning move, or else the moves that block one.
  void noisy_moves(const State& state, MoveList& moves) const {
    const Bitboard wins = playable(state) & winning_cells(state.mine);
    add_columns(moves, wins != 0 ? wins : playable(state) & winning_cells(state.theirs));
  }

  Move random_move(const State& state, Rng& rng) const {
    return column_of_bit_[std::countr_zero(random_bit(playable(state), rng))];
  }

  void play(State& state, Move column) const {
    drop(state, playable(state) & column_cells_[column]);
  }

  static Outcome outcome(const State& state) {
    return state.lost ? Outcome{2 - seat_of(state.side), "four_in_a_line"}
                      : Outcome{0, "full_board"};
  }

  static std::uint64_t hash(const State& state) {
    // The top bit is always spare.
    return hash_words(state.mine, state.theirs | static_cast<Bitboard>(state.side) << 63);
  }

  static constexpr int kTwins = 2;  // The second is the mirror image.
  [[nodiscard]] State twin(const State& state, int symmetry) const {
    if (symmetry == 0) return state;
    return {mirrored(state.mine), mirrored(state.theirs), state.side, state.lost};
  }
  [[nodiscard]] Move twin_move(Move column, int symmetry) const {
    return symmetry == 0 ? column : static_cast<Move>(grid().columns - 1 - column);
  }

  // Plays the game that random_move and play would, but faster. Returns 1, 0 or -1 for player 1.
  int playout(State state, Rng& rng) const;
  // Always returns true, because the SIMD code covers every size.
  [[nodiscard]] bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                                    std::span<int> margins) const;

  // Nothing is ever captured, so the lead in threats stands in for material.
  [[nodiscard]] int material_lead(const State& state) const {
    return sign_of(state.side) * (std::popcount(threats(state.mine, state)) -
                                  std::popcount(threats(state.theirs, state)));
  }
  [[nodiscard]] std::array<int, kFeatures.size()> features(const State& state) const;
  // A network learns better from no lead than from the one in threats.
  static int network_baseline(const State& /*state*/) { return 0; }

  // The mover's discs, and a bit above the top disc of each column.
  [[nodiscard]] std::uint64_t key(const State& state) const {
    return state.mine | (state.occupied() + bottom_row_);
  }

  [[nodiscard]] ValueBounds value_bounds(const State& state) const {
    if ((playable(state) & winning_cells(state.mine)) != 0) return {1, 1};
    return {-1, value_against_follow_up(state)};
  }

  // The mover must block a threat that is playable, and must not play just below one.
  void non_losing_moves(const State& state, MoveList& moves) const {
    const Bitboard their_threats = threats(state.theirs, state);
    const Bitboard must_block = playable(state) & their_threats;
    if (std::popcount(must_block) > 1) return;
    add_columns(moves, (must_block != 0 ? must_block : playable(state)) & ~(their_threats >> 1));
  }

  // As in Pascal Pons's solver, the moves that leave the mover the most threats come first.
  [[nodiscard]] int move_score(const State& /*state*/, Move /*column*/, const State& next) const {
    return std::popcount(threats(next.theirs, next));
  }

  [[nodiscard]] int cell_of_bit(int bit) const {
    const int column = column_of_bit_[bit];
    return grid().cell(column, grid().rows - 1 - (bit - column * stride_));
  }

  [[nodiscard]] std::string move_text(Move column) const {
    return column < grid().columns ? std::to_string(column + 1) : "";
  }
  static std::vector<int> places_of(Move column) { return {column}; }
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 private:
  friend GridGame;
  class Batch;

  [[nodiscard]] int bit_at(int column, int row) const {
    return column * stride_ + grid().rows - 1 - row;
  }
  [[nodiscard]] State state_of(const Cells& cells, Mover side) const;

  // The distances between neighbouring bits along a row and along the two diagonals.
  [[nodiscard]] std::array<int, 3> sideways_steps() const {
    return {stride_, stride_ - 1, stride_ + 1};
  }

  // The lowest empty cell of each column. The addition carries up through the column's discs.
  [[nodiscard]] Bitboard playable(const State& state) const {
    return (state.occupied() + bottom_row_) & board_;
  }

  void drop(State& state, Bitboard cell) const {
    const Bitboard discs = state.mine | cell;
    state = {state.theirs, discs, opponent_of(state.side), has_four(discs)};
  }

  [[nodiscard]] bool has_four(Bitboard discs) const {
    const auto fours = [discs](int step) {
      const Bitboard pairs = discs & discs >> step;
      return pairs & pairs >> 2 * step;
    };
    return (fours(1) | fours(stride_) | fours(stride_ - 1) | fours(stride_ + 1)) != 0;
  }

  // The cells that would make four in a line with these discs, whether or not they are empty.
  [[nodiscard]] Bitboard winning_cells(Bitboard discs) const {
    Bitboard cells = discs << 1 & discs << 2 & discs << 3;
    for (const int step : sideways_steps()) {
      const Bitboard two_before = discs << step & discs << 2 * step;
      const Bitboard two_after = discs >> step & discs >> 2 * step;
      cells |= two_before & (discs << 3 * step | discs >> step);
      cells |= two_after & (discs >> 3 * step | discs << step);
    }
    return cells;
  }

  [[nodiscard]] Bitboard threats(Bitboard discs, const State& state) const {
    return winning_cells(discs) & board_ & ~state.occupied();
  }

  // An upper bound on the mover's value, from the rules of Victor Allis's thesis (1988). By always
  // replying in the same column, the opponent can claim every other cell, up to the top
  // ("claimeven"). The cells that this leaves over at the bottom are paired, and he replies to one
  // with the other ("baseinverse"). If their number is odd, he needs a threat in one of the other
  // rows, and claims those rows in its column. The mover cannot win unless the rest make a line.
  [[nodiscard]] int value_against_follow_up(const State& state) const {
    const Bitboard empty = board_ & ~state.occupied();
    const Bitboard their_threats = threats(state.theirs, state);
    Bitboard claimed = top_and_alternate_rows_;
    if (std::popcount(empty) % 2 == 1) {
      const Bitboard odd_threats = their_threats & ~claimed & ~playable(state);
      if (odd_threats == 0) return 1;
      claimed ^= column_cells_[column_of_bit_[std::countr_zero(odd_threats)]];
    }
    claimed &= empty & ~playable(state);
    // A column is played no higher than a threat that the opponent claims.
    const Bitboard ends = (their_threats & claimed) | ~board_;
    const Bitboard reachable = empty & (ends - bottom_row_) & ~ends;
    if (has_four(state.mine | (reachable & ~claimed))) return 1;
    return has_four(state.theirs | claimed) ? -1 : 0;
  }

  void add_columns(MoveList& moves, Bitboard cells) const {
    for (int i = 0; i < grid().columns; ++i)
      moves.push_back_if(centre_first_[i], (cells & column_cells_[centre_first_[i]]) != 0);
  }

  [[nodiscard]] Bitboard mirrored(Bitboard discs) const {
    Bitboard image = 0;
    for (int column = 0; column < grid().columns; ++column)
      image = image << stride_ | (discs >> column * stride_ & column_cells_[0]);
    return image;
  }

  int stride_;  // The bits of a column, with its spare one.
  Bitboard board_ = 0;
  Bitboard bottom_row_ = 0;
  Bitboard top_and_alternate_rows_ = 0;
  std::array<Bitboard, kMaxColumns> column_cells_{};
  std::array<std::uint8_t, kMaxColumns> centre_first_{};
  std::array<std::uint8_t, 64> column_of_bit_{};
  // Bitboard k has bit k of the number of lines of four through each cell.
  std::array<Bitboard, 5> line_count_bits_{};
};

}  // namespace pitlab::internal
