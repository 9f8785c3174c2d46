// Internal. Finds the Python files that hold users' games and search rules. A run's config has the
// digest of each under "python_files", and the run's folder has a copy.
#pragma once

#include <pitlab/experiments/config/config.hpp>

#include <filesystem>

namespace pitlab::internal {

// The options of the searches that may name a Python file.
inline constexpr std::array kPythonRuleOptions{kSelectionOption, kPlayoutOption, kEvaluationOption};

// Adds the Python file with this name, which is a path from `folder`. Any other name is ignored.
void load_python_file(Registry& registry, const std::filesystem::path& folder,
                      std::string_view name);
// Adds the files that a game's or an agent's text names.
void load_python_files(Registry& registry, const std::filesystem::path& folder, const Spec& spec);

// A copy of the registry, with the files that were read along with the config.
Registry with_python_files(Registry registry, const Config& config);

// For each of the config's files, by name, the path of its copy within the run's folder.
std::map<std::string, std::string> python_copies(const Config& config);
// Makes an agent's rules name their copies, for an agent file that is written in the run's folder.
void refer_to_copies(const Config& config, Json& agent);
// Runs the code that a run holds, which only the user may ask for.
void load_python_copies(Registry& registry, const std::filesystem::path& folder,
                        const Config& config);

}  // namespace pitlab::internal
