// How the Registry takes games and search rules that are written in Python.
#include <pitlab/agents/registry.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

namespace pitlab {

std::string internal::PythonFile::digest() const { return digest_of(text); }

void Registry::require_python(const std::string& name) const {
  if (load_python_) return;
  throw InputError(fmt::format(
      "{} is Python, which this program cannot run. The Python package's command takes it: "
      "install that with `pip install \".[numba]\"` in pitlab's folder, and give the same "
      "arguments to `python -m pitlab`",
      name));
}

void Registry::add_python_file(const internal::PythonFile& file) {
  require_python(file.name);
  const auto known = python_files_.find(file.name);
  if (known == python_files_.end()) {
    load_python_(*this, file);
    python_files_.emplace(file.name, file);
  } else if (known->second.text != file.text) {
    throw InputError(fmt::format("{} and {} differ, but are both called {}; rename one",
                                 known->second.path, file.path, file.name));
  }
}

bool Registry::takes_python_file(const std::string& agent, std::string_view key) const {
  if (!agents_.contains(agent) || agents_.at(agent).empty()) return false;
  const std::vector<Option>& options = agents_.at(agent).begin()->second.description.options;
  const auto found =
      std::ranges::find(options, internal::lower(internal::trim(key)), &Option::name);
  return found != options.end() && !found->python_function.empty();
}

}  // namespace pitlab
