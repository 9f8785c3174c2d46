#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/analysis/rule_grid.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {

RuleGrid::RuleGrid(const Registry& registry, const Config& config, const GameList& games)
    : config_(config) {
  std::set<std::string> written;  // Options that only follow from another need no mention.
  for (std::size_t i = 0; i < games.size(); ++i) {
    Spec& spec = specs_.emplace_back(Spec::parse(config.games[i]));
    if (!games[i]) continue;
    for (const auto& setting : spec.settings) written.insert(setting.first);
    const Description& description = registry.describe_game(spec.name);
    const Options options(description, std::exchange(spec.settings, {}));
    for (const Option& option : description.options)
      spec.settings.emplace_back(option.name,
                                 options.has(option.name) ? options.text(option.name) : "");
  }
  if (config.has("game_names") || !games[0] || std::ranges::count(games, nullptr) > 0 ||
      std::ranges::count(specs_, specs_[0].name, &Spec::name) < std::ssize(specs_))
    return;
  for (std::size_t at = 0; at < specs_[0].settings.size(); ++at) {
    if (written.contains(specs_[0].settings[at].first) &&
        std::ranges::any_of(
            specs_, [&](const Spec& spec) { return spec.settings[at] != specs_[0].settings[at]; }))
      varied_.push_back(at);
  }
  one_change_each_ = varied_.size() > 1 && std::ranges::all_of(specs_, [&](const Spec& spec) {
                       return changes(spec).size() <= 1;
                     });
}

std::vector<std::string> RuleGrid::changes(const Spec& spec) const {
  std::vector<std::string> parts;
  for (const std::size_t at : varied_) {
    if (spec.settings[at] != specs_[0].settings[at])
      parts.push_back(spec.settings[at].first + '=' + spec.settings[at].second);
  }
  return parts;
}

std::string RuleGrid::label(std::size_t rule_set) const {
  std::vector<std::string> parts;
  for (const std::size_t at : varied_)
    parts.push_back(specs_[rule_set].settings[at].first + '=' +
                    specs_[rule_set].settings[at].second);
  return parts.empty() ? config_.title(rule_set) : fmt::to_string(fmt::join(parts, ", "));
}

std::string RuleGrid::heading() const {
  if (one_change_each_) return "change to first rule set";
  std::vector<std::string> parts;
  for (const std::size_t at : varied_) parts.push_back(specs_[0].settings[at].first);
  return parts.empty() ? "rule set" : fmt::to_string(fmt::join(parts, ", "));
}

std::string RuleGrid::cell(std::size_t rule_set) const {
  if (one_change_each_)
    return rule_set == 0 ? "none" : fmt::to_string(fmt::join(changes(specs_[rule_set]), ", "));
  std::vector<std::string> parts;
  for (const std::size_t at : varied_) parts.push_back(specs_[rule_set].settings[at].second);
  return parts.empty() ? config_.title(rule_set) : fmt::to_string(fmt::join(parts, ", "));
}

std::vector<RuleGrid::Contrast> RuleGrid::contrasts() const {
  std::map<std::pair<std::string, std::size_t>, std::vector<Contrast>> by_option;
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    const Spec& first = *std::ranges::find(specs_, specs_[i].name, &Spec::name);
    for (std::size_t at = 0; at < std::min(specs_[i].settings.size(), first.settings.size());
         ++at) {
      Spec twin = specs_[i];
      twin.settings[at] = first.settings[at];
      const std::size_t place = std::ranges::find(specs_, twin) - specs_.begin();
      if (place == i || place == specs_.size()) continue;
      const auto& [option, value] = specs_[i].settings[at];
      std::vector<Contrast>& known = by_option[{first.name, at}];
      const auto found = std::ranges::find(known, value, &Contrast::value);
      (found != known.end()
           ? *found
           : known.emplace_back(Contrast{option, value, first.settings[at].second, {}}))
          .pairs.emplace_back(i, place);
    }
  }
  std::vector<Contrast> all;
  for (const auto& entry : by_option)
    all.insert(all.end(), entry.second.begin(), entry.second.end());
  return all;
}

}  // namespace pitlab::internal
