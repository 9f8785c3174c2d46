#include <pitlab/agents/games/jimafesosh/match_solver.hpp>
#include <pitlab/agents/games/jimafesosh/outcome_prover.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <Eigen/LU>

#include <set>

namespace pitlab::internal {
namespace {

using jimafesosh::kCounters;
using Real = long double;
using Values = Eigen::Matrix<Real, Eigen::Dynamic, 1>;

constexpr int kMatchStarts = 23;  // The first round, then 11 ownerships by 2 starters.
// A faint discount gives an endless match the value 0 and every linear system one solution.
constexpr Real kDiscount = 1 - 1e-13L;
constexpr Real kValueTolerance = 1e-8L;
constexpr Real kRoundingTolerance = 1e-16L;

double rounded_chance(Real chance) {
  return static_cast<double>(std::round(chance * 1e8L)) / 1e8 + 0.0;
}

class MatchSolver {
  using Strategy = std::array<MarginSet, kMatchStarts>;
  using Margins = std::array<int, kMatchStarts>;
  using Payoffs = std::array<Real, 2>;  // For a match that player 1 wins, and player 2.

 public:
  MatchSolver(const Jimafesosh& game, const SolverLimits& limits)
      : game_(game),
        solver_(game, {std::max<std::size_t>(limits.memory_mb / 2, 1)}),
        prover_bytes_(std::min(limits.memory_mb * kMegabyte / 4, 32 * kMegabyte)) {}

  MatchSolution solve(FirstStrategy first_strategy) {
    MatchSolution solution;
    Margins best{};
    std::array<Strategy, 2> strategies;
    for (int start = 0; start < kMatchStarts; ++start) {
      best[start] = solver_.value(round_at(start));
      for (int margin = -kCounters; margin <= kCounters; ++margin) {
        strategies[0][start][kCounters + margin] = margin >= best[start];
        strategies[1][start][kCounters + margin] = margin <= best[start];
      }
    }
    if (first_strategy == FirstStrategy::kNone) {
      for (Strategy& strategy : strategies) strategy.fill(MarginSet().set());
    }
    solution.margin_play_is_optimal = improve_until_optimal(strategies) == 0;

    Margins played{};
    for (int start = 0; start < kMatchStarts; ++start)
      played[start] = play_round(start, strategies);
    const Values first = chain_values(played, {1, 0});
    const Values second = chain_values(played, {0, 1});
    for (int start = 0; start < kMatchStarts; ++start) {
      solution.starts.push_back({start == 0, round_at(start).owned, starter_at(start), best[start],
                                 played[start], rounded_chance(first[start]),
                                 rounded_chance(second[start])});
    }
    solution.first_wins = rounded_chance(first[0]);
    solution.second_wins = rounded_chance(second[0]);
    solution.never_ends = rounded_chance(1 - first[0] - second[0]);
    solution.value = rounded_chance(first[0] - second[0]);
    return solution;
  }

 private:
  static int starter_at(int start) { return start == 0 ? 1 : 2 - start % 2; }
  static int start_after(const RoundTransition& sequel) {
    return 2 * sequel.owned + sequel.starter - 2;
  }
  static Payoffs payoffs_of(Mover player) {
    return {Real(sign_of(player)), Real(-sign_of(player))};
  }

  [[nodiscard]] jimafesosh::RoundState round_at(int start) const {
    return game_.fresh_round(start == 0 ? 1 : 2, start == 0 ? 6 : (start + 1) / 2,
                             static_cast<Mover>(starter_at(start) - 1));
  }

  [[nodiscard]] Real worth(int start, int margin, const Values& values,
                           const Payoffs& payoffs) const {
    Real sum = 0;
    for (const RoundTransition& sequel : game_.round_transitions(starter_at(start), margin)) {
      sum += sequel.chance * (sequel.winner != 0 ? payoffs[sequel.winner - 1]
                                                 : kDiscount * values[start_after(sequel)]);
    }
    return sum;
  }

