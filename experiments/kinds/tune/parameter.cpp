#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds/tune/parameter.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

namespace pitlab::internal {

int Parameter::index_at(double coordinate) const {
  const auto count = static_cast<int>(values.size());
  return std::clamp(static_cast<int>((coordinate + 1) / 2 * count), 0, count - 1);
}

std::string Parameter::value_at(double coordinate) const {
  if (is_list()) return values[index_at(coordinate)];
  const double share = (coordinate + 1) / 2;
  const double value = log ? min * std::pow(max / min, share) : min + share * (max - min);
  // Round to about a thousandth of the range, since no number of games could resolve finer steps.
  const double resolution = (log ? value * std::min(std::log(max / min), 1.0) : max - min) / 1000;
  const int decimals =
      integer ? 0 : std::max(0, static_cast<int>(std::ceil(-std::log10(resolution))));
  return number_text(
      std::clamp(parse_number(fmt::format("{:.{}f}", value, decimals)).value(), min, max));
}

double Parameter::coordinate_of(const std::string& value) const {
  if (is_list()) {
    const auto index = static_cast<double>(std::ranges::find(values, value) - values.begin());
    return (2 * index + 1) / static_cast<double>(values.size()) - 1;
  }
  const double number = parse_number(value).value();
  if (log) return 2 * (std::log(number / min) / std::log(max / min)) - 1;
  return 2 * ((number - min) / (max - min)) - 1;
}

std::optional<double> Parameter::find(const std::string& value) const {
  const auto number = parse_number(value);
  const bool inside =
      is_list() ? std::ranges::count(values, value) > 0 : number >= min && number <= max;
  return inside ? std::optional(coordinate_of(value)) : std::nullopt;
}

std::vector<double> Parameter::grid_coordinates(int points) const {
  std::vector<double> coordinates;
  coordinates.reserve(is_list() ? values.size() : points);
  if (is_list()) {
    for (const std::string& value : values) coordinates.push_back(coordinate_of(value));
  } else {
    for (int i = 0; i < points; ++i)
      coordinates.push_back(coordinate_of(value_at(2.0 * i / (points - 1) - 1)));
  }
  coordinates.erase(std::unique(coordinates.begin(), coordinates.end()), coordinates.end());
  return coordinates;
}

std::vector<std::string> values_at(const std::vector<Parameter>& parameters, const Point& point) {
  std::vector<std::string> values(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) values[i] = parameters[i].value_at(point[i]);
  return values;
}

Point point_of(const std::vector<Parameter>& parameters, std::span<const std::string> values) {
  if (values.size() < parameters.size()) throw std::out_of_range("a trial lacks a value");
  Point point(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i)
    point[i] = parameters[i].coordinate_of(values[i]);
  return point;
}

std::vector<const Need*> unmet_needs(const std::vector<Parameter>& parameters, const Point& point) {
  std::vector<const Need*> unmet(parameters.size());
  const auto holds = [&](const Need::Test& test) {
    if (unmet[test.parameter] != nullptr) return test.holds_if_inactive;
    return (point[test.parameter] == test.coordinate) == test.equal;
  };
  const auto is_met = [&](const Need& need) { return std::ranges::any_of(need.any_of, holds); };
  // One parameter's activity can change another's. The bound stops a cycle of needs.
  bool changed = true;
  for (std::size_t pass = 0; changed && pass < parameters.size(); ++pass) {
    changed = false;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const auto found = std::ranges::find_if_not(parameters[i].needs, is_met);
      const Need* need = found == parameters[i].needs.end() ? nullptr : &*found;
      changed = changed || need != unmet[i];
      unmet[i] = need;
    }
  }
  return unmet;
}

std::vector<double> switch_points(const std::vector<Parameter>& parameters, std::size_t index) {
  std::set<double> points;
  for (const Parameter& parameter : parameters) {
    for (const Need& need : parameter.needs) {
      for (const Need::Test& test : need.any_of) {
        if (test.parameter == index && !parameters[index].is_list() && !std::isnan(test.coordinate))
          points.insert(test.coordinate);
      }
    }
  }
  return {points.begin(), points.end()};
}

Levels levels_of(const std::vector<Parameter>& parameters, int points) {
  Levels all;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::vector<double>& levels = all.emplace_back(parameters[i].grid_coordinates(points));
    for (const double point : switch_points(parameters, i)) {
      const auto at = std::ranges::lower_bound(levels, point);
      if (at == levels.end() || *at != point) levels.insert(at, point);
    }
  }
  return all;
}

}  // namespace pitlab::internal
