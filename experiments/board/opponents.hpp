// Internal. The agents that the web page offers as opponents. A request picks one by name and level
// and cannot set its options, so it cannot make the server run a program or read a file.
#pragma once

#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

// Maps each opponent's name to the setting that makes each of its levels, weakest first.
Json opponents_json(const Registry& registry, const std::string& game);
// Returns the agent that the request's `opponent` and `level` name. Throws InputError.
Spec requested_opponent(const Registry& registry, const AnyGame& game, const Request& request);
// Returns the agent `search` with the strongest preset that fits the rule set, if it is of a stock
// game. Endgame tables are turned off, since they can take minutes to build.
Spec strongest_without_tables(const Registry& registry, const AnyGame& game,
                              const std::string& search);
// Gives a search the machine's cores, up to eight.
Spec on_all_cores(Spec search);

}  // namespace pitlab::internal::board
