// Internal. What the page needs to draw a game. None of it takes a search.
#pragma once

#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

// Each game, with the options that the page may set.
Json games_json(const Registry& registry);
// The line's moves, and its position with the move that led there and those that lead on.
Json scene_json(const Registry& registry, const Line& line);

}  // namespace pitlab::internal::board
