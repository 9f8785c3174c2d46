// Internal. A parameter is an agent's option that is being tuned, over a numeric range or a list of
// values. The tuners see each parameter as a coordinate from -1 to 1.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pitlab::internal {

// A parameter is "active" only if each of its needs is met, by the values of other parameters.
struct Need {
  struct Test {
    std::size_t parameter;
    double coordinate;  // Of the value that is compared, or NaN if the parameter never has it.
    bool equal;
    bool holds_if_inactive;
  };

  std::string text;  // Such as "cutoff=true".
  std::vector<Test> any_of;
};

struct Parameter {
  std::string name;
  // Empty for a range from `min` to `max`.
  std::vector<std::string> values{};
  double min = 0;
  double max = 0;
  bool log = false;  // Whether the coordinate is linear in the value's logarithm.
  bool integer = false;
  bool may_be_unset = false;  // Whether the value "none" leaves the option unset.
  std::vector<Need> needs{};
  std::optional<double> untuned{};  // The coordinate of the untuned agent's value, if it has one.

  [[nodiscard]] bool is_list() const { return !values.empty(); }
  [[nodiscard]] bool is_unset(const std::string& value) const {
    return may_be_unset && value == "none";
  }
  // The index into `values`. Each value has an equal share of the coordinate's interval.
  [[nodiscard]] int index_at(double coordinate) const;
  [[nodiscard]] std::string value_at(double coordinate) const;
  [[nodiscard]] double coordinate_of(const std::string& value) const;
  // The same, for a value that may be outside the list or the range.
  [[nodiscard]] std::optional<double> find(const std::string& value) const;
  // The coordinates of all values of a list, or of `points` evenly spaced values of a range. Points
  // that round to the same value are merged.
  [[nodiscard]] std::vector<double> grid_coordinates(int points) const;
};

using Point = std::vector<double>;  // A coordinate for each parameter.

// One pair of games played with the values at `point`, against a fixed opponent or against a rival
// with other values.
struct Trial {
  Point point;
  double score;  // From 0 to 1.
  Point rival{};
  std::uint32_t opponent = 0;
  std::uint32_t rule_set = 0;
};

using Levels = std::vector<std::vector<double>>;  // Some coordinates of each parameter.

std::vector<std::string> values_at(const std::vector<Parameter>& parameters, const Point& point);
Point point_of(const std::vector<Parameter>& parameters, std::span<const std::string> values);

// For each parameter, a need that the point does not meet, or null if the parameter is active.
std::vector<const Need*> unmet_needs(const std::vector<Parameter>& parameters, const Point& point);
// The coordinates at which a range switches other parameters on or off, as a weight of 0 may.
// Strength may jump there.
std::vector<double> switch_points(const std::vector<Parameter>& parameters, std::size_t index);
// All the values of each list, and so many of each range with its switch points, in order. The
// default is finer than any number of games could resolve.
Levels levels_of(const std::vector<Parameter>& parameters, int points = 401);

}  // namespace pitlab::internal
