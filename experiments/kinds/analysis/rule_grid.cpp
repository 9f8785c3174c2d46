#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/analysis/rule_grid.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace pitlab::internal {
namespace {

std::string value_or_none(const std::string& value) { return value.empty() ? "none" : value; }

}  // namespace

RuleGrid::RuleGrid(const Registry& registry, const Config& config, const GameList& games)
    : config_(config), games_(games) {
  std::set<std::string> written;  // An option that no rule set spells out is left out of labels.
  for (std::size_t i = 0; i < games.size(); ++i) {
    Spec& spec = specs_.emplace_back(Spec::parse(config.games[i]));
    if (!games[i]) continue;
    for (const auto& setting : spec.settings) written.insert(setting.first);
    const Description& description = registry.describe_game(spec.name);
    const Options options(description, spec.settings);
    spec.settings.clear();
    for (const Option& option : description.options)
      spec.settings.emplace_back(option.name,
                                 options.has(option.name) ? options.text(option.name) : "");
    // As a last setting, the budget keeps rule sets from being compared at unequal ones.
    spec.settings.emplace_back("", config.budgets[i]);
  }
  const bool same_game =
      std::ranges::count(specs_, specs_[0].name, &Spec::name) == std::ssize(specs_);
  if (config.has("game_names") || !same_game || std::ranges::count(games, nullptr) > 0) return;
  for (std::size_t at = 0; at < specs_[0].settings.size(); ++at) {
    if (written.contains(specs_[0].settings[at].first) &&
        std::ranges::any_of(
            specs_, [&](const Spec& spec) { return spec.settings[at] != specs_[0].settings[at]; }))
      varied_.push_back(at);
  }
  one_change_each_ = varied_.size() > 1 && std::ranges::all_of(specs_, [&](const Spec& spec) {
                       return changes_from_first(spec).size() <= 1;
                     });
}

std::vector<std::string> RuleGrid::changes_from_first(const Spec& spec) const {
  std::vector<std::string> parts;
  for (const std::size_t at : varied_) {
    if (spec.settings[at] != specs_[0].settings[at])
      parts.push_back(spec.settings[at].first + '=' + value_or_none(spec.settings[at].second));
  }
  return parts;
}

std::string RuleGrid::list_varied(std::size_t rule_set, std::string_view pattern) const {
  std::vector<std::string> parts;
  for (const std::size_t at : varied_) {
    const auto& [option, value] = specs_[rule_set].settings[at];
    parts.push_back(fmt::format(fmt::runtime(pattern), option, value_or_none(value)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string RuleGrid::label(std::size_t rule_set) const {
  if (one_change_each_) return rule_set == 0 ? config_.title(0) : cell(rule_set);
  return varied_.empty() ? config_.title(rule_set) : list_varied(rule_set, "{0}={1}");
}

std::string RuleGrid::heading() const {
  if (one_change_each_) return "change to first rule set";
  return varied_.empty() ? "rule set" : list_varied(0, "{0}");
}

std::string RuleGrid::cell(std::size_t rule_set) const {
  if (one_change_each_)
    return rule_set == 0 ? "none"
                         : fmt::to_string(fmt::join(changes_from_first(specs_[rule_set]), ", "));
  return varied_.empty() ? config_.title(rule_set) : list_varied(rule_set, "{1}");
}

std::vector<RuleGrid::Series> RuleGrid::numeric_series() const {
  std::vector<Series> all;
  std::map<std::pair<std::string, std::size_t>, std::size_t> indices;
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    for (std::size_t at = 0; at < specs_[i].settings.size(); ++at) {
      const auto [option, value] = specs_[i].settings[at];
      const auto number = parse_number(value);
      // A round limit is a way to stop, and scores are estimated as if there were none.
      if (!number || option == "max_rounds") continue;
      // Without margins, komi only says who gets the draws, and has no values in between.
      if (option == "komi" && games_[i] && !games_[i]->margin(games_[i]->start())) continue;
      Spec others = specs_[i];
      others.settings[at].second.clear();
      const auto [found, is_new] = indices.try_emplace({others.text(), at}, all.size());
      if (is_new) {
        Spec written = Spec::parse(config_.games[i]);
        std::erase(written.settings, specs_[i].settings[at]);
        all.push_back({written.text(), option, {}});
      }
      all[found->second].rule_sets[*number] = i;
    }
  }
  std::erase_if(all, [](const Series& series) { return series.rule_sets.size() < 2; });
  return all;
}

std::vector<RuleGrid::Contrast> RuleGrid::contrasts() const {
  std::map<std::pair<std::string, std::size_t>, std::vector<Contrast>> by_option;
  for (std::size_t i = 0; i < specs_.size(); ++i) {
    const Spec& first = *std::ranges::find(specs_, specs_[i].name, &Spec::name);
    const std::size_t options = std::min(specs_[i].settings.size(), first.settings.size());
    for (std::size_t at = 0; at < options; ++at) {
      Spec with_baseline = specs_[i];
      with_baseline.settings[at] = first.settings[at];
      const std::size_t other = std::ranges::find(specs_, with_baseline) - specs_.begin();
      if (other == i || other == specs_.size()) continue;
      const auto& [option, value] = specs_[i].settings[at];
      std::vector<Contrast>& known = by_option[{first.name, at}];
      auto contrast = std::ranges::find(known, value, &Contrast::value);
      if (contrast == known.end())
        contrast =
            known.insert(contrast, {option, value, value_or_none(first.settings[at].second), {}});
      contrast->pairs.emplace_back(i, other);
    }
  }
  std::vector<Contrast> all;
  for (const auto& entry : by_option)
    all.insert(all.end(), entry.second.begin(), entry.second.end());
  return all;
}

}  // namespace pitlab::internal
