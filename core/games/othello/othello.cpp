#include <pitlab/core/games/othello/othello.hpp>

namespace pitlab::internal {
namespace {

Grid othello_grid(const Options& options) {
  const int size = std::stoi(options.text("size"));
  return {size, size, Diagram::Style::kFlippedDiscs};
}

}  // namespace

Description Othello::describe() {
  return {"othello",
          "Bracket the opponent's discs to flip them; the most discs win.",
          {Option::choice("size", {"8", "6", "4"}, "the squares along a side")}};
}

Othello::Othello(const Options& options)
    : GridGame(othello_grid(options)), inset_((8 - grid().rows) / 2) {
  const int last = grid().rows - 1;
  for (int row = 0; row <= last; ++row) {
    for (int column = 0; column <= last; ++column) {
      const Bitboard square = Bitboard{1} << bit_at(column, row);
      board_ |= square;
      if (column == 0 || column == last) side_edges_ |= square;
      if (row == 0 || row == last) end_edges_ |= square;
    }
  }
  corners_ = side_edges_ & end_edges_;
}

int Othello::playout(State state, Rng& rng) const {
  while (!state.over) play(state, random_move(state, rng));
  return margin(state);
}

MoveEvents Othello::play_traced(State& state, Move move) const {
  play(state, move);
  MoveEvents events;
  events.pass = move == kPass;
  return events;
}

std::string Othello::move_text(Move move) const {
  if (move == kPass) return "pass";
  if ((board_ >> move & 1) == 0) return "";
  return grid().cell_name(move % 8 - inset_, move / 8 - inset_);
}

std::vector<int> Othello::places_of(Move move) const {
  if (move == kPass) return {};
  return {cell_of_bit(move)};
}

std::vector<std::string> Othello::rules_in_words() {
  return {
      "Player 1 is black. In a turn you place a disc so that it brackets, with another of "
      "yours, an unbroken line of your opponent's discs: along a row, a column or a diagonal. "
      "Every such line is flipped to your colour.",
      "If you cannot flip anything, you pass. The game ends when neither player can.",
      "Whoever has more discs wins. The margin is the difference, with the empty squares going "
      "to the winner."};
}

}  // namespace pitlab::internal
