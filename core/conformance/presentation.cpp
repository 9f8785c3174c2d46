// Checks how a game shows itself to people and to networks, and how it refuses bad text.
#include <pitlab/core/conformance/explorer.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

void check_pictures(Explorer& explorer, const Explorer::Position& position) {
  const AnyGame& game = explorer.game;
  if (game.draw(position.state).empty()) explorer.fail(position, "`draw` gives nothing");
  const std::optional<Diagram> diagram = game.diagram(position.state);
  if (!diagram) return;
  for (const Move move : game.legal_moves(position.state)) {
    for (const int place : game.places_of(move)) {
      if (place >= 0 && place < std::ssize(diagram->places)) continue;
      explorer.fail(position,
                    fmt::format("`places_of` gives {} the place {}, which the diagram lacks",
                                game.move_text(move), place));
    }
  }
}

void check_observations(Explorer& explorer, const Explorer::Position& position) {
  std::vector<float> values(explorer.game.observation_size());
  for (int seat = 0; seat < 2; ++seat) {
    explorer.game.observe(position.state, seat, values.data());
    for (const float value : values) {
      if (value >= 0 && value <= 1) continue;
      explorer.fail(position, fmt::format("`observe` gives {}, which is not from 0 to 1", value));
    }
  }
}

void check_bad_text(Explorer& explorer) {
  for (const char* text : {"", "?", "no position at all"}) {
    try {
      static_cast<void>(explorer.game.parse_position(text));
    } catch (const InputError&) {
      continue;
    } catch (const std::exception& error) {
      throw Explorer::Breach(
          fmt::format("the game's code is at fault: given {}, `parse_position` throws {}, and not "
                      "an InputError",
                      quote(text), quote(error.what())));
    }
  }
}

}  // namespace

void check_presentation(Explorer& explorer, std::int64_t moves) {
  check_bad_text(explorer);
  for (const std::int64_t end = explorer.moves_played() + moves; explorer.moves_played() < end;) {
    const std::vector<Explorer::Position> positions = explorer.random_game();
    for (const Explorer::Position& position : positions) {
      explorer.look_at(position);
      check_pictures(explorer, position);
      check_observations(explorer, position);
    }
    if (explorer.game.outcome(positions.back().state).end.empty())
      explorer.fail(positions.back(), "`outcome` has no word for why the game ended");
  }
}

}  // namespace pitlab::internal
