// Internal. Builds the responses that need no search. page/responses.d.ts declares their fields.
#pragma once

#include <pitlab/experiments/board/request.hpp>

#include <filesystem>

namespace pitlab::internal::board {

// Lists the games, each with its opponents and the options that the page may set.
Json games_json(const Registry& registry);
// Returns a scene: everything needed to draw the line at its current ply, such as the rules, the
// board, the moves played and the legal moves.
Json scene_json(const Registry& registry, const Line& line);

// Returns the progress of the run in `folder`, its answer so far, and its results under the
// request's `rule_set`.
Json run_overview_json(const Registry& registry, const std::filesystem::path& folder,
                       const Request& request);
// Lists a page of games, starting at id `from`, filtered by `rule_set`, `agent`, `result`, `end`.
Json run_games_json(const Registry& registry, const std::filesystem::path& folder,
                    const Request& request);
// Returns the game with the request's `id`, including its moves and search statistics.
Json run_game_json(const Registry& registry, const std::filesystem::path& folder,
                   const Request& request);

}  // namespace pitlab::internal::board
