#include <pitlab/core/system/log.hpp>
#include <pitlab/experiments/config/budgets.hpp>
#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxConfigMegabytes = 16;

const ConfigForm& choose_form(const DocumentNode& root, const ConfigForms& forms) {
  if (root.kind() != DocumentNode::Kind::kObject) root.fail("a config is an object: {...}");
  std::vector<std::string> names;
  std::set<std::string> any_key;
  for (const ConfigForm* form : forms) {
    names.push_back(form->name);
    for (const std::string& key : form->key_names()) any_key.insert(key);
  }
  // If "experiment" is missing, it is probably misspelt, so report any unknown key first.
  if (!root.find("experiment")) root.allow_only({any_key.begin(), any_key.end()});
  const std::string name = root.require("experiment", '"' + names[0] + '"')
                               .scalar(Option::choice("experiment", names, ""));
  return *forms[std::ranges::find(names, name) - names.begin()];
}

void read_keys(const ConfigForm& form, const ConfigReader& reader) {
  for (const ConfigForm::Key& key : form.all_keys()) {
    const auto node = reader.root.find(key.option.name);
    if (!node && key.option.default_value.empty()) continue;
    const std::string value = reader.root.member_or_default(key.option);
    if (key.counts_games && std::stoll(value) % 2 != 0) {
      node->fail(fmt::format(
          "{} is odd, and must be even: every opening is played twice, with seats swapped. Try {}",
          value, std::stoll(value) + 1));
    }
    reader.resolved[key.option.name] = typed_value(key.option, value);
  }
}

void name_game(const ConfigReader& reader, const DocumentNode& node, const std::string& text,
               const std::string& name) {
  Json& names = reader.resolved["game_names"];
  if (std::count(names.begin(), names.end(), name) > 0)
    node.fail("two rule sets are called " + quote(name));
  names[text] = name;
}

void read_games(const ConfigForm& form, ConfigReader& reader) {
  const DocumentNode node =
      reader.root.require("game", '"' + reader.registry.game_names()[0] + '"');
  for (const DocumentNode& item : node.items(kMaxVariants, "rule sets")) {
    for (const auto& [game, name] : read_rule_sets(reader, item)) {
      if (std::ranges::count(reader.games, game->text(), &AnyGame::text) > 0)
        item.fail(quote(game->text()) + " is given twice");
      reader.games.push_back(game);
      reader.resolved["game"].push_back(game->text());
      if (name) name_game(reader, item, game->text(), *name);
    }
    if (reader.games.size() > kMaxVariants)
      node.fail(fmt::format("the limit is {} rule sets", kMaxVariants));
  }
  if (reader.games.size() > 1 && form.rule_sets == ConfigForm::RuleSets::kOne)
    node.fail(form.name + " takes one rule set, not a list of rule sets");
  for (const DocumentNode& named : reader.members_of("game_names")) {
    if (std::ranges::count(reader.games, named.key(), &AnyGame::text) == 0)
      named.fail("the config has no rule set that is written just so");
    name_game(reader, named, named.key(), read_label(named, named.scalar()));
  }
}

void read_clock(const ConfigReader& reader) {
  const auto node = reader.root.find("clock");
  if (!node) return;
  node->allow_only({"time_ms", "increment_ms"});
  static_cast<void>(node->require("time_ms", "1000"));
  for (const Option& option : clock_options().options)
    reader.resolved["clock"][option.name] = typed_value(option, node->member_or_default(option));
  if (reader.resolved["clock"]["time_ms"] == 0 && reader.resolved["clock"]["increment_ms"] == 0)
    node->fail("this clock has no time at all; give a time_ms or an increment_ms above 0");
}

void check_repetition(const ConfigReader& reader) {
  if (reader.resolved.value("repetition", "") != "ends") {
    reader.resolved.erase("repetition");
    return;
  }
  for (const auto& game : reader.games) {
    // A sowing game without a quiet limit is one in which no position can come round again.
    if (game->is_sowing_game() && (game->repetition_key(game->start()) || !game->quiet_limit()))
      continue;
    reader.node_for("repetition")
        .fail(fmt::format(
            "this rule is for the sowing games of one round (oware, mancala and kalah), not {}",
            game->name()));
  }
}

