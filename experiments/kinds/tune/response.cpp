#include <pitlab/experiments/kinds/tune/response.hpp>
#include <pitlab/experiments/kinds/tune/surface.hpp>

#include <Eigen/Cholesky>

#include <optional>

namespace pitlab::internal {

std::vector<Response> fit_responses(const std::vector<Parameter>& parameters,
                                    const std::vector<Trial>& trials, const Point& best,
                                    bool local) {
  const QuadraticTerms terms(parameters, local);
  const Eigen::MatrixXd rows = terms.of(trials);
  const Eigen::VectorXd scores = scores_of(trials);
  const Regression whole = fit_surface(rows, scores, Eigen::VectorXd::Ones(scores.size()));
  // Draws and shared openings make a pair vary less than two tosses of a coin.
  const Eigen::ArrayXd expected = logistic(rows * whole.coefficients);
  const double dispersion = ((scores.array() - expected).square().sum() + 0.5) /
                            ((expected * (1 - expected)).sum() / 2 + 0.25);
  std::optional<LocalSurface> surface;
  if (local) surface.emplace(terms, trials);
  const Regression& fit = surface ? surface->fit() : whole;

  const double reach = t_quantile(static_cast<double>(trials.size()));
  std::vector<Response> responses;
  for (int i = 0; i < std::ssize(parameters); ++i) {
    const std::vector<int> own = terms.involving(i);
    const Eigen::VectorXd effects = whole.coefficients(own);
    const Eigen::MatrixXd covariance = dispersion * whole.covariance(own, own);
    Response& response = responses.emplace_back(
        Response{{},
                 chi_squared_tail(effects.dot(covariance.ldlt().solve(effects)),
                                  static_cast<double>(own.size()))});
    Point point = best;
    for (const double coordinate : parameters[i].sweep(41)) {
      point[i] = coordinate;
      const Eigen::VectorXd at = terms.at(point);
      const double elo = kEloPerLogit * fit.coefficients.dot(at);
      const double band =
          kEloPerLogit * reach * std::sqrt(dispersion * at.dot(fit.covariance * at));
      response.steps.push_back({coordinate,
                                {elo, elo - band, elo + band},
                                surface ? std::exp(surface->log_weight(point)) : 1});
    }
  }
  return responses;
}

}  // namespace pitlab::internal
