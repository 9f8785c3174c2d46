// Internal. A joint report: the games of several runs, copied into one folder that opens as any run
// does.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <filesystem>

namespace pitlab::internal {

// Throws InputError, before anything is written, if one name stands for two different agents, or if
// `out` holds games that the new report would lack. `overwrite` allows that for a joint report.
void join_runs(const Registry& registry, const std::vector<std::string>& folders,
               const std::filesystem::path& out, const std::optional<std::string>& anchor,
               bool overwrite);

}  // namespace pitlab::internal
