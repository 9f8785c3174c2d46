// Internal. Text files, however an editor saved them.
#pragma once

#include <filesystem>
#include <string>

namespace pitlab::internal {

// UTF-8 with \n line ends, from UTF-8, UTF-16 or UTF-32. Throws InputError.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes);

// A path as a config gives it, which may have been written on Windows.
std::filesystem::path read_path(const std::filesystem::path& folder, std::string_view text);

}  // namespace pitlab::internal
