// Internal. A joint report: the games of several runs, copied into one folder that opens as any run
// does.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <filesystem>

namespace pitlab::internal {

// Throws InputError, before anything is written, if one name stands for two different agents.
void join_runs(const Registry& registry, const std::vector<std::string>& folders,
               const std::filesystem::path& out, const std::optional<std::string>& anchor);

}  // namespace pitlab::internal
