#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/log.hpp>
#include <pitlab/experiments/config/openings.hpp>
#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/config/spec_reader.hpp>
#include <pitlab/experiments/config/text_file.hpp>
#include <pitlab/experiments/json.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxConfigMegabytes = 16;
constexpr std::size_t kMaxOpeningsMegabytes = 64;
constexpr std::size_t kMaxAgents = 200;
constexpr std::size_t kMaxRuleSets = 200;

const ConfigForm& read_form(const DocumentNode& root, const ConfigForms& forms) {
  if (root.kind() != DocumentNode::Kind::kObject) root.fail("a config is an object: {...}");
  std::vector<std::string> names;
  std::set<std::string> any_key;
  for (const ConfigForm* form : forms) {
    names.push_back(form->name);
    for (const std::string& key : form->key_names()) any_key.insert(key);
  }
  // A misspelt key is the likelier fault, and the more useful thing to say.
  if (!root.find("experiment")) root.allow_only({any_key.begin(), any_key.end()});
  const std::string name = root.require("experiment", '"' + names[0] + '"')
                               .scalar(Option::choice("experiment", names, ""));
  return *forms[std::find(names.begin(), names.end(), name) - names.begin()];
}

void read_keys(const ConfigForm& form, const ConfigReader& reader) {
  for (const ConfigForm::Key& key : form.all_keys()) {
    const auto node = reader.root.find(key.option.name);
    if (!node && key.option.default_value.empty()) continue;
    const std::string value = node ? node->scalar(key.option) : key.option.default_value;
    if (key.even && std::stoll(value) % 2 != 0) {
      node->fail(fmt::format(
          "{} is odd, and must be even: every opening is played twice, with seats swapped. Try {}",
          value, std::stoll(value) + 1));
    }
    reader.resolved[key.option.name] = typed_value(key.option, value);
  }
}

void read_games(const ConfigForm& form, ConfigReader& reader) {
  const DocumentNode node =
      reader.root.require("game", '"' + reader.registry.game_names()[0] + '"');
  const auto items = node.items(kMaxRuleSets, "rule sets");
  if (items.size() > 1 && !form.several_rule_sets)
    node.fail(form.name + " takes one rule set, not a list of rule sets");
  Json& texts = reader.resolved["game"];
  for (const DocumentNode& item : items) {
    const std::string& text = reader.games.emplace_back(read_game(reader.registry, item))->text();
    if (std::count(texts.begin(), texts.end(), text) > 0)
      item.fail(quote(text) + " is given twice");
    texts.push_back(text);
  }
}

// Gathers the lines as JSON text, which takes far less memory than JSON values would.
class OpeningList {
 public:
  OpeningList(const GameList& games, bool distinct) : games_(games), distinct_(distinct) {}

  [[nodiscard]] bool empty() const { return text_.empty(); }

  void add(std::string_view line) {
    throw_if_stopped();
    std::optional<Opening> opening;
    for (const auto& game : games_) opening = read_opening_line(*game, line);
    if (!opening) return;
    if (distinct_ && !seen_.insert(opening->key).second) {
      ++repeats_;
      return;
    }
    text_ += empty() ? "\n      " : ",\n      ";
    text_ += json_text(opening->start + games_.back()->moves_text(opening->moves));
  }

  void add_file(const std::filesystem::path& path, std::string_view text) {
    for (int number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      try {
        // Spreadsheets take this first line to name their separator.
        if (number > 1 || line.find("sep=") > 1) add(line);
      } catch (const InputError& error) {
        throw InputError(fmt::format(
            "{}:{}: {}{}", path.string(), number, error.what(),
            empty() ? ". If this line is a header or a title, delete it or start it with #" : ""));
      }
    }
  }

  [[nodiscard]] std::string json() const {
    if (repeats_ > 0) {
      log_warning(fmt::format(
          "{} of the openings repeat an earlier one's position, and are left out", repeats_));
    }
    return "\"list\": [" + text_ + "\n    ]";
  }

 private:
  const GameList& games_;
  bool distinct_;
  std::string text_;
  std::unordered_set<std::uint64_t> seen_;
  std::size_t repeats_ = 0;
};

// The one member of "openings", as JSON text.
std::string read_openings(const ConfigForm& form, const ConfigReader& reader,
                          const std::filesystem::path& folder) {
  std::optional<DocumentNode> choice;
  if (const auto node = reader.root.find("openings")) {
    node->allow_only({"random_plies", "file", "list"});
    if (node->members().size() != 1) node->fail("give one of random_plies, file and list");
    choice = node->members()[0];
  }
  if (!choice || choice->name() == "random_plies") {
    const int plies =
        choice ? std::stoi(choice->scalar(form.random_plies_option())) : form.random_plies;
    for (const auto& game : reader.games)
      reader.place_of("openings").blame([&] { check_random_plies(*game, plies); });
    return fmt::format("\"random_plies\": {}", plies);
  }
  OpeningList list(reader.games, form.distinct_openings);
  if (choice->name() == "list") {
    for (const DocumentNode& item : choice->items(4'200'000, "openings in a list"))
      item.blame([&, line = item.scalar()] { list.add(line); });
  } else {
    std::string name(trim(choice->scalar()));
    std::replace(name.begin(), name.end(), '\\', '/');
    list.add_file(folder / name, choice->blame([&] {
      return read_text_file(folder / name, kMaxOpeningsMegabytes);
    }));
  }
  if (list.empty())
    choice->fail("there are no openings in it; give a position or a list of moves a line");
  return list.json();
}

}  // namespace

Json ConfigReader::agent(const DocumentNode& node) const {
  return read_agent(registry, games, node, root.find("budget"));
}

Json ConfigReader::agents(const DocumentNode& node) const {
  Json list;
  std::set<std::string> labels;
  for (const DocumentNode& item : node.items(kMaxAgents, "agents")) {
    const Json& added = list.emplace_back(agent(item));
    const std::string label = added["name"];
    if (labels.insert(lower(label)).second) continue;
    item.fail(
        fmt::format(R"(two agents are called {}; name one, as in {{"name": "other", "type": {}}})",
                    quote(label), json_text(added["type"])));
  }
  return list;
}

const Json& ConfigReader::read_agents() {
  return resolved["agents"] = agents(root.require("agents", R"(["random", "alphabeta:depth=4"])"));
}

Config parse_config(const Registry& registry, const ConfigForms& forms, std::string text,
                    const std::string& source_name, const std::filesystem::path& folder) {
  const Document document(std::move(text), source_name);
  const ConfigForm& form = read_form(document.root(), forms);
  Json resolved{{"experiment", form.name}, {"game", Json::array()}};
  ConfigReader reader{registry, document.root(), resolved};
  reader.root.allow_only(form.key_names());
  for (const ConfigForm::Part& part : form.parts) {
    if (reader.root.find(part.name)) resolved[part.name] = {};  // Holds its place before the keys.
  }
  read_keys(form, reader);
  read_games(form, reader);
  if (const auto budget = reader.root.find("budget"))
    check_budget(registry, *reader.games[0], *budget);
  form.read(reader);

  text = json_text(resolved);
  text.resize(text.rfind("\n}"));
  Config config(text + ",\n  \"openings\": {\n    " + read_openings(form, reader, folder) +
                "\n  }\n}");
  if (form.check) form.check(reader, config);
  return config;
}

Config read_config(const Registry& registry, const ConfigForms& forms,
                   const std::filesystem::path& path) {
  return parse_config(registry, forms, read_text_file(path, kMaxConfigMegabytes), path.string(),
                      path.parent_path());
}

}  // namespace pitlab::internal
