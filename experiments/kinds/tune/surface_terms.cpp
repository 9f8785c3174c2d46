#include <pitlab/experiments/kinds/tune/surface_terms.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace pitlab::internal {
namespace {

// These are in standard deviations of the trials. Beyond the reach, each tail has terms of its own.
constexpr double kReach = 3;
constexpr double kOutlier = 2.5;
constexpr std::array kBumps{-2.25, -0.75, 0.75, 2.25};

// The typical sizes of coefficients, in logits.
constexpr double kMainSize = 0.2;
constexpr double kCubicSize = 0.15;
constexpr double kBumpSize = 0.05;
constexpr double kTailSize = 0.5;
constexpr double kInteractionSize = 0.03;
constexpr double kCurvedInteractionSize = 0.08;

constexpr int kMaxInteractingTerms = 16;
// With no more parameters than this, one's curvature may depend on another.
constexpr std::size_t kMaxCurvedParameters = 8;

}  // namespace

SurfaceTerms::SurfaceTerms(const std::vector<Parameter>& parameters,
                           const std::vector<Trial>& trials, std::span<const double> weights)
    : parameters_(parameters), axes_(parameters.size()) {
  // The second pass leaves out what the first shows to be outliers, which belong in the tails.
  for (int pass = 0; pass < 2; ++pass) measure_axes(trials, weights);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    axes_[i].first_term = groups_.empty() ? 0 : count();
    axes_[i].switch_points = switch_points(parameters, i);
    const bool is_list = parameters[i].is_list();
    add_group(is_list ? static_cast<int>(parameters[i].values.size()) : 2, kMainSize);
    if (!is_list) {
      add_group(1, kCubicSize);
      add_group(1, kCubicSize / 2);
      add_group(kBumps.size(), kBumpSize);
      for (int side = 0; side < 2; ++side) {
        add_group(1, kTailSize);
        add_group(1, kMainSize);
      }
    }
    add_group(static_cast<int>(axes_[i].switch_points.size()), kMainSize);
    add_group(parameters[i].needs.empty() ? 0 : 1, kMainSize);
  }
  main_count_ = count();
}

void SurfaceTerms::measure_axes(const std::vector<Trial>& trials, std::span<const double> weights) {
  // One imaginary trial, uniform over the range, gives a spread to a parameter that had none.
  std::vector<std::array<double, 3>> moments(axes_.size(), {1, 0, 1.0 / 3});
  for (std::size_t i = 0; i < axes_.size(); ++i)
    axes_[i].shares.assign(parameters_[i].values.size(), 0);
  for (std::size_t t = 0; t < trials.size(); ++t) {
    const std::vector<const Need*> unmet = unmet_needs(parameters_, trials[t].point);
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const double x = trials[t].point[i];
      const bool is_outlier =
          !parameters_[i].is_list() && std::abs(x - axes_[i].centre) > kOutlier * axes_[i].spread;
      if (unmet[i] != nullptr || is_outlier) continue;
      moments[i][0] += weights[t];
      moments[i][1] += weights[t] * x;
      moments[i][2] += weights[t] * x * x;
      if (parameters_[i].is_list()) axes_[i].shares[parameters_[i].index_at(x)] += weights[t];
    }
  }
  const double all_weight = std::accumulate(weights.begin(), weights.end(), 1.0);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const auto [weight, sum, sum_of_squares] = moments[i];
    axes_[i].centre = sum / weight;
    axes_[i].spread = std::sqrt(sum_of_squares / weight - std::pow(sum / weight, 2));
    axes_[i].active_share = weight / all_weight;
    for (double& share : axes_[i].shares) share /= weight;
  }
}

void SurfaceTerms::add_group(int terms, double typical_size) {
  const int begin = groups_.empty() ? 0 : count();
  if (terms > 0) groups_.push_back({begin, begin + terms, typical_size});
}

int SurfaceTerms::linear_terms(std::size_t parameter) const {
  return std::max(static_cast<int>(parameters_[parameter].values.size()) - 1, 1);
}

void SurfaceTerms::add_interactions(std::span<const std::size_t> by_priority) {
  std::vector<std::size_t> chosen;
  int room = kMaxInteractingTerms;
  for (const std::size_t one : by_priority) {
    if (linear_terms(one) > room) continue;
    room -= linear_terms(one);
    for (const std::size_t other : chosen) {
      pairs_.emplace_back(std::minmax(one, other));
      for (int a = 0; a < linear_terms(one); ++a) {
        for (int b = 0; b < linear_terms(other); ++b)
          products_.emplace_back(axes_[one].first_term + a, axes_[other].first_term + b);
      }
      // An indicator varies less than a standardised range, so its coefficient is larger.
      const auto scale = [&](std::size_t i) { return parameters_[i].is_list() ? 2.5 : 1; };
      add_group(linear_terms(one) * linear_terms(other),
                kInteractionSize * scale(one) * scale(other));
      if (parameters_.size() > kMaxCurvedParameters) continue;
      for (const auto& [curved, straight] : {std::pair(one, other), std::pair(other, one)}) {
        if (parameters_[curved].is_list()) continue;
        for (int b = 0; b < linear_terms(straight); ++b)
          products_.emplace_back(axes_[curved].first_term + 1, axes_[straight].first_term + b);
        add_group(linear_terms(straight), kCurvedInteractionSize * scale(straight));
      }
    }
    chosen.push_back(one);
  }
}

double SurfaceTerms::effect_size(std::size_t parameter, const double* coefficients) const {
  const Axis& axis = axes_[parameter];
  const double* own = coefficients + axis.first_term;
  if (!parameters_[parameter].is_list())
    return std::sqrt(axis.active_share) * std::hypot(own[0], own[1]);
  const double mean = std::inner_product(axis.shares.begin(), axis.shares.end(), own, 0.0);
  double variance = 0;
  for (const double share : axis.shares) variance += share * std::pow(*own++ - mean, 2);
  return std::sqrt(axis.active_share * variance);
}

void SurfaceTerms::write(const Point& point, double* terms,
                         std::optional<std::size_t> as_active) const {
  std::fill_n(terms, main_count_, 0);
  const std::vector<const Need*> unmet = unmet_needs(parameters_, point);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (unmet[i] != nullptr && i != as_active) continue;
    const Axis& axis = axes_[i];
    double* next = terms + axis.first_term;
    if (parameters_[i].is_list()) {
      std::ranges::transform(axis.shares, next, std::negate());
      next[parameters_[i].index_at(point[i])] += 1;
      next += axis.shares.size();
    } else {
      const double standardised = (point[i] - axis.centre) / axis.spread;
      const double z = std::clamp(standardised, -kReach, kReach);
      *next++ = z;  // Hermite's polynomials are uncorrelated for a normal sample.
      *next++ = (z * z - 1) / 2;
      *next++ = (z * z - 3) * z / 6;
      *next++ = ((z * z - 6) * z * z + 3) / 24;
      for (const double bump : kBumps) *next++ = std::exp(-(z - bump) * (z - bump) / 2);
      for (const bool is_beyond : {standardised<-kReach, standardised> kReach}) {
        *next++ = is_beyond ? std::log(standardised / z) : 0;
        *next++ = is_beyond ? (standardised * standardised - z * z) / 2 : 0;
      }
    }
    for (const double at : axis.switch_points) *next++ = static_cast<double>(point[i] == at);
    if (!parameters_[i].needs.empty()) *next = 1;
  }
  for (std::size_t i = 0; i < products_.size(); ++i)
    terms[main_count_ + i] = terms[products_[i].first] * terms[products_[i].second];
}

}  // namespace pitlab::internal
