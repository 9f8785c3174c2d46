#include <pitlab/agents/ugi/engine_files.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/text/text.hpp>

#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace pitlab::internal {
namespace {

constexpr std::uintmax_t kMaxScriptBytes = 1 << 20;
constexpr std::size_t kMaxScripts = 200;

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

// A path may also be part of a text, as in --weights=FILE, -wFILE, a class path or a shell's
// command.
std::vector<std::string> possible_paths(std::string_view text) {
  std::vector<std::string> paths{std::string(text), std::string(text.substr(text.find('=') + 1))};
  if (text.starts_with('-') && text.size() > 2) paths.emplace_back(text.substr(2));
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view("=:,;'\"()").find(c) != std::string::npos; },
      ' ');
  for (const std::string_view part : words(spaced)) paths.emplace_back(part);
  return paths;
}

// The files that Python would run for a module's name, or for a folder.
std::vector<std::string> module_paths(std::string name) {
  if (name.find('/') == std::string::npos) std::ranges::replace(name, '.', '/');
  return {name + ".py", name + "/__init__.py", name + "/__main__.py"};
}

// The paths that a script mentions outside its comments, and the modules that it imports.
std::vector<std::string> paths_in_script(const std::filesystem::path& script) {
  std::error_code unreadable;
  if (file_size(script, unreadable) > kMaxScriptBytes) return {};
  const std::string text = file_bytes(script);
  if (!text.starts_with("#!") && script.extension() != ".py" && script.extension() != ".sh")
    return {};
  std::vector<std::string> paths;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view code = trim(line.substr(0, line.find('#')));
    const bool imports = code.starts_with("import ") || code.starts_with("from ") ||
                         code.find(" -m ") != std::string::npos;
    for (const std::string& word : possible_paths(code)) {
      // A script may join a name to its own folder, as in "$HERE/weights.bin".
      const std::string name = std::filesystem::path(word).filename();
      for (const std::string& path : imports
                                         ? module_paths(word.substr(word.starts_with('.') ? 1 : 0))
                                         : std::vector{word, name})
        paths.insert(paths.end(), {path, script.parent_path() / path});
    }
  }
  return paths;
}

}  // namespace

Code engine_code(const Options& options) {
  if (!options.has("command")) return {};
  const auto command = split(options.text("command"), '\n');
  const std::filesystem::path program = find_program(command[0]);
  Code code{{"the program " + std::string(command[0]), {file_digest(program)}}};
  std::vector<std::filesystem::path> found{program};
  const auto add = [&](const std::vector<std::string>& paths, Digest::Kind kind) {
    for (const std::string& text : paths) {
      const auto path = std::filesystem::path(text).lexically_normal();
      if (!is_file(path) || std::ranges::count(found, path) > 0) continue;
      found.push_back(path);
      code["the file " + path.string()] = {file_digest(path), kind};
    }
  };
  std::vector<std::string> arguments(command.begin() + 1, command.end());
  for (const auto& setting : options.group("options")) arguments.push_back(setting.second);
  for (const std::string& argument : arguments) add(possible_paths(argument), Digest::Kind::kData);
  if (!arguments.empty() && program.filename().string().starts_with("python")) {
    const auto module =
        std::ranges::find_if(arguments, [](const auto& word) { return !word.starts_with('-'); });
    if (module != arguments.end()) add(module_paths(*module), Digest::Kind::kData);
  }
  // An index, because the list grows.
  for (std::size_t i = 0; i < std::min(found.size(), kMaxScripts); ++i)
    add(paths_in_script(found[i]), Digest::Kind::kIndirect);
  return code;
}

}  // namespace pitlab::internal
