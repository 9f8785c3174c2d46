// Internal. How the two-row sowing games are shown, at the terminal and in the browser.
#pragma once

#include <pitlab/core/capabilities/board_array.hpp>
#include <pitlab/core/diagram.hpp>

namespace pitlab::internal {

struct SowingBoard {
  std::vector<int> holes;  // The counters in each hole, in the order of their numbers.
  std::array<int, 2> captured{};
  int marked_hole = -1;  // A hole to highlight, counted from 0, or -1 for none.

  // The board as text, with player 2's row running right to left above player 1's. Each player's
  // captures are followed by that player's remark.
  [[nodiscard]] std::string as_text(const std::array<std::string, 2>& remarks = {"captured",
                                                                                 "captured"}) const;
  // The places are the holes, and then the two stores. A row belongs to its player.
  [[nodiscard]] Diagram diagram() const;
  [[nodiscard]] BoardArray array() const;
};

// One lap of a relay: a hole is emptied and its counters are sown. The optional member
// `laps(state, move)` returns these. A Lap that only says how the relay ended has an empty board.
struct Lap {
  std::string caption;
  SowingBoard board{};
};

inline constexpr int kEndlessLapsShown = 3;

// `from` and `last` are holes, counted from 0. A `last` of -1 is the mover's store.
std::string lap_caption(int lap, int counters, int from, int last);

// Implements `places_of` for a game whose move codes are hole indices. Other moves get a button.
inline std::vector<int> hole_clicked(Move move, int holes) {
  return move < holes ? std::vector<int>{move} : std::vector<int>();
}

}  // namespace pitlab::internal
