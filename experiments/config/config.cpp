#include <pitlab/core/errors.hpp>
#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <algorithm>

namespace pitlab::internal {

namespace {

std::map<std::string, Settings> settings_by_key(const Json& object) {
  std::map<std::string, Settings> found;
  for (const auto& [key, settings] : object.items()) {
    for (const auto& [name, value] : settings.items())
      found[key].emplace_back(name, setting_text(value));
  }
  return found;
}

}  // namespace

std::optional<double> number_in(const Spec& spec, std::string_view option) {
  for (const auto& [name, value] : spec.settings) {
    if (name == option) return parse_number(value);
  }
  return {};
}

bool names_rule_set(const std::string& key, const std::string& game, const std::string& name) {
  // An entry with a name and lists of values gives the rule sets "NAME:option=value".
  const std::string prefix = lower(key) + ':';
  return lower(game + ':').starts_with(prefix) || lower(name + ':').starts_with(prefix);
}

std::string budget_text(const Json& budget) {
  const Spec limits{"", settings_by_key({{"", budget}})[""]};
  return limits.text().substr(1);
}

Spec AgentConfig::spec_in(const std::string& game, const std::string& name) const {
  Spec found = spec;
  // What is given for the game's type comes first, so that a name can override it.
  for (const bool by_type : {true, false}) {
    for (const auto& [key, settings] : per_game) {
      if (!names_rule_set(key, game, name)) continue;
      if (by_type != (lower(key) == lower(game.substr(0, game.find(':'))))) continue;
      for (const auto& [option, value] : settings) found.set(option, value);
    }
  }
  return found;
}

std::optional<std::string> AgentConfig::given_name() const {
  if (label == spec.name || label.starts_with(spec.name + ':')) return {};
  return label;
}

AgentConfig agent_config(const Json& object) {
  AgentConfig agent{object.at("name"), {object.at("type"), {}}};
  for (const auto& [name, value] : object.items()) {
    if (name == kPerGameKey) {
      agent.per_game = settings_by_key(value);
    } else if (name == kPerBudgetKey) {
      agent.per_budget = settings_by_key(value);
    } else if (name != "name" && name != "type") {
      agent.spec.set(name, setting_text(value));
    }
  }
  return agent;
}

int index_of_label(const std::vector<std::string>& labels, const std::string& label) {
  const auto found = std::ranges::find(labels, lower(label), lower);
  if (found == labels.end()) throw InputError(unknown_name("agent", label, labels));
  return static_cast<int>(found - labels.begin());
}

Config::Config(std::string resolved)
    : resolved_(std::make_shared<const std::string>(std::move(resolved))) {
  Lines lines;
  bool in_openings = false;
  // The parser calls this function for each token, and drops the token if it returns false. A value
  // at depth 3 under the key "openings" is an item of its "list".
  const auto divert_lines = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth == 1 && event == Json::parse_event_t::key) in_openings = parsed == "openings";
    if (!in_openings || depth != 3 || event != Json::parse_event_t::value) return true;
    lines.text += parsed.get<std::string>();
    lines.ends.push_back(static_cast<std::uint32_t>(lines.text.size()));
    return false;
  };
  json_ = std::make_shared<const Json>(Json::parse(*resolved_, divert_lines));
  lines_ = std::make_shared<const Lines>(std::move(lines));
  experiment = text("experiment");
  for (const Json& budget : json_->value("budget", Json::array({Json()}))) {
    for (const Json& game : json_->at("game")) {
      games.push_back(game);
      budgets.push_back(budget.is_null() ? "" : budget_text(budget));
    }
  }
  seed = integer("seed");
  const Json& openings = json_->at("openings");
  random_plies = openings.value("random_plies", 0);
  first_moves_plies = openings.value("first_moves", 0);
  balanced = openings.value("balanced", false);
  repetition_ends = has("repetition");
  if (!has("clock")) return;
  const double increment = json_->at("clock").at("increment_ms");
  // The increment comes after a move, but even the first move must have that much.
  const double time = std::max(json_->at("clock").at("time_ms").get<double>(), increment);
  clock = Clock{{time, time}, {increment, increment}};
}

bool Config::from_true_start() const {
  return json_->at("openings").contains("random_plies") && random_plies == 0;
}

