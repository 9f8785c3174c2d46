// Internal. A parameter is an agent's option that is being tuned, over a numeric range or a list of
// values. The tuners see each parameter as a coordinate from -1 to 1.
#pragma once

#include <string>
#include <vector>

namespace pitlab::internal {

struct Parameter {
  std::string name;
  std::vector<std::string> values{};  // Empty for a range from `min` to `max`.
  double min = 0;
  double max = 0;
  bool log = false;  // Whether the coordinate is linear in the value's logarithm.
  bool integer = false;

  [[nodiscard]] bool is_list() const { return !values.empty(); }
  // The index into `values`. Each value has an equal share of the coordinate's interval.
  [[nodiscard]] int index_at(double coordinate) const;
  [[nodiscard]] std::string value_at(double coordinate) const;
  [[nodiscard]] double coordinate_of(const std::string& value) const;
  // The coordinates of all values of a list, or of `points` evenly spaced values of a range. Points
  // that round to the same value are merged.
  [[nodiscard]] std::vector<double> grid_coordinates(int points) const;
};

using Point = std::vector<double>;  // A coordinate for each parameter.

// One pair of games played with the values at `point`. The score is the tuned agent's, 0 to 1.
struct Trial {
  Point point;
  double score;
};

std::vector<std::string> values_at(const std::vector<Parameter>& parameters, const Point& point);
Point point_of(const std::vector<Parameter>& parameters, const std::vector<std::string>& values);

}  // namespace pitlab::internal
