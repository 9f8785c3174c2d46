#include <pitlab/core/system/files.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/config/text_file.hpp>
#include <pitlab/experiments/json/json.hpp>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxPythonMegabytes = 4;

// A stored config may come from anyone, so nothing in it may lead out of the folder.
std::string copy_path(const std::string& name, const std::string& digest) {
  std::string stem = std::filesystem::path(name).stem().string() + '-' + digest;
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '-'); }, '_');
  return "code/" + stem + ".py";
}

}  // namespace

void load_python_file(Registry& registry, const std::filesystem::path& folder,
                      std::string_view name) {
  if (!is_python_file(name)) return;
  registry.require_python(std::string(name));
  const std::filesystem::path path = resolve_path(folder, name);
  registry.add_python_file({std::string(name), path, read_text_file(path, kMaxPythonMegabytes)});
}

void load_python_files(Registry& registry, const std::filesystem::path& folder, const Spec& spec) {
  load_python_file(registry, folder, spec.name);
  for (const auto& [key, value] : spec.settings) {
    if (registry.takes_python_file(spec.name, key)) load_python_file(registry, folder, value);
  }
}

Registry with_python_files(Registry registry, const Config& config) {
  for (const PythonFile& file : config.python_files) registry.add_python_file(file);
  return registry;
}

std::map<std::string, std::string> python_copies(const Config& config) {
  std::map<std::string, std::string> copies;
  const Json digests = config.json().value(kPythonFilesKey, Json::object());
  for (const auto& [name, digest] : digests.items()) copies[name] = copy_path(name, digest);
  return copies;
}

void refer_to_copies(const Config& config, Json& agent) {
  for (const auto& [name, copy] : python_copies(config)) {
    for (const char* option : kPythonRuleOptions) {
      if (agent.value(option, Json()) == name) agent[option] = copy;
    }
  }
  if (!agent.contains(kPerGameKey)) return;
  for (Json& options : agent[kPerGameKey]) refer_to_copies(config, options);
}

void load_python_copies(Registry& registry, const std::filesystem::path& folder,
                        const Config& config) {
  for (const auto& [name, copy] : python_copies(config)) {
    const PythonFile file{name, folder / copy, file_bytes(folder / copy)};
    if (copy_path(name, file.digest()) != copy) {
      throw InputError(fmt::format(
          "{} is missing, or is not the code that played the run. `pitlab run` copies it again",
          file.path));
    }
    registry.add_python_file(file);
  }
}

}  // namespace pitlab::internal
