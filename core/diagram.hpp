// A Diagram is the browser's graphical board, whereas a game's `draw` gives a picture in text.
#pragma once

#include <pitlab/core/game.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pitlab {

// A position as a set of places: holes or squares, and stores for captured pieces. Every position
// of a game has the same places, in the same order.
struct Diagram {
  struct Place {
    std::string name;
    double x = 0;  // The centre: x runs rightwards and y downwards. A hole is one unit across.
    double y = 0;
    int count = 0;  // The number of pieces in the place.
    int owner = 0;  // 1, 2, or 0 for nobody.
    bool is_store = false;
    double width = 1;  // Only a store has a width and a height of its own.
    double height = 1;
  };

  // How the places and the pieces look. All but the first need `pieces_have_owners`.
  enum class Style {
    kHoles,
    kDroppedDiscs,  // An upright frame. A click anywhere in a column counts for its top place.
    kFlippedDiscs,  // Black and white discs on green squares.
    kChequered,     // White and black pieces on light and dark squares.
    kHexagons       // Player 1 owns the top and bottom edges, and player 2 the sides.
  };

  std::vector<Place> places;
  // True if `owner` says whose pieces are in a place, and false if it says whose place it is.
  bool pieces_have_owners = false;
  std::string caption{};
  Style style = Style::kHoles;

  // Internal. The style as the board's page and summary.json name it.
  [[nodiscard]] const char* style_name() const {
    constexpr std::array kNames{"holes", "dropped_discs", "flipped_discs", "chequered", "hexagons"};
    return kNames.at(static_cast<std::size_t>(style));
  }
};

// Optional: the game has a Diagram. `places_of` gives the one or two places that are clicked,
// in order, to play a move. A move with none gets a button.
template <class G>
concept HasDiagram = requires(const G& game, const typename G::State& state, Move move) {
  { game.diagram(state) } -> std::convertible_to<std::optional<Diagram>>;
  { game.places_of(move) } -> std::same_as<std::vector<int>>;
};

// Optional: paragraphs that teach a newcomer the game, under its present options.
template <class G>
concept HasRulesInWords = requires(const G& game) {
  { game.rules_in_words() } -> std::same_as<std::vector<std::string>>;
};

}  // namespace pitlab
