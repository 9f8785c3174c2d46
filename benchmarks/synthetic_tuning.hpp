// Players whose strength is a known function of their parameters, for testing the tuners.
// benchmarks/tuning.py has the same functions, for Optuna.
#pragma once

#include <pitlab/core/rng.hpp>
#include <pitlab/experiments/kinds/tune/effects.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>
#include <pitlab/experiments/statistics/interval.hpp>

#include <cmath>

namespace pitlab::simulation {

struct TuningProblem {
  // kIdle ignores the last parameter. kConditional has 20: four switches, two lists of three, six
  // ranges that always act, and two under each switch.
  enum class Shape { kSmooth, kSkewed, kIdle, kConditional };

  int dimensions;
  Shape shape;

  [[nodiscard]] std::vector<internal::Parameter> parameters() const {
    std::vector<internal::Parameter> all(dimensions, {.name = "x", .min = -1, .max = 1});
    if (shape != Shape::kConditional) return all;
    for (std::size_t i = 0; i < 4; ++i) {
      all[i].values = {"false", "true"};
      const internal::Need on{"true", {{i, all[i].coordinate_of("true"), true, false}}};
      all[12 + 2 * i].needs = all[13 + 2 * i].needs = {on};
    }
    all[4].values = all[5].values = {"a", "b", "c"};
    return all;
  }

  // The Elo lost at `point`, whose coordinates are from -1 to 1.
  [[nodiscard]] double loss(const internal::Point& point) const {
    if (shape == Shape::kConditional) return conditional_loss(point);
    const int active = dimensions - (shape == Shape::kIdle ? 1 : 0);
    double sum = 0;
    for (int i = 0; i < active; ++i) {
      // Each axis leans on the one before, so that the parameters interact.
      const double off =
          point[i] - kOptimum[i] + (i > 0 ? 0.3 * (point[i - 1] - kOptimum[i - 1]) : 0);
      sum += shape == Shape::kSkewed ? skewed(off) : off * off;
    }
    return 300 * sum / std::sqrt(dimensions);
  }

  struct Result {
    internal::Point best;
    std::vector<internal::Trial> trials;
  };

  // Tunes against an opponent 50 Elo weaker than the optimum. With two `rule_sets`, each has an
  // optimum of its own, as in loss_in.
  [[nodiscard]] Result tune(const std::string& method, int games, std::uint64_t seed,
                            std::uint32_t rule_sets = 1) const {
    const auto tuner = method == "model" ? internal::make_model_tuner(parameters(), seed)
                                         : internal::make_spsa_tuner(parameters(), games / 2, seed);
    Rng rng(combine(seed, "games"));
    std::vector<internal::Trial> trials;
    while (std::ssize(trials) < games / 2) {
      for (const internal::Point& point :
           tuner->propose(std::min(tuner->batch_size(), games / 2 - std::ssize(trials)))) {
        const auto rule_set = static_cast<std::uint32_t>(trials.size() % rule_sets);
        const double score = internal::score_of_elo(50 - loss_in(rule_set, point));
        const bool won_first = rng.uniform() < score;
        const bool won_second = rng.uniform() < score;
        trials.push_back(
            {.point = point,
             .score = (static_cast<int>(won_first) + static_cast<int>(won_second)) / 2.0,
             .opponent = rule_set,
             .rule_set = rule_set});
        tuner->add(trials.back());
      }
    }
    return {tuner->recommend(), trials};
  }

  // In the second rule set, one range has another optimum.
  [[nodiscard]] double loss_in(std::uint32_t rule_set, internal::Point point) const {
    if (rule_set > 0) point[shape == Shape::kConditional ? 6 : 0] += 0.6;
    return loss(point);
  }

  // The shares of a report's intervals that hold the truth, for importances, for interactions and
  // for the cost of a common setting.
  [[nodiscard]] std::array<double, 3> coverages(int games, int runs) const {
    std::array<double, 3> held{};
    std::array<double, 3> counted{};
    const auto count = [&](int kind, const internal::Interval& interval, double truth) {
      held[kind] += static_cast<double>(interval.low <= truth &&
                                        std::min(truth, internal::kEloLimit) <= interval.high);
      ++counted[kind];
    };
    const std::vector<internal::Parameter> all = parameters();
    const internal::Levels levels = levels_of(all, /*points=*/41);
    for (int seed = 0; seed < runs; ++seed) {
      const auto [best, trials] = tune("model", games, seed, /*rule_sets=*/2);
      const auto elo_with =
          [&, &best = best](std::initializer_list<std::pair<std::size_t, double>> changes) {
            internal::Point point = best;
            for (const auto& [parameter, coordinate] : changes) point[parameter] = coordinate;
            const auto score = [&](int game) {
              return internal::score_of_elo(50 - loss_in(game, point));
            };
            return internal::elo_of_score((score(0) + score(1)) / 2);
          };
      const internal::Surface surface(all, trials, {.for_effects = true});
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (unmet_needs(all, best)[i] != nullptr) continue;
        std::vector<double> elos;
        for (const double level : levels[i]) elos.push_back(elo_with({{i, level}}));
        count(0, importance_of(surface, best, i, levels[i]).elo,
              std::ranges::max(elos) - std::ranges::min(elos));
      }
      const auto [changes, elo] = interactions_of(surface, best).at(0);
      const auto corner = [&, &changes = changes](double one, double other) {
        return elo_with({{changes[0].parameter, one}, {changes[1].parameter, other}});
      };
      count(1, elo,
            corner(changes[0].to, changes[1].to) - corner(changes[0].from, changes[1].to) -
                corner(changes[0].to, changes[1].from) + corner(changes[0].from, changes[1].from));
      for (const std::uint32_t rule_set : {0, 1}) {
        const auto [own, cost] = own_best(all, trials, {.rule_set = rule_set}, best);
        if (cost.value > 0) count(2, cost, loss_in(rule_set, best) - loss_in(rule_set, own));
      }
    }
    return {held[0] / counted[0], held[1] / counted[1], held[2] / counted[2]};
  }

 private:
  static constexpr std::array kOptimum{0.3, -0.45, 0.1, 0.55, -0.2, -0.35};

  static double skewed(double off) { return (std::exp(2.5 * off) - 2.5 * off - 1) / 3.125; }

  // Three switches gain only if their ranges are tuned, and the fourth always loses. The first one
  // also moves the optimum of a range.
  static double conditional_loss(const internal::Point& point) {
    constexpr std::array kGains{80, 50, 30, -30};
    constexpr std::array kRangeSizes{150, 100, 60, 30, 10, 0};
    constexpr std::array<std::array<int, 3>, 2> kListLosses{{{40, 0, 20}, {0, 15, 60}}};
    double sum = 160;
    for (int i = 0; i < 4; ++i) {
      if (point[i] < 0) continue;
      sum += 60 * std::pow(point[12 + 2 * i] - kOptimum[i], 2) +
             40 * skewed(point[13 + 2 * i] - kOptimum[5 - i]) - kGains[i];
    }
    for (int i = 0; i < 2; ++i)
      sum += kListLosses[i][std::min(static_cast<int>(1.5 * (point[4 + i] + 1)), 2)];
    for (int i = 0; i < 6; ++i) {
      const double off = point[6 + i] - kOptimum[i] + (i == 0 && point[0] >= 0 ? 0.5 : 0);
      sum += kRangeSizes[i] * (i % 2 == 0 ? off * off : skewed(off));
    }
    return sum;
  }
};

}  // namespace pitlab::simulation
