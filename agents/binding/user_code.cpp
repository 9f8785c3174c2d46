// The Registry's digests of the code that does not come with pitlab.
#include <pitlab/agents/registry.hpp>
#include <pitlab/core/system/checksum.hpp>

#include <filesystem>

namespace pitlab {
namespace {

// A C++ plug-in is compiled into the program, and cannot be told apart from the rest of it.
internal::Code this_program() {
  static const std::string digest = internal::file_digest("/proc/self/exe");
  return {{"the program that it is compiled into", {digest}}};
}

internal::Code code_of_file(const internal::PythonFile& file) {
  return {{"the file " + file.name, {file.digest()}}};
}

}  // namespace

void Registry::mark_as_stock() {
  for (const auto& entry : games_) stock_games_.insert(entry.first);
  for (const auto& [agent, by_game] : agents_) {
    stock_agents_.insert(agent);
    for (const auto& [game, entry] : by_game) {
      for (const auto& preset : entry.presets) stock_presets_.insert({game, agent, preset.first});
    }
  }
}

internal::Code Registry::code_of_game(const std::string& game) const {
  if (python_files_.contains(game)) return code_of_file(python_files_.at(game));
  return is_stock_game(game) ? internal::Code() : this_program();
}

internal::Code Registry::code_of_agent(const std::string& game, const Spec& spec) const {
  const AgentEntry& entry = agent_entry(spec.name, game);
  const Options options = agent_options(game, spec);
  internal::Code code;
  if (agent_code_.contains(spec.name)) {
    code = agent_code_.at(spec.name)(options);
  } else if (!stock_agents_.contains(spec.name)) {
    code = this_program();
  }
  // An option of a user's own agent may name a file, such as its weights.
  if (!code.empty()) {
    for (const auto& setting : spec.settings) {
      std::error_code ignored;
      if (!std::filesystem::is_regular_file(setting.second, ignored)) continue;
      code.try_emplace(
          "the file " + setting.second,
          internal::Digest{internal::file_digest(setting.second), internal::Digest::Kind::kData});
    }
  }
  const std::string preset = entry.presets.empty() ? "none" : options.text("preset");
  if (preset != "none" && !stock_presets_.contains({game, spec.name, preset}))
    code.merge(this_program());
  for (const RuleEntry* chosen : chosen_rules(entry, options)) {
    if (const std::string& name = chosen->rule.description.name; python_files_.contains(name)) {
      code.merge(code_of_file(python_files_.at(name)));
    } else {
      code.merge(chosen->code ? chosen->code(options) : this_program());
    }
  }
  return code;
}

}  // namespace pitlab
