#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/json.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pitlab::internal {
namespace {

using NodeKind = DocumentNode::Kind;

constexpr std::size_t kMaxLabelBytes = 1000;
constexpr std::size_t kMaxListWords = 100'000;

struct ReadSpec {
  Spec spec;
  Json settings = Json::object();
};

Json read_words(const Option& option, const DocumentNode& list) {
  if (option.kind != Option::Kind::kList) list.fail(option.name + " must be " + option.range());
  Json words;
  for (const DocumentNode& word : list.items(kMaxListWords, "words")) {
    if (word.scalar().find('\n') != std::string::npos) word.fail("this may not hold a line break");
    words.push_back(word.scalar());
  }
  return words;
}

// Reads text or an object. `describe` finds the description for a name.
template <class Describe>
ReadSpec read_spec(const DocumentNode& node, bool may_be_named, const Describe& describe) {
  if (node.kind() == NodeKind::kList || node.kind() == NodeKind::kNull)
    node.fail(R"(this must be text, "name:key=value", or an object with a "type")");
  const DocumentNode type =
      node.kind() == NodeKind::kObject ? node.require("type", R"("mcts")") : node;
  ReadSpec read{type.blame([text = type.scalar()] { return Spec::parse(text); })};
  const Description& description = *type.blame([&] { return &describe(read.spec.name); });
  for (const auto& [key, value] :
       node.blame([&] { return Options(description, read.spec.settings).given(); }))
    read.settings[key] = typed_value(*find_option(description, key).first, value);

  const auto add = [&](const DocumentNode& source, const std::string& key) {
    const auto [option, name] = source.blame([&] { return find_option(description, key); });
    const Json value = source.kind() == NodeKind::kList ? read_words(*option, source)
                                                        : read_value(*option, source);
    read.spec.settings.emplace_back(name, setting_text(value));
    read.settings[name] = value;
  };
  for (const DocumentNode& member : node.members()) {
    if (member.name() == "type" || (may_be_named && member.name() == "name")) continue;
    if (member.kind() != NodeKind::kObject) add(member, member.key());
    for (const DocumentNode& inner : member.members()) add(inner, member.key() + '.' + inner.key());
  }
  read.spec.settings = node.blame([&] { return Options(description, read.spec.settings).given(); });
  return read;
}

std::string read_label(const DocumentNode& node) {
  std::string label(trim(node.scalar()));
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
                            join(accepted, " or ")));
  }
}

}  // namespace

Json read_value(const Option& option, const DocumentNode& node) {
  const std::string value = node.scalar(option);
  // A spelling such as 1.0 stays text, so that the agent's name and seed stay as they were.
  const bool as_written = option.kind == Option::Kind::kGroup && node.kind() == NodeKind::kBare &&
                          setting_text(Json::parse(value)) == value;
  return as_written ? Json::parse(value) : typed_value(option, value);
}

std::shared_ptr<const AnyGame> read_game(const Registry& registry, const DocumentNode& node) {
  const auto describe = [&](const std::string& name) -> auto& {
    return registry.describe_game(name);
  };
  return node.blame(
      [&, spec = read_spec(node, false, describe).spec] { return registry.load_game(spec); });
}

Json read_agent(const Registry& registry, const GameList& games, const DocumentNode& node,
                const std::optional<DocumentNode>& budget) {
  ReadSpec read;
  for (const auto& game : games) {
    read = read_spec(
        node, true, [&](const std::string& name) -> auto& {
          return registry.describe_agent(name, game->name());
        });
  }
  const auto name = node.find("name");
  Json agent{{"name", name ? read_label(*name) : read.spec.text()}, {"type", read.spec.name}};
  agent.update(read.settings);
  if (budget)
    apply_budget(registry.describe_agent(read.spec.name, games[0]->name()), *budget, agent);
  return agent;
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
