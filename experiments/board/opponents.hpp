// Internal. The agents that the page may play. A request picks one by name and level, and can give
// no option, so it can name no program, class or file.
#pragma once

#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

// By agent: what each of its levels is.
Json opponents_json(const Registry& registry, const std::string& game);
// From the request's `opponent` and `level`. Throws InputError.
Spec opponent_for(const Registry& registry, const std::string& game, const Request& request);
// A search at its best, short of any tables, which might take minutes to build.
Spec strongest(const Registry& registry, const std::string& game, const std::string& search);

}  // namespace pitlab::internal::board
