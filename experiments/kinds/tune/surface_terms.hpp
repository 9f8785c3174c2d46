// Internal. The terms of a response surface, whose weighted sum is a point's strength in logits.
//
// A list has an indicator for each value. A range is first standardised by the trials' mean and
// spread, so that the surface resolves finer detail as the trials close in. It then has a quartic
// polynomial, and bumps for what that misses. An interaction is the product of two parameters'
// linear terms. Every term of an inactive parameter is 0.
#pragma once

#include <pitlab/experiments/kinds/tune/parameter.hpp>

#include <span>

namespace pitlab::internal {

class SurfaceTerms {
 public:
  // Terms of one group share the variance of their prior.
  struct Group {
    int begin;
    int end;
    double typical_size;  // Of a coefficient, before the data are seen.
  };

  // Each trial has a weight. The terms have no interactions yet.
  SurfaceTerms(const std::vector<Parameter>& parameters, const std::vector<Trial>& trials,
               std::span<const double> weights);

  // Adds the interactions among as many of these parameters as there is room for, first ones first.
  void add_interactions(std::span<const std::size_t> by_priority);

  [[nodiscard]] int count() const { return groups_.back().end; }
  // The terms of single parameters come first.
  [[nodiscard]] int main_count() const { return main_count_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  // The pairs of parameters that have an interaction.
  [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& pairs() const {
    return pairs_;
  }
  // The weighted mean and standard deviation of a range, in the trials where it was active.
  [[nodiscard]] double centre(std::size_t parameter) const { return axes_[parameter].centre; }
  [[nodiscard]] double spread(std::size_t parameter) const { return axes_[parameter].spread; }

  // Writes count() terms. The parameter `as_active` has its terms even if it is switched off.
  void write(const Point& point, double* terms, std::optional<std::size_t> as_active = {}) const;
  // Roughly how much strength varies among the trials because of one parameter, in logits.
  [[nodiscard]] double effect_size(std::size_t parameter, const double* coefficients) const;

 private:
  struct Axis {
    double centre = 0;
    double spread = 1;
    double active_share = 0;
    std::vector<double> shares;  // Of a list's values among the trials.
    std::vector<double> switch_points;
    int first_term = 0;
  };

  void measure_axes(const std::vector<Trial>& trials, std::span<const double> weights);
  void add_group(int terms, double typical_size);
  // How many of the parameter's first terms enter interactions.
  [[nodiscard]] int linear_terms(std::size_t parameter) const;

  const std::vector<Parameter>& parameters_;
  std::vector<Axis> axes_;
  std::vector<Group> groups_;
  int main_count_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  std::vector<std::pair<int, int>> products_;  // The two terms that each interaction multiplies.
};

}  // namespace pitlab::internal
