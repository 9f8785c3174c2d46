// Internal. Reads the games and agents of a config.
#pragma once

#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/config/document.hpp>

namespace pitlab::internal {

std::shared_ptr<const AnyGame> read_game(const Registry& registry, const DocumentNode& node);

Json read_agent(const Registry& registry, const GameList& games, const DocumentNode& node,
                const std::optional<DocumentNode>& budget);

// Fails unless each key is some agent's budget, with a value that it takes.
void check_budget(const Registry& registry, const AnyGame& game, const DocumentNode& budget);

// Of the option's type. An engine's options are not declared here, so theirs is as it was written.
Json read_value(const Option& option, const DocumentNode& node);

}  // namespace pitlab::internal