// Reads an explicit "families" key. A resolved config has one, and must itself be a valid config.
void read_families(const ConfigReader& reader) {
  const Json agents = reader.resolved.value("agents", Json::array());
  for (const DocumentNode& family : reader.members_of("families")) {
    family.allow_only({"budget", "agents"});
    const std::string budget = lower(family.require("budget", R"("iterations")").scalar());
    Json& entry = reader.resolved["families"][read_label(family, family.key())];
    entry = {{"budget", budget}, {"agents", Json::array()}};
    for (const DocumentNode& item : family.require("agents", "[]").items(kMaxVariants, "agents")) {
      const auto fits = [&](const Json& agent) {
        const Json amount = agent.value(budget, Json());
        return agent["name"] == item.scalar() && amount.is_number() && amount > 0;
      };
      if (std::ranges::none_of(agents, fits))
        item.fail(fmt::format("no agent of this name sets {}", quote(budget)));
      entry["agents"].push_back(item.scalar());
    }
  }
}

// Returns the resolved agents of a list, and adds the families among them to `families`.
Json read_agent_list(const ConfigReader& reader, const DocumentNode& node, Json& families) {
  Json agents;
  std::set<std::string> labels;
  for (const DocumentNode& item : node.items(kMaxVariants, "agents")) {
    for (const Json& agent : read_agent_entry(reader, item, families)) {
      agents.push_back(agent);
      const std::string label = agent["name"];
      const bool is_new = labels.insert(lower(label)).second;
      if (is_new) continue;
      item.fail(fmt::format(
          R"(two agents are called {}; name one, as in {{"name": "other", "type": {}}})",
          quote(label), json_text(agent["type"])));
    }
    if (agents.size() > kMaxVariants)
      node.fail(fmt::format("the limit is {} agents", kMaxVariants));
  }
  return agents;
}

}  // namespace

std::vector<DocumentNode> ConfigReader::members_of(std::string_view key) const {
  const auto node = root.find(key);
  if (node && node->kind() != DocumentNode::Kind::kObject)
    node->fail("this must be an object, {...}");
  return node ? node->members() : std::vector<DocumentNode>();
}

std::string ConfigReader::name_of(const AnyGame& game) const {
  return resolved.value("game_names", Json::object()).value(game.text(), game.text());
}

Json ConfigReader::agent(const DocumentNode& node, const AgentChanges& changes) const {
  Json ignored_families;
  const std::vector<Json> found = read_agent_entry(*this, node, ignored_families, changes);
  if (found.size() > 1) node.fail("this must be one agent, so no option may be a list of values");
  return found[0];
}

const Json& ConfigReader::read_agents() {
  Json families;
  resolved["agents"] = read_agent_list(
      *this, root.require("agents", R"(["random", "alphabeta:depth=4"])"), families);
  if (!families.empty() && budgets.size() > 1)
    node_for("budget").fail("give a list of budgets either here or in the agents, but not in both");
  if (!families.empty()) resolved["families"] = families;
  return resolved["agents"];
}

void ConfigReader::read_opponents() {
  Json ignored_families;
  if (const auto node = root.find("opponents"))
    resolved["opponents"] = read_agent_list(*this, *node, ignored_families);
}

Config parse_config(const Registry& known, const ConfigForms& forms, std::string text,
                    const std::string& source_name, const std::filesystem::path& folder) {
  const Document document(std::move(text), source_name);
  const ConfigForm& form = choose_form(document.root(), forms);
  Json resolved{{"experiment", form.name}, {"game", Json::array()}};
  std::vector<Objection> objections;
  std::vector<std::string> warnings;
  Registry registry = known;
  ConfigReader reader{registry, document.root(), folder, resolved, objections, warnings};
  reader.root.allow_only(form.key_names());
  // These placeholders make the resolved config list the agents before the single-valued keys.
  for (const ConfigForm::Part& part : form.parts) {
    if (!part.derived && reader.root.find(part.name)) resolved[part.name] = {};
  }
  read_keys(form, reader);
  read_games(form, reader);
  read_budgets(form, reader);
  read_clock(reader);
  check_repetition(reader);
  form.read(reader);
  read_families(reader);
  for (const auto& [name, file] : registry.python_files())
    resolved[kPythonFilesKey][name] = file.digest();
  const std::string openings = read_openings(form, reader);

  // The openings are JSON text already, so they are spliced in before the closing brace.
  text = json_text(resolved);
  text.resize(text.rfind("\n}"));
  Config config(text + ",\n  \"openings\": {\n    " + openings + "\n  }\n}");
  config.objections = objections;
  config.warnings = warnings;
  for (const auto& entry : registry.python_files()) config.python_files.push_back(entry.second);
  check_budgets(form, reader, config);
  if (form.check) form.check(reader, config);
  return config;
}

void ConfigReader::warn(const std::string& text) const {
  warnings.push_back(text);
  log_warning(text);
}

Config read_config(const Registry& registry, const ConfigForms& forms,
                   const std::filesystem::path& path) {
  return parse_config(registry, forms, read_text_file(path, kMaxConfigMegabytes), path.string(),
                      path.parent_path());
}

}  // namespace pitlab::internal
