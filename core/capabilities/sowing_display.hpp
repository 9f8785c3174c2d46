// Internal. How the two-row sowing games are shown, at the terminal and in the browser.
#pragma once

#include <pitlab/core/diagram.hpp>

namespace pitlab::internal {

// The holes in the order of their numbers, and then each player's captures.
struct SowingBoard {
  std::vector<int> holes;
  std::array<int, 2> captured{};
  int marked_hole = -1;  // Counted from 0.

  // Player 2's row runs right to left above player 1's. A remark follows each one's captures.
  [[nodiscard]] std::string drawing(const std::array<std::string, 2>& remarks = {"captured",
                                                                                 "captured"}) const;
  // The places are the holes, and then the two stores. Each player owns his row.
  [[nodiscard]] Diagram diagram() const;
};

// A stage of a relay. One that only says how it ended has no holes.
struct Lap {
  std::string caption;
  SowingBoard board{};
};

// Optional: the game shows each lap of a move's sowing.
template <class G>
concept HasLaps = requires(const G& game) {
  { game.laps(game.start(), Move()) } -> std::same_as<std::vector<Lap>>;
};

inline constexpr int kEndlessLapsShown = 3;

// Holes are counted from 0, and -1 is the mover's store.
std::string lap_caption(int lap, int counters, int from, int last);

// For a move that is its hole's number less one.
inline std::vector<int> hole_clicked(Move move, int holes) {
  return move < holes ? std::vector<int>{move} : std::vector<int>();
}

}  // namespace pitlab::internal