  // The values when each start always ends in the given margin.
  [[nodiscard]] Values chain_values(const Margins& margins, const Payoffs& payoffs) const {
    using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
    Matrix system = Matrix::Identity(kMatchStarts, kMatchStarts);
    Values won = Values::Zero(kMatchStarts);
    for (int start = 0; start < kMatchStarts; ++start) {
      for (const RoundTransition& sequel :
           game_.round_transitions(starter_at(start), margins[start])) {
        if (sequel.winner != 0) {
          won[start] += sequel.chance * payoffs[sequel.winner - 1];
        } else {
          system(start, start_after(sequel)) -= kDiscount * sequel.chance;
        }
      }
    }
    return system.partialPivLu().solve(won);
  }

  // What a strategy secures for its player against the best reply, by policy iteration.
  [[nodiscard]] Values guarantee(Mover player, const Strategy& strategy) const {
    const Payoffs payoffs = payoffs_of(player);
    Margins replies{};
    for (int start = 0; start < kMatchStarts; ++start) {
      for (replies[start] = -kCounters; !strategy[start][kCounters + replies[start]];)
        ++replies[start];
    }
    for (;;) {
      throw_if_stopped();
      Values values = chain_values(replies, payoffs);
      const Margins before = replies;
      for (int start = 0; start < kMatchStarts; ++start) {
        for (int margin = -kCounters; margin <= kCounters; ++margin) {
          if (strategy[start][kCounters + margin] &&
              worth(start, margin, values, payoffs) <
                  worth(start, replies[start], values, payoffs) - kRoundingTolerance) {
            replies[start] = margin;
          }
        }
      }
      if (replies == before) return values;
    }
  }

  // Moves each start to the best set that the player can force, if that gains more than `least`.
  bool improve(Mover player, Strategy& strategy, Real least) {
    const Values values = guarantee(player, strategy);
    const Strategy before = strategy;
    for (int start = 0; start < kMatchStarts; ++start) {
      std::array<Real, 2 * kCounters + 1> worths{};
      for (int margin = -kCounters; margin <= kCounters; ++margin) {
        worths[kCounters + margin] = worth(start, margin, values, payoffs_of(player));
      }
      Real secured = values[start];
      for (const Real target : std::set(worths.begin(), worths.end())) {
        if (target <= secured + least) continue;
        MarginSet goal;
        for (std::size_t i = 0; i < worths.size(); ++i) goal[i] = worths[i] >= target;
        if (!prover(player, goal).can_force(round_at(start))) break;
        strategy[start] = goal;
        secured = target;
      }
    }
    return strategy != before;
  }

  // Returns the number of improvements that it took for the bounds to meet at every start.
  int improve_until_optimal(std::array<Strategy, 2>& strategies) {
    for (int steps = 0;; ++steps) {
      const Values gap =
          -guarantee(Mover::kSecond, strategies[1]) - guarantee(Mover::kFirst, strategies[0]);
      if (gap.maxCoeff() < kValueTolerance) return steps;
      // Gains as faint as the discount are dear to search for, and matter only in escaping a cycle.
      const auto improve_both = [&](Real least) {
        const bool first_improved = improve(Mover::kFirst, strategies[0], least);
        return improve(Mover::kSecond, strategies[1], least) || first_improved;
      };
      if (!improve_both(kValueTolerance / 10) && !improve_both(kRoundingTolerance)) {
        throw std::runtime_error(
            "the bounds on the match's value do not meet; is lot_chance very near 0 or 1?");
      }
    }
  }

  OutcomeProver prover(Mover player, const MarginSet& goal) {
    return {game_.round_rules(), solver_, player, goal, prover_bytes_};
  }

  int play_round(int start, const std::array<Strategy, 2>& strategies) {
    std::array provers{prover(Mover::kFirst, strategies[0][start]),
                       prover(Mover::kSecond, strategies[1][start])};
    auto state = round_at(start);
    while (state.mover != Mover::kNobody) state = provers[seat_of(state.mover)].advance(state);
    return state.margin;
  }

  const Jimafesosh& game_;
  RoundSolver solver_;
  std::size_t prover_bytes_;
};

}  // namespace

MatchSolution solve_match(const Jimafesosh& game, const SolverLimits& limits, FirstStrategy first) {
  return MatchSolver(game, limits).solve(first);
}

}  // namespace pitlab::internal
