#include <pitlab/experiments/kinds/tune/effects.hpp>

#include <algorithm>
#include <numbers>

namespace pitlab::internal {
namespace {

using Change = Interaction::Change;

std::vector<Change> changes_of(const Surface& surface, std::size_t index) {
  const Parameter& parameter = surface.parameters()[index];
  std::vector<double> ends = parameter.grid_coordinates(2);
  for (std::size_t i = 0; i < 2 && !parameter.is_list(); ++i) {
    const double at = surface.terms().centre(index) + ends[i] * surface.terms().spread(index);
    ends[i] = parameter.coordinate_of(parameter.value_at(std::clamp(at, -1.0, 1.0)));
  }
  std::vector<Change> changes;
  for (std::size_t to = 1; to < ends.size(); ++to) {
    for (std::size_t from = 0; from < to; ++from) {
      if (ends[from] != ends[to]) changes.push_back({index, ends[from], ends[to]});
    }
  }
  return changes;
}

// Nothing if one of the two parameters is inactive at a corner. That it then has no effect is known
// from the declarations.
std::optional<Eigen::VectorXd> double_difference(const Surface& surface, Point point,
                                                 const Change& one, const Change& other) {
  Eigen::VectorXd sum = 0 * surface.at(point);
  for (const auto& [a, b] : {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
    point[one.parameter] = a ? one.to : one.from;
    point[other.parameter] = b ? other.to : other.from;
    const std::vector<const Need*> unmet = unmet_needs(surface.parameters(), point);
    if (unmet[one.parameter] != nullptr || unmet[other.parameter] != nullptr) return {};
    sum += (a == b ? 1 : -1) * surface.at(point);
  }
  return sum;
}

}  // namespace

Interval elo_lead(const Surface& surface, const Eigen::VectorXd& difference, double comparisons) {
  const auto [mean, standard_error] = surface.lead(difference);
  const double half_width = normal_quantile(1 - 0.05 / comparisons) * standard_error;
  return {kEloPerLogit * mean, kEloPerLogit * (mean - half_width),
          kEloPerLogit * (mean + half_width)};
}

Importance importance_of(const Surface& surface, const Point& best, std::size_t parameter,
                         std::span<const double> coordinates) {
  // The best and the worst value are chosen from the data, so the bounds hold for every pair of
  // values at once. A range is smooth, and has about as much freedom as a list of five.
  const auto count = static_cast<double>(coordinates.size());
  const double free_values =
      surface.parameters()[parameter].is_list() ? count : std::min(count, 5.0);
  const double comparisons = std::max(free_values * (free_values - 1) / 2, 1.0);
  const double z = normal_quantile(1 - 0.05 / comparisons);
  const std::vector<Eigen::VectorXd> terms = surface.along(best, parameter, coordinates);
  Interval logits{0, 0, 0};
  double largest_z = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const auto [mean, error] = surface.lead(terms[i] - terms[j]);
      const double gap = std::abs(mean);
      logits = {std::max(logits.value, gap), std::max(logits.low, gap - z * error),
                std::max(logits.high, gap + z * error)};
      largest_z = std::max(largest_z, gap / error);
    }
  }
  // A value that may lose nearly every game may be any amount worse.
  constexpr double kLargestMeasurable = 4;
  return {{kEloPerLogit * logits.value, kEloPerLogit * logits.low,
           logits.high > kLargestMeasurable ? std::max(kEloLimit, kEloPerLogit * logits.high)
                                            : kEloPerLogit * logits.high},
          std::min(comparisons * std::erfc(largest_z / std::numbers::sqrt2), 1.0)};
}

std::pair<Point, Interval> own_best(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials,
                                    const Surface::Settings& settings, const Point& common) {
  const Surface surface(parameters, trials, settings);
  const Point best = surface.best(common, levels_of(parameters));
  const Interval lead = elo_lead(surface, surface.at(best) - surface.at(common));
  // The search for a best point is cautious, and so may end below the one that it started from.
  if (lead.value > 0) return {best, lead};
  return {common, {0, NAN, NAN}};
}

std::vector<Interaction> interactions_of(const Surface& surface, const Point& best) {
  std::vector<std::pair<Interaction, Eigen::VectorXd>> strongest;
  double comparisons = 0;
  for (const auto& [first, second] : surface.terms().pairs()) {
    double size = -1;
    for (const Change& one : changes_of(surface, first)) {
      for (const Change& other : changes_of(surface, second)) {
        const auto difference = double_difference(surface, best, one, other);
        if (!difference) continue;
        ++comparisons;
        if (std::abs(surface.strength(*difference)) <= size) continue;
        if (size < 0) strongest.emplace_back();
        size = std::abs(surface.strength(*difference));
        strongest.back() = {{{one, other}, kNoInterval}, *difference};
      }
    }
  }
  std::vector<Interaction> found;
  found.reserve(strongest.size());
  for (const auto& [interaction, difference] : strongest)
    found.push_back({interaction.changes, elo_lead(surface, difference, comparisons)});
  std::ranges::stable_sort(found, std::greater(),
                           [](const Interaction& one) { return std::abs(one.elo.value); });
  return found;
}

}  // namespace pitlab::internal
