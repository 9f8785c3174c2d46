#include <pitlab/core/games/choko/choko.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr int kBoardSize = 5;

int hand_of(const Choko::State& state, int seat) {
  return seat == seat_of(state.side) ? state.my_hand : state.their_hand;
}

}  // namespace

int Choko::owner_at(const State& state, int file, int rank) {
  const int square = choko::square_at(file, rank);
  if ((state.mine >> square & 1) != 0) return 1 + seat_of(state.side);
  return (state.theirs >> square & 1) != 0 ? 2 - seat_of(state.side) : 0;
}

std::string Choko::draw(const State& state) {
  std::string text;
  for (int rank = 4; rank >= 0; --rank) {
    text += fmt::format("{} |", rank + 1);
    for (int file = 0; file < kBoardSize; ++file)
      text += {' ', kMarks[owner_at(state, file, rank)]};
    if (rank == 3) text += fmt::format("    player 1 (x): {:>2} in hand", hand_of(state, 0));
    if (rank == 2) text += fmt::format("    player 2 (o): {:>2} in hand", hand_of(state, 1));
    text += '\n';
  }
  return text + "  +----------\n    a b c d e\n";
}

BoardArray Choko::board_array(const State& state) {
  BoardArray board(kBoardSize, kBoardSize);
  for (int cell = 0; cell < kBoardSize * kBoardSize; ++cell)
    board.cells[cell] = owner_at(state, cell % kBoardSize, kBoardSize - 1 - cell / kBoardSize);
  return board;
}

Diagram Choko::diagram(const State& state) {
  constexpr std::array kCaptions{"", "A placement is forced.", "A second stick must be removed."};
  Diagram board{.places = {}, .pieces_have_owners = true};
  if (state.end == End::kNone) board.caption = kCaptions.at(static_cast<std::size_t>(state.forced));
  for (int rank = 0; rank < kBoardSize; ++rank) {
    for (int file = 0; file < kBoardSize; ++file) {
      const int owner = owner_at(state, file, rank);
      board.places.push_back({move_text(choko::kPlace + choko::square_at(file, rank)), 1.0 + file,
                              4.0 - rank, owner == 0 ? 0 : 1, owner});
    }
  }
  for (int seat = 0; seat < 2; ++seat) {
    board.places.push_back({fmt::format("Player {}", seat + 1), seat == 0 ? -0.1 : 6.1, 2,
                            hand_of(state, seat), seat + 1, /*is_store=*/true, 1.1, 3});
  }
  return board;
}

std::vector<int> Choko::places_of(Move move) {
  if (move == choko::kPass) return {};
  const int from = choko::hole_index(move % 32);
  if (!choko::is_jump(move) && !choko::is_step(move)) return {from};
  const int to = std::countr_zero(choko::kMoveEffects[move].mine ^ 1U << move % 32);
  return {from, choko::hole_index(to)};
}

std::vector<std::string> Choko::rules_in_words() const {
  std::vector rules{
      fmt::format("Each player starts with {} in hand. In a turn you place one, step or jump.",
                  sticks_ == 1 ? "a stick" : fmt::format("{} sticks", sticks_)),
      std::string("Place: put a stick into any empty hole."),
      std::string("Step: move a stick to an empty hole next door, along a rank or a file."),
      std::string("Jump: leap in the same way over one enemy stick into an empty hole, and capture "
                  "it. A jump is never compulsory, and never chained."),
      fmt::format("A player with no sticks has lost, and one with sticks but no move {}. The game "
                  "is drawn after {} plies without a placement or a capture.",
                  blocked_loses_ ? "loses too" : "passes", quiet_limit_)};
  if (always_forces_ || forces_only_after_move_) {
    rules[1] +=
        fmt::format(" {} must then place too, if he can. That forced placement forces nothing.",
                    forces_only_after_move_ ? "Once anybody has stepped or jumped, your opponent"
                                            : "Your opponent");
  }
  if (double_capture_) rules[3] += " You then remove a second enemy stick of your choice.";
  return rules;
}

}  // namespace pitlab::internal
