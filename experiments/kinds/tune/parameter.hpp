// Internal. A tuned option. The tuners see each as a coordinate from -1 to 1.
#pragma once

#include <string>
#include <vector>

namespace pitlab::internal {

struct Parameter {
  std::string name;
  std::vector<std::string> values{};  // If there are none, it is a range.
  double min = 0;
  double max = 0;
  bool log = false;
  bool integer = false;

  [[nodiscard]] bool is_list() const { return !values.empty(); }
  // A list's values share the coordinate equally.
  [[nodiscard]] int index_at(double coordinate) const;
  [[nodiscard]] std::string value_at(double coordinate) const;
  [[nodiscard]] double coordinate_of(const std::string& value) const;
  // All of a list; or so many evenly spaced values of a range, less any that round alike.
  [[nodiscard]] std::vector<double> sweep(int points) const;
};

using Point = std::vector<double>;

// One pair of games at a point.
struct Trial {
  Point point;
  double score;
};

std::vector<std::string> values_at(const std::vector<Parameter>& parameters, const Point& point);
Point point_of(const std::vector<Parameter>& parameters, const std::vector<std::string>& values);

}  // namespace pitlab::internal
