#include <pitlab/agents/network/library.hpp>
#include <pitlab/experiments/config/network_reader.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>
#include <pitlab/experiments/json/json.hpp>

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

struct ReadSpec {
  Spec spec;
  Json settings = Json::object();
  Settings varied{};  // Those that came from lists.
};

Json read_words(const DocumentNode& list) {
  Json words;
  for (const DocumentNode& word : list.items(kMaxListWords, "words")) {
    if (word.scalar().find('\n') != std::string::npos) word.fail("this may not hold a line break");
    words.push_back(word.scalar());
  }
  return words;
}

// One value, or each of a list.
std::vector<Json> read_choices(const Option& option, const DocumentNode& node) {
  if (option.kind == Option::Kind::kList && node.kind() == NodeKind::kList)
    return {read_words(node)};
  std::vector<Json> values;
  for (const DocumentNode& item : node.items(kMaxVariants, "values")) {
    const Json value = read_value(option, item);
    if (std::ranges::count(values, setting_text(value), setting_text) > 0)
      item.fail("the value " + quote(setting_text(value)) + " is given twice");
    values.push_back(value);
  }
  return values;
}

bool declares(const Description& description, std::string_view option) {
  return std::ranges::count(description.options, option, &Option::name) > 0;
}

// Sets the options that an object's members give, with a variant for each combination of values.
std::vector<ReadSpec> with_members(const ReadSpec& base, const Description& description,
                                   const DocumentNode& node, const std::set<std::string>& ignored) {
  std::vector<ReadSpec> variants{base};
  const auto add = [&](const DocumentNode& source, const std::string& key) {
    const auto [option, name] = source.blame([&] { return find_option(description, key); });
    const std::vector<Json> values = read_choices(*option, source);
    if (values.size() * variants.size() > kMaxVariants)
      source.fail(
          fmt::format("the lists make more combinations than the limit of {}", kMaxVariants));
    for (const ReadSpec& earlier : std::exchange(variants, {})) {
      for (const Json& value : values) {
        ReadSpec& variant = variants.emplace_back(earlier);
        // Beside "file" an option overrides the file's; beside "type" it would be given twice.
        if (ignored.contains("file"))
          std::erase_if(variant.spec.settings,
                        [own = name](const auto& s) { return s.first == own; });
        variant.spec.settings.emplace_back(name, setting_text(value));
        variant.settings[name] = value;
        if (source.kind() == NodeKind::kList && !value.is_array())
          variant.varied.push_back(variant.spec.settings.back());
      }
    }
  };
  for (const DocumentNode& member : node.members()) {
    if (ignored.contains(member.name())) continue;
    if (member.kind() != NodeKind::kObject) add(member, member.key());
    for (const DocumentNode& inner : member.members()) add(inner, member.key() + '.' + inner.key());
  }
  for (ReadSpec& variant : variants)
    variant.spec.settings =
        node.blame([&] { return Options(description, variant.spec.settings).given(); });
  return variants;
}

// Reads text or an object. `describe` finds the description for a spec.
template <class Describe>
std::vector<ReadSpec> read_specs(const DocumentNode& node, bool is_agent,
                                 const Describe& describe) {
  if (node.kind() == NodeKind::kList || node.kind() == NodeKind::kNull)
    node.fail(R"(this must be text, "name:key=value", or an object with a "type")");
  const DocumentNode type =
      node.kind() == NodeKind::kObject ? node.require("type", R"("mcts")") : node;
  ReadSpec read{type.blame([text = type.scalar()] { return Spec::parse(text); })};
  // A Python agent's class says which other options there are.
  Spec described = read.spec;
  const auto class_node = is_agent ? node.find("class") : std::nullopt;
  if (class_node && class_node->kind() != NodeKind::kList)
    described.set("class", class_node->scalar());
  const Description& description = *type.blame([&] { return &describe(described); });
  for (const auto& [key, value] :
       node.blame([&] { return Options(description, read.spec.settings).given(); }))
    read.settings[key] = typed_value(*find_option(description, key).first, value);
  // A game from outside may have an option called "name".
  return with_members(read, description, node,
                      {"type", is_agent || !declares(description, "name") ? "name" : "type"});
}

// Such as "uct:iterations=100".
std::string member_name(const std::string& family, const Settings& varied) {
  return Spec{family, varied}.text();
}

void apply_budget(const Description& description, const DocumentNode& budget, Json& agent) {
  std::vector<std::string> accepted;
  for (const Option& option : description.options) {
    if (option.is_budget) accepted.push_back(option.name);
  }
  const auto names_one = [&] {
    return std::ranges::any_of(accepted, [&](const auto& key) { return agent.contains(key); });
  };
  if (accepted.empty() || names_one()) return;
  for (const DocumentNode& limit : budget.members()) {
    if (std::ranges::count(accepted, limit.name()) > 0)
      agent[limit.name()] = read_value(*find_option(description, limit.key()).first, limit);
  }
  if (!names_one()) {
    budget.fail(fmt::format("{} cannot use this budget; it takes {}", description.name,
                            fmt::join(accepted, " or ")));
  }
}

