// Internal. A response surface: a Bayesian logistic regression of the trials' scores on the terms
// of surface_terms.hpp. Each group of terms has a normal prior whose variance is estimated from the
// data (automatic relevance determination), so a parameter that does nothing adds little noise.
// The posterior is Laplace's approximation.
#pragma once

#include <pitlab/experiments/kinds/tune/surface_terms.hpp>

#include <Eigen/Core>

namespace pitlab::internal {

// An estimate of a difference in strength, in logits.
struct Lead {
  double mean;
  double standard_error;
};

class Surface {
 public:
  struct Settings {
    // A trial's weight grows with its number. Later trials lie nearer the optimum, where the
    // surface matters most, so this makes the fit local.
    bool favours_recent = true;
    // Narrow priors choose the better point, but they shrink large effects. A surface that is to
    // give the sizes of effects has wider ones, and is fitted more exactly.
    bool for_effects = false;
    // If this is set, the surface is that of one rule set. It borrows from the trials under the
    // others, as far as they agree with its own.
    std::optional<std::uint32_t> rule_set{};
  };

  // The parameters must outlive the surface.
  Surface(const std::vector<Parameter>& parameters, const std::vector<Trial>& trials,
          const Settings& settings);

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] const SurfaceTerms& terms() const { return terms_; }

  // The variance of a pair's score, as a share of that of two tosses of a coin. Draws lower it.
  [[nodiscard]] double dispersion() const { return dispersion_; }

  // The terms of a point, to be subtracted from another's and given to lead().
  [[nodiscard]] Eigen::VectorXd at(const Point& point) const;
  // The mean terms of the opponents or rivals, in the later half of these trials.
  [[nodiscard]] Eigen::VectorXd opponents_in(const std::vector<Trial>& trials) const;
  [[nodiscard]] double strength(const Eigen::VectorXd& terms) const {
    return terms.dot(coefficients_);
  }
  [[nodiscard]] Lead lead(const Eigen::VectorXd& difference) const;

  // The terms of `point`, with one parameter at each of these coordinates in turn. The parameter
  // is treated as if it were active, so that one which is switched off is ready for its switch.
  [[nodiscard]] std::vector<Eigen::VectorXd> along(Point point, std::size_t parameter,
                                                   std::span<const double> coordinates) const;
  // The strongest point that the trials support, by coordinate ascent from `start`.
  [[nodiscard]] Point best(Point start, const Levels& levels) const;

 private:
  // Writes the trial's row of the design matrix.
  void write_row(const Trial& trial, Eigen::VectorXd& row) const;
  // One step of Newton's method, followed by a new estimate of the priors' variances.
  void refit(const std::vector<Trial>& trials, std::span<const double> weights);
  void lay_out_coefficients();
  [[nodiscard]] double best_level(const Point& point, std::size_t parameter,
                                  std::span<const double> levels) const;
  [[nodiscard]] std::vector<std::size_t> by_importance() const;

  const std::vector<Parameter>& parameters_;
  Settings settings_;
  SurfaceTerms terms_;
  std::uint32_t opponent_count_ = 0;
  std::vector<SurfaceTerms::Group> groups_;
  Eigen::VectorXd coefficients_;
  Eigen::VectorXd prior_variances_;
  Eigen::MatrixXd covariance_;
  double dispersion_ = 1;
};

}  // namespace pitlab::internal
