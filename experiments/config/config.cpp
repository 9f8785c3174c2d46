#include <pitlab/experiments/config/config.hpp>
#include <pitlab/experiments/json.hpp>

namespace pitlab::internal {

Config::Config(std::string resolved)
    : resolved_(std::make_shared<const std::string>(std::move(resolved))) {
  Lines lines;
  bool in_openings = false;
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
  games = json_->at("game").get<std::vector<std::string>>();
  seed = integer("seed");
  random_plies = json_->at("openings").value("random_plies", 0);
}

bool Config::has(const std::string& key) const { return json_->contains(key); }
std::string Config::text(const std::string& key) const { return setting_text(json_->at(key)); }
double Config::real(const std::string& key) const { return json_->at(key); }
std::int64_t Config::integer(const std::string& key) const { return json_->at(key); }

std::vector<AgentPointer> Config::agents(const std::string& key) const {
  const Json given = json_->value(key, Json::array());
  std::vector<AgentPointer> found;
  for (const Json& object : given.is_array() ? given : Json::array({given})) {
    AgentConfig agent{object.at("name"), {object.at("type"), {}}};
    for (const auto& [name, value] : object.items()) {
      if (name != "name" && name != "type") agent.spec.set(name, setting_text(value));
    }
    found.push_back(std::make_shared<const AgentConfig>(std::move(agent)));
  }
  return found;
}

std::string_view Config::opening_line(std::int64_t index) const {
  return std::string_view(lines_->text)
      .substr(0, lines_->ends[index])
      .substr(index == 0 ? 0 : lines_->ends[index - 1]);
}

GameList load_games(const Registry& registry, const Config& config) {
  GameList games;
  games.reserve(config.games.size());
  for (const std::string& text : config.games)
    games.push_back(registry.load_game(Spec::parse(text)));
  return games;
}

}  // namespace pitlab::internal
