#include <pitlab/agents/ugi/engine_files.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace pitlab::internal {
namespace {

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

std::filesystem::path find_program(std::string_view name) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || name.find('/') != std::string_view::npos) return name;
  for (const std::filesystem::path folder : split(folders, ':')) {
    if (is_file(folder / name) && access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return name;
}

// A path may also be part of an argument, as in --weights=FILE, a class path or a shell's command.
std::vector<std::string> possible_paths(std::string_view argument) {
  std::vector<std::string> paths{std::string(argument),
                                 std::string(argument.substr(argument.find('=') + 1))};
  std::string spaced(argument);
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view("=:,;'\"").find(c) != std::string::npos; }, ' ');
  for (const std::string_view part : words(spaced)) paths.emplace_back(part);
  return paths;
}

}  // namespace

Code engine_code(const Options& options) {
  if (!options.has("command")) return {};
  const auto command = split(options.text("command"), '\n');
  Code code{{"the program " + std::string(command[0]), {file_digest(find_program(command[0]))}}};
  std::vector<std::string> arguments(command.begin() + 1, command.end());
  for (const auto& setting : options.group("options")) arguments.push_back(setting.second);
  for (const std::string& argument : arguments) {
    for (const std::string& path : possible_paths(argument)) {
      const std::string part = "the file " + path;
      if (is_file(path) && !code.contains(part))
        code[part] = {file_digest(path), /*may_be_output=*/true};
    }
  }
  return code;
}

}  // namespace pitlab::internal
