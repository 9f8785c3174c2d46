#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/experiments/config/budgets.hpp>
#include <pitlab/experiments/config/inactive_options.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

using NodeKind = DocumentNode::Kind;

constexpr std::size_t kMaxLabelBytes = 1000;
constexpr std::size_t kMaxAgentFileMegabytes = 1;
constexpr std::size_t kMaxListWords = 100'000;

// One game or agent that an entry expands into.
struct SpecVariant {
  Spec spec;
  const Description* description = nullptr;
  Json settings = Json::object();  // The settings of `spec`, with their JSON types.
  Settings varied{};               // The settings that came from lists of values.
};

// Returns the values that `node` offers for the option. If the option's own type is a list of
// words, a list is a single value.
std::vector<Json> read_alternatives(const Option& option, const DocumentNode& node) {
  if (option.kind != Option::Kind::kList || node.kind() != NodeKind::kList)
    return read_distinct_values(option, node.items(kMaxVariants, "values"));
  Json words;
  for (const DocumentNode& word : node.items(kMaxListWords, "words")) {
    if (word.scalar().find('\n') != std::string::npos) word.fail("this may not hold a line break");
    words.push_back(word.scalar());
  }
  return {words};
}

// Replaces each variant by one for each value that `node` offers for the option `key`. Unless
// `overrides` is set, an earlier setting of the option stays, to be refused later as a repeat.
void expand_option(std::vector<SpecVariant>& variants, const DocumentNode& node,
                   const std::string& key, bool overrides) {
  const auto [option, name] =
      node.locate_errors([&] { return find_option(*variants[0].description, key); });
  const std::vector<Json> values = read_alternatives(*option, node);
  if (values.size() * variants.size() > kMaxVariants)
    node.fail(fmt::format("the lists make more combinations than the limit of {}", kMaxVariants));
  std::vector<SpecVariant> expanded;
  for (const SpecVariant& base : variants) {
    for (const Json& value : values) {
      SpecVariant& variant = expanded.emplace_back(base);
      Settings& settings = variant.spec.settings;
      if (overrides)
        std::erase_if(settings, [own = name](const auto& s) { return s.first == own; });
      settings.emplace_back(name, setting_text(value));
      variant.settings[name] = value;
      if (node.kind() == NodeKind::kList && !value.is_array())
        variant.varied.push_back(settings.back());
    }
  }
  variants = std::move(expanded);
}

// Applies an object's members to `base` as options, except those whose keys are `reserved`.
std::vector<SpecVariant> expand_members(const SpecVariant& base, const DocumentNode& node,
                                        const std::set<std::string>& reserved, bool overrides) {
  std::vector<SpecVariant> variants{base};
  for (const DocumentNode& member : node.members()) {
    if (reserved.contains(member.lower_key())) continue;
    if (member.kind() != NodeKind::kObject)
      expand_option(variants, member, member.key(), overrides);
    for (const DocumentNode& inner : member.members())
      expand_option(variants, inner, member.key() + '.' + inner.key(), overrides);
  }
  for (SpecVariant& variant : variants)
    variant.spec.settings = node.locate_errors(
        [&] { return Options(*base.description, variant.spec.settings).given(); });
  return variants;
}

