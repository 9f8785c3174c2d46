// Internal. Gets a folder ready to hold a run, without harming what else it holds.
#pragma once

#include <pitlab/experiments/config/config.hpp>

#include <filesystem>

namespace pitlab::internal {

// Makes the folder if need be. Throws InputError if the run's report would replace a file that
// pitlab did not write or, without `overwrite`, the results of a run whose store is gone.
void prepare_folder(const std::filesystem::path& folder, const Config& config, bool overwrite);

// Removes the store, and every other file that pitlab wrote. The caller holds the writer's lock.
void clear_folder(const std::filesystem::path& folder);

// Saves the networks and Python files that the config refers to. A new folder gets its WrittenFiles
// record here.
void copy_inputs(const Registry& registry, const Config& config,
                 const std::filesystem::path& folder);

// The files that a report of this config may write.
std::vector<std::string> report_files(const Config& config);

}  // namespace pitlab::internal
