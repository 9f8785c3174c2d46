// Internal. Describes games and positions in JSON, for the web page to draw. Nothing here searches.
#pragma once

#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

// Lists the games, each with its opponents and the options that the page may set.
Json games_json(const Registry& registry);
// Returns a scene: everything needed to draw the line at its current ply, such as the rules, the
// board, the moves played and the legal moves. page/responses.d.ts declares its fields.
Json scene_json(const Registry& registry, const Line& line);

}  // namespace pitlab::internal::board
