// Internal. Reads the text files that users write, whatever their encoding and line ends.
#pragma once

#include <filesystem>
#include <string>

namespace pitlab::internal {

// Reads UTF-8, or what a byte-order mark declares, and returns UTF-8 with \n line ends. Throws
// InputError.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes);

// Resolves a path from a config against `folder`. Windows's backslashes count as slashes.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view text);

}  // namespace pitlab::internal