// Reads an entry for an agent that is to play `game`, or for a game if `game` is null. The entry's
// paths are from `folder`.
std::vector<SpecVariant> read_variants(Registry& registry, const std::filesystem::path& folder,
                                       const DocumentNode& node, const AnyGame* game) {
  const bool is_agent = game != nullptr;
  if (node.kind() == NodeKind::kList || node.kind() == NodeKind::kNull)
    node.fail(R"(this must be text, "name:key=value", or an object with a "type")");
  const DocumentNode type =
      node.kind() == NodeKind::kObject ? node.require("type", R"("mcts")") : node;
  SpecVariant base{type.locate_errors([text = type.scalar()] { return Spec::parse(text); })};
  type.locate_errors([&] { load_python_files(registry, folder, base.spec); });
  for (const DocumentNode& member : node.members())
    load_named_rules(registry, folder, base.spec.name, member.key(), member);
  // A Python agent's class declares the agent's other options.
  Spec with_class = base.spec;
  const auto class_node = node.find("class");
  if (is_agent && class_node && class_node->kind() != NodeKind::kList)
    with_class.set("class", class_node->scalar());
  base.description = type.locate_errors([&] {
    return is_agent ? &registry.describe_agent(with_class, game->name())
                    : &registry.describe_game(with_class.name);
  });
  if (is_agent) {
    for (const auto& setting : base.spec.settings)
      type.locate_errors(
          [&] { registry.check_offered(base.spec.name, game->name(), setting.first); });
    for (const DocumentNode& member : node.members())
      member.locate_errors(
          [&] { registry.check_offered(base.spec.name, game->name(), member.key()); });
  }
  const Options options =
      node.locate_errors([&] { return Options(*base.description, base.spec.settings); });
  base.spec.settings = options.given();
  for (const auto& [key, value] : options.given())
    base.settings[key] = typed_value(*find_option(*base.description, key).first, value);
  // The key "name" is a label, unless a plug-in game has an option of that name.
  std::set<std::string> reserved{"type"};
  if (is_agent || std::ranges::count(base.description->options, "name", &Option::name) == 0)
    reserved.insert("name");
  if (is_agent) reserved.insert({kPerGameKey, kPerBudgetKey});
  return expand_members(base, node, reserved, /*overrides=*/false);
}

// A file's budget is only that of the tune or training that wrote it. So it gives way, whole, to
// one in the `entry` that names the file, or to the config's budget or clock.
void drop_replaced_budget(const ConfigReader& reader, const DocumentNode& entry,
                          SpecVariant& from_file) {
  std::vector<std::string> budgets;
  for (const Option& option : from_file.description->options) {
    if (option.is_budget) budgets.push_back(option.name);
  }
  const auto in_entry = [&](const std::string& key) { return entry.find(key).has_value(); };
  if (!reader.root.find("budget") && !reader.root.find("clock") &&
      std::ranges::none_of(budgets, in_entry))
    return;
  for (const std::string& key : budgets) {
    from_file.settings.erase(key);
    std::erase_if(from_file.spec.settings,
                  [&](const auto& setting) { return setting.first == key; });
  }
}

// The options of a file's agent that its user did not write, or that only the entry switches off.
std::set<std::string> excused_options(const ConfigReader& reader, const DocumentNode& entry,
                                      const SpecVariant& from_file, bool written_by_a_run) {
  std::set<std::string> keys;
  for (const auto& setting : from_file.spec.settings) {
    if (entry.find(setting.first)) continue;
    if (written_by_a_run || !why_always_inactive(reader, {"", from_file.spec}, setting.first, {}))
      keys.insert(setting.first);
  }
  return keys;
}

// Reads the options that one member of "per_game" gives to an agent, in all of `reader`'s games.
Json read_game_options(const ConfigReader& reader, const std::filesystem::path& folder,
                       const DocumentNode& node, const Json& agent) {
  if (node.kind() != NodeKind::kObject) node.fail("this must be an object of options, {...}");
  const Spec spec = agent_config(agent).spec;
  Json options;
  for (const auto& game : reader.games) {
    for (const DocumentNode& member : node.members()) {
      load_named_rules(reader.registry, folder, spec.name, member.key(), member);
      member.locate_errors(
          [&] { reader.registry.check_offered(spec.name, game->name(), member.key()); });
    }
    const SpecVariant base{spec, &reader.registry.describe_agent(spec, game->name())};
    const std::vector<SpecVariant> variants = expand_members(base, node, {}, /*overrides=*/true);
    if (variants.size() > 1) node.fail("an option for one game may not be a list of values");
    options = variants[0].settings;
    if (options.contains("network") && takes_network(*base.description))
      options["network"] =
          node.locate_errors([&] { return resolve_network(reader, folder, options["network"]); });
  }
  return options;
}

// Adds the "per_game" of `entry` to the agent. An agent's file may name games that are not played.
void read_per_game(const ConfigReader& reader, const std::filesystem::path& folder,
                   const DocumentNode& entry, bool is_file, Json& agent) {
  const auto node = entry.find(kPerGameKey);
  if (!node) return;
  if (node->kind() != NodeKind::kObject)
    node->fail(R"(this must be an object, such as {"kalah": {"reward": "margin"}})");
  for (const DocumentNode& member : node->members()) {
    const ConfigReader narrowed = for_games_named(reader, member.key());
    if (narrowed.games.empty() && is_file) continue;
    if (narrowed.games.empty()) {
      std::set<std::string> names;
      for (const auto& game : reader.games) names.insert({game->name(), reader.name_of(*game)});
      member.fail(unknown_name("game of this config", member.key(), {names.begin(), names.end()}));
    }
    const Json options = read_game_options(narrowed, folder, member, agent);
    for (const auto& [key, value] : options.items()) agent[kPerGameKey][member.key()][key] = value;
  }
}