// Those that vary one budget make a family for each combination of whatever else varies.
void join_family(const Description& description, const std::optional<std::string>& name,
                 const ReadSpec& member, const std::string& label, std::vector<Family>& families) {
  const auto is_budget = [&](const auto& setting) {
    return find_option(description, setting.first).first->is_budget;
  };
  if (std::ranges::count_if(member.varied, is_budget) != 1) return;
  const std::string budget = std::ranges::find_if(member.varied, is_budget)->first;
  if (!member.settings[budget].is_number() || member.settings[budget] <= 0) return;
  Spec rest = name ? Spec{*name, member.varied} : member.spec;
  std::erase_if(rest.settings, [&](const auto& setting) { return setting.first == budget; });
  const auto found = std::ranges::find(families, rest.text(), &Family::name);
  (found != families.end() ? *found : families.emplace_back(Family{rest.text(), budget, {}}))
      .agents.push_back(label);
}

}  // namespace

std::string read_label(const DocumentNode& node, std::string_view text) {
  std::string label(trim(text));
  if (label.empty() || label.size() > kMaxLabelBytes) {
    node.fail(fmt::format("a name must have from 1 to {} bytes", kMaxLabelBytes));
  }
  if (std::any_of(label.begin(), label.end(),
                  [](unsigned char c) { return c < 0x20 || c == 0x7f; })) {
    node.fail("the name " + quote(label) + " may not hold control characters");
  }
  if (label.find_first_of("=+-@") == 0) {
    node.fail("a spreadsheet would run the name " + quote(label) +
              " as a formula; it may not start with =, +, - or @");
  }
  return label;
}

Json read_value(const Option& option, const DocumentNode& node) {
  const std::string value = node.scalar(option);
  // A spelling such as 1.0 stays text, so that the agent's name and seed stay as they were.
  const bool as_written = option.kind == Option::Kind::kGroup && node.kind() == NodeKind::kBare &&
                          setting_text(Json::parse(value)) == value;
  return as_written ? Json::parse(value) : typed_value(option, value);
}

std::vector<RuleSet> read_rule_sets(const Registry& registry, const DocumentNode& node) {
  const auto describe = [&](const Spec& spec) -> auto& {
    return registry.describe_game(spec.name);
  };
  std::vector<RuleSet> found;
  for (const ReadSpec& read : read_specs(node, false, describe)) {
    RuleSet& added =
        found.emplace_back(RuleSet{node.blame([&] { return registry.load_game(read.spec); }), {}});
    if (const auto name = node.find("name"); name && !read.settings.contains("name"))
      added.name = read_label(*name, member_name(read_label(*name, name->scalar()), read.varied));
  }
  return found;
}

AgentEntry read_agent_entry(const AgentContext& context, const DocumentNode& node) {
  const auto file = node.find("type") ? std::nullopt : node.find("file");
  std::optional<Document> document;
  const std::filesystem::path path = file ? read_path(context.folder, file->scalar()) : "";
  if (file) {
    file->blame(
        [&] { document.emplace(read_text_file(path, kMaxAgentFileMegabytes), path.string()); });
  }
  const DocumentNode source = file ? document->root() : node;
  std::vector<ReadSpec> variants;
  const Description* description = nullptr;
  for (const auto& game : context.games) {
    variants = read_specs(
        source, true, [&](const Spec& spec) -> auto& {
          return *(description = &context.registry.describe_agent(spec, game->name()));
        });
    if (file && variants.size() > 1) file->fail("the file must hold one agent");
    if (file) variants = with_members(variants[0], *description, node, {"file", "name"});
  }
  const auto named = node.find("name") ? node.find("name") : source.find("name");
  const auto name = named ? std::optional(read_label(*named, named->scalar())) : std::nullopt;
  AgentEntry entry;
  for (const ReadSpec& read : variants) {
    const std::string label =
        name ? read_label(*named, member_name(*name, read.varied)) : read.spec.text();
    Json& agent = entry.agents.emplace_back(Json{{"name", label}, {"type", read.spec.name}});
    agent.update(read.settings);
    if (agent.contains("network") && takes_network(*description)) {
      const auto given = node.find("network");
      agent["network"] = given.value_or(node).blame([&] {
        return resolve_network(context.registry, context.games,
                               file && !given ? path.parent_path() : context.folder,
                               agent["network"]);
      });
    }
    if (context.budget) apply_budget(*description, *context.budget, agent);
    join_family(*description, name, read, label, entry.families);
  }
  return entry;
}

void check_budget(const Registry& registry, const AnyGame& game, const DocumentNode& budget) {
  std::map<std::string, Option> widest;
  for (const std::string& agent : registry.agent_names()) {
    if (!registry.plays(agent, game.name())) continue;
    for (const Option& option : registry.describe_agent(agent, game.name()).options) {
      if (option.is_budget && option.max >= widest[option.name].max) widest[option.name] = option;
    }
  }
  std::vector<std::string> names;
  names.reserve(widest.size());
  for (const auto& entry : widest) names.push_back(entry.first);
  budget.allow_only(names);
  for (const DocumentNode& limit : budget.members()) read_value(widest.at(limit.name()), limit);
}

}  // namespace pitlab::internal
