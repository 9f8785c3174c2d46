// Players whose strength is a known function of their parameters, for testing the tuners.
// benchmarks/tuning.py has the same functions, for Optuna.
#pragma once

#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>
#include <pitlab/experiments/statistics/interval.hpp>

#include <cmath>

namespace pitlab::simulation {

struct TuningProblem {
  enum class Shape { kSmooth, kSkewed, kIdle };

  int dimensions;
  Shape shape;

  // The Elo lost at `point`, whose coordinates are from -1 to 1. kIdle ignores the last of them.
  [[nodiscard]] double loss(const internal::Point& point) const {
    constexpr std::array kOptimum{0.3, -0.45, 0.1, 0.55, -0.2, -0.35};
    const int active = dimensions - (shape == Shape::kIdle ? 1 : 0);
    double sum = 0;
    for (int i = 0; i < active; ++i) {
      // Each axis leans on the one before, so that the parameters interact.
      const double off =
          point[i] - kOptimum[i] + (i > 0 ? 0.3 * (point[i - 1] - kOptimum[i - 1]) : 0);
      sum += shape == Shape::kSkewed ? (std::exp(2.5 * off) - 2.5 * off - 1) / 3.125 : off * off;
    }
    return 300 * sum / std::sqrt(dimensions);
  }

  // Tunes against an opponent 50 Elo weaker than the optimum, and returns the recommended point.
  [[nodiscard]] internal::Point tune(const std::string& method, int games,
                                     std::uint64_t seed) const {
    const std::vector<internal::Parameter> parameters(dimensions,
                                                      {.name = "x", .min = -1, .max = 1});
    const auto tuner =
        method == "model"
            ? internal::make_model_tuner(parameters, seed)
            : internal::make_spsa_tuner(parameters, internal::Point(dimensions), games / 2, seed);
    Rng rng(combine(seed, "games"));
    for (std::int64_t pairs_left = games / 2; pairs_left > 0;) {
      for (const internal::Point& point :
           tuner->propose(std::min(tuner->batch_size(), pairs_left))) {
        const double score = internal::score_of_elo(50 - loss(point));
        const bool won_first = rng.uniform() < score;
        const bool won_second = rng.uniform() < score;
        tuner->add({point, (static_cast<int>(won_first) + static_cast<int>(won_second)) / 2.0});
        --pairs_left;
      }
    }
    return tuner->recommend();
  }
};

}  // namespace pitlab::simulation