// Adds the variant to a family if exactly one of its varied options is a budget. There is a family
// for each combination of the other varied options. `name` is the entry's label, if it has one.
void add_to_family(const SpecVariant& member, const std::optional<std::string>& name,
                   const std::string& label, Json& families) {
  const auto is_budget = [&](const auto& setting) {
    return find_option(*member.description, setting.first).first->is_budget;
  };
  if (std::ranges::count_if(member.varied, is_budget) != 1) return;
  const std::string budget = std::ranges::find_if(member.varied, is_budget)->first;
  if (!member.settings[budget].is_number() || member.settings[budget] <= 0) return;
  Spec shared = name ? Spec{*name, member.varied} : member.spec;
  std::erase_if(shared.settings, [&](const auto& setting) { return setting.first == budget; });
  // Entries with the same name make one family, unless they vary different budget options.
  std::string key = shared.text();
  if (families.contains(key) && families[key]["budget"] != budget) key += " (" + budget + ")";
  families[key]["budget"] = budget;
  families[key]["agents"].push_back(label);
}

// The repetition rule takes the place of the default quiet limit. Searches and solvers do not see
// repetitions, and need some limit still, so they get the longest game that OpenSpiel allows.
std::shared_ptr<const AnyGame> load_rules(const ConfigReader& reader, Spec spec) {
  constexpr int kLongestGame = 1000;
  auto game = reader.registry.load_game(spec);
  if (reader.resolved.value("repetition", "") != "ends" || !game->quiet_limit() ||
      !game->repetition_key(game->start()))
    return game;
  const auto sets_limit = [](const Spec& rules) {
    return std::ranges::any_of(
        rules.settings, [](const auto& setting) { return lower(setting.first) == "quiet_limit"; });
  };
  if (sets_limit(Spec::parse(game->text()))) return game;
  if (sets_limit(spec))
    throw InputError(
        "the repetition rule replaces the default quiet_limit; leave it out, or give another");
  spec.set("quiet_limit", std::to_string(kLongestGame));
  return reader.registry.load_game(spec);
}

}  // namespace

std::string read_label(const DocumentNode& node, std::string_view text) {
  std::string label(trim(text));
  if (label.empty() || label.size() > kMaxLabelBytes)
    node.fail(fmt::format("a name must have from 1 to {} bytes", kMaxLabelBytes));
  if (std::ranges::any_of(label, [](unsigned char c) { return c < 0x20 || c == 0x7f; }))
    node.fail("the name " + quote(label) + " may not hold control characters");
  if (label.find_first_of("=+-@") == 0)
    node.fail("a spreadsheet would run the name " + quote(label) +
              " as a formula; it may not start with =, +, - or @");
  return label;
}

// An external engine's options, a kGroup, are not declared, so they keep the type that they were
// written with.
Json read_value(const Option& option, const DocumentNode& node) {
  const std::string value = node.scalar(option);
  // A spelling such as 1.0 stays text, since respelling it would change the agent's name and seed.
  const bool as_written = option.kind == Option::Kind::kGroup &&
                          node.kind() == NodeKind::kUnquoted &&
                          setting_text(Json::parse(value)) == value;
  return as_written ? Json::parse(value) : typed_value(option, value);
}

std::vector<Json> read_distinct_values(const Option& option,
                                       const std::vector<DocumentNode>& items) {
  std::vector<Json> values;
  for (const DocumentNode& item : items) {
    const Json value = read_value(option, item);
    if (std::ranges::count(values, setting_text(value), setting_text) > 0)
      item.fail("the value " + quote(setting_text(value)) + " is given twice");
    values.push_back(value);
  }
  return values;
}