std::string Config::openings_text() const {
  const auto plies = [](int count) { return count == 1 ? "ply" : "plies"; };
  const char* kept = balanced ? "balanced " : "";
  if (from_true_start()) return "from the true start";
  if (random_plies > 0)
    return fmt::format("after {} {}random {}", random_plies, kept, plies(random_plies));
  if (first_moves_plies > 0) {
    return fmt::format("after each {}opening of {} free {}", kept, first_moves_plies,
                       plies(first_moves_plies));
  }
  if (opening_line_count() == 1) return "from the opening " + quote(opening_line(0));
  if (opening_line_count() > 1)
    return fmt::format("from the {} listed openings", opening_line_count());
  return "from the different openings of the joined runs";
}

void Config::raise_objections(const std::vector<Config>& stored) const {
  const auto has_setting = [](const Config& config, const Objection& objection) {
    if (!objection.rule_set.empty() && std::ranges::count(config.games, objection.rule_set) == 0)
      return false;
    for (const char* key : {"agents", "agent", "opponents"}) {
      for (const AgentPointer& agent : config.agents(key)) {
        if (agent->label == objection.agent &&
            std::ranges::count(agent->spec.settings, objection.option,
                               &Settings::value_type::first) > 0)
          return true;
      }
    }
    return false;
  };
  for (const Objection& objection : objections) {
    if (std::ranges::none_of(stored,
                             [&](const Config& config) { return has_setting(config, objection); }))
      throw InputError(objection.message);
  }
}

std::string Config::game_name(std::size_t rule_set) const {
  return has("game_names") ? json_->at("game_names").value(games[rule_set], games[rule_set])
                           : games[rule_set];
}

std::string Config::title(std::size_t rule_set) const {
  return game_name(rule_set) + at_budget(budgets[rule_set]);
}

std::size_t Config::find_rule_set(std::string_view game, std::string_view budget) const {
  std::size_t index = 0;
  while (index < games.size() && (games[index] != game || budgets[index] != budget)) ++index;
  return index;
}

Spec Config::spec_of(const AgentConfig& agent, std::size_t rule_set) const {
  if (agent.per_game.empty() && agent.per_budget.empty()) return agent.spec;
  AgentConfig budgeted = agent;
  for (const auto& [option, value] : budgeted.per_budget[budgets[rule_set]])
    budgeted.spec.set(option, value);
  return budgeted.spec_in(games[rule_set], game_name(rule_set));
}

std::vector<Family> Config::families() const {
  std::vector<Family> found;
  const Json given = json_->value("families", Json::object());
  for (const auto& [name, family] : given.items())
    found.push_back({name, family.at("budget"), family.at("agents")});
  return found;
}

Config Config::with_key(const std::string& key, std::int64_t value) const {
  // The text is edited, rather than the JSON, because only the text has the listed openings.
  std::string text = *resolved_;
  text.insert(text.rfind("\n  \"openings\""), fmt::format("\n  {}: {},", json_text(key), value));
  return Config(std::move(text));
}

bool Config::has(const std::string& key) const { return json_->contains(key); }
std::string Config::text(const std::string& key) const { return setting_text(json_->at(key)); }
double Config::real(const std::string& key) const { return json_->at(key); }
std::int64_t Config::integer(const std::string& key) const { return json_->at(key); }

std::vector<AgentPointer> Config::agents(const std::string& key) const {
  const Json given = json_->value(key, Json::array());
  std::vector<AgentPointer> found;
  for (const Json& object : given.is_array() ? given : Json::array({given}))
    found.push_back(std::make_shared<const AgentConfig>(agent_config(object)));
  return found;
}

std::string_view Config::opening_line(std::int64_t index) const {
  const std::uint32_t begin = index == 0 ? 0 : lines_->ends[index - 1];
  return std::string_view(lines_->text).substr(begin, lines_->ends[index] - begin);
}

GameList load_games(const Registry& registry, const Config& config) {
  GameList games;
  games.reserve(config.games.size());
  for (const std::string& text : config.games)
    games.push_back(registry.load_game(Spec::parse(text)));
  return games;
}

std::optional<Options> known_options(const Registry& registry, const AnyGame* game,
                                     const Spec& agent) try {
  if (game == nullptr || agent.name == Registry::kPythonAgent) return {};
  for (const auto& [key, value] : agent.settings) {
    if (is_python_file(value) && registry.takes_python_file(agent.name, key) &&
        !registry.python_files().contains(value))
      return {};
  }
  return registry.agent_options(game->name(), agent);
} catch (const InputError&) {
  return {};
}

}  // namespace pitlab::internal
