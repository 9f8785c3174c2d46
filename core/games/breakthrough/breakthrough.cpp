#include <pitlab/core/games/breakthrough/breakthrough.hpp>

namespace pitlab::internal {

Description Breakthrough::describe() {
  return {"breakthrough",
          "A race of pawns that capture diagonally; the first to the far rank wins.",
          {Option::integer("columns", 8, 2, 8, "the files of the board"),
           Option::integer("rows", 8, 5, 8, "the ranks of the board")}};
}

Breakthrough::Breakthrough(const Options& options)
    : GridGame({static_cast<int>(options.integer("columns")),
                static_cast<int>(options.integer("rows")), Diagram::Style::kChequered,
                /*ranks_count_upwards=*/true}) {
  const Bitboard first_rank = (1U << grid().columns) - 1;
  goal_ = {upside_down(first_rank), first_rank};
  not_last_file_ = kFileA * (first_rank >> 1);
}

Breakthrough::State Breakthrough::state_of(const Cells& cells, Mover side) const {
  State state{pieces_of(cells, side), pieces_of(cells, opponent_of(side)), side};
  state.lost = state.mine == 0 || state.theirs == 0 || (state.mine & goal_[seat_of(side)]) != 0 ||
               (state.theirs & goal_[1 - seat_of(side)]) != 0;
  return state;
}

int Breakthrough::playout(State state, Rng& rng) const {
  Rng local = rng;  // A copy can stay in a register.
  // Given the side as a constant, the compiler knows which way the pieces move.
  const auto play_for = [&](Mover side) {
    state.side = side;
    const auto [direction, target] = random_step(state, local);
    advance(state, direction, target);
  };
  if (!state.lost && state.side == Mover::kSecond) play_for(Mover::kSecond);
  while (!state.lost) {
    play_for(Mover::kFirst);
    if (!state.lost) play_for(Mover::kSecond);
  }
  rng = local;
  return -sign_of(state.side);
}

MoveEvents Breakthrough::play_traced(State& state, Move move) const {
  play(state, move);
  MoveEvents events;
  events.capture = MoveParts::of(move).captures;
  return events;
}

Move Breakthrough::twin_move(Move move, int symmetry) const {
  MoveParts parts = MoveParts::of(move);
  if (symmetry != 0) {
    parts.direction = 2 - parts.direction;
    parts.target += grid().columns - 1 - 2 * (parts.target % 8);
  }
  return parts.code();
}

std::string Breakthrough::move_text(Move move) const {
  const MoveParts parts = MoveParts::of(move);
  const auto on_board = [&](int file, int rank) {
    return file >= 0 && file < grid().columns && rank >= 0 && rank < grid().rows;
  };
  const int file = parts.target % 8;
  const int rank = parts.target / 8;
  const int from_file = file + 1 - parts.direction;
  const int from_rank = rank - sign_of(parts.side);
  if (!on_board(file, rank) || !on_board(from_file, from_rank)) return "";
  if (parts.captures && file == from_file) return "";
  const int top = grid().rows - 1;
  return grid().cell_name(from_file, top - from_rank) + (parts.captures ? 'x' : '-') +
         grid().cell_name(file, top - rank);
}

std::vector<int> Breakthrough::places_of(Move move) const {
  const MoveParts parts = MoveParts::of(move);
  return {cell_of_bit(parts.target - stride(parts.side, parts.direction)),
          cell_of_bit(parts.target)};
}

std::vector<std::string> Breakthrough::rules_in_words() {
  return {
      "Player 1 is white, and moves up the board. In a turn you move one piece a square "
      "forward, straight or diagonally, to an empty square.",
      "A piece captures by moving diagonally forward onto an enemy piece. A capture is never "
      "compulsory.",
      "You win by reaching the far rank, or by capturing the last enemy piece."};
}

}  // namespace pitlab::internal