void load_named_rules(Registry& registry, const std::filesystem::path& folder,
                      const std::string& agent, const std::string& key,
                      const DocumentNode& values) {
  if (!registry.takes_python_file(agent, key)) return;
  for (const DocumentNode& item : values.items(kMaxVariants, "values"))
    item.locate_errors(
        [&, name = item.scalar()] { load_python_file(registry, folder, trim(name)); });
}

std::string resolve_network(const ConfigReader& reader, const std::filesystem::path& folder,
                            const std::string& value) {
  if (is_known_network(value)) {
    for (const auto& game : reader.games)
      static_cast<void>(reader.registry.network_for(*game, value));
    return lower(value);
  }
  const std::filesystem::path path = resolve_path(folder, value);
  const NetworkPointer network = read_network(path);
  for (const auto& game : reader.games) network->check_compatible(*game, path.string());

  pin_network(network);
  return network->reference();
}

std::vector<RuleSet> read_rule_sets(const ConfigReader& reader, const DocumentNode& node) {
  std::vector<RuleSet> rule_sets;
  for (const SpecVariant& variant :
       read_variants(reader.registry, reader.folder, node, /*game=*/nullptr)) {
    rule_sets.push_back({node.locate_errors([&] { return load_rules(reader, variant.spec); }), {}});
    const auto name = node.find("name");
    if (!name || variant.settings.contains("name")) continue;
    rule_sets.back().name =
        read_label(*name, Spec{read_label(*name, name->scalar()), variant.varied}.text());
  }
  return rule_sets;
}

std::vector<Json> read_agent_entry(const ConfigReader& reader, const DocumentNode& node,
                                   Json& families, const AgentChanges& changes) {
  // The entry {"file": PATH} takes its agent from that file, and may override the agent's options.
  const auto file = node.find("type") ? std::nullopt : node.find("file");
  std::optional<Document> document;
  std::filesystem::path path;
  if (file) {
    path = resolve_path(reader.folder, file->scalar());
    file->locate_errors(
        [&] { document.emplace(read_text_file(path, kMaxAgentFileMegabytes), path.string()); });
  }
  const DocumentNode source = file ? document->root() : node;
  const std::filesystem::path source_folder = file ? path.parent_path() : reader.folder;
  // An agent's options depend on the game, so the entry is checked against every rule set.
  std::vector<SpecVariant> variants;
  std::set<std::string> excused;
  for (const auto& game : reader.games) {
    variants = read_variants(reader.registry, source_folder, source, game.get());
    if (!file) continue;
    if (variants.size() > 1) file->fail("the file must hold one agent");
    const std::string own_name = source.find("name") ? source.find("name")->scalar() : "";
    excused =
        excused_options(reader, node, variants[0], own_name == "tuned" || own_name == "trained");
    drop_replaced_budget(reader, node, variants[0]);
    for (const DocumentNode& member : node.members())
      load_named_rules(reader.registry, reader.folder, variants[0].spec.name, member.key(), member);
    variants = expand_members(variants[0], node, {"file", "name", kPerGameKey}, /*overrides=*/true);
  }
  const auto name_node = node.find("name") ? node.find("name") : source.find("name");
  std::optional<std::string> name;
  if (name_node) name = read_label(*name_node, name_node->scalar());
  std::vector<Json> agents;
  for (const SpecVariant& variant : variants) {
    const std::string label =
        name ? read_label(*name_node, Spec{*name, variant.varied}.text()) : variant.spec.text();
    Json& agent = agents.emplace_back(Json{{"name", label}, {"type", variant.spec.name}});
    agent.update(variant.settings);
    if (agent.contains("network") && takes_network(*variant.description)) {
      const auto given = node.find("network");
      const std::filesystem::path folder = given ? reader.folder : source_folder;
      agent["network"] = given.value_or(node).locate_errors(
          [&] { return resolve_network(reader, folder, agent["network"]); });
    }
    apply_budgets(reader, *variant.description, agent);
    if (file) read_per_game(reader, source_folder, source, /*is_file=*/true, agent);
    read_per_game(reader, reader.folder, node, /*is_file=*/false, agent);
    add_to_family(variant, name, label, families);
  }
  if (!changes.is_provisional) settle_inactive_options(reader, node, excused, changes, agents);
  if (!changes.trains_network) object_to_unfit_networks(reader, node, agents);
  return agents;
}

}  // namespace pitlab::internal
