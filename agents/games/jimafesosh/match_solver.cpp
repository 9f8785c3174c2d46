// Solves a match by strategy iteration over its "starts", which match_solver.hpp explains.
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

constexpr int kMatchStarts = 23;  // The first round, then 11 divisions of holes by 2 starters.
// A tiny discount gives an endless match the value 0 and every linear system one solution.
constexpr Real kDiscount = 1 - 1e-13L;
constexpr Real kValueTolerance = 1e-8L;
constexpr Real kRoundingTolerance = 1e-16L;

// Adding 0.0 turns -0.0 into 0.0.
double to_eight_decimals(Real chance) {
  return static_cast<double>(std::round(chance * 1e8L)) / 1e8 + 0.0;
}

class MatchSolver {
  using Strategy = std::array<MarginSet, kMatchStarts>;
  using Margins = std::array<int, kMatchStarts>;
  using Payoffs = std::array<Real, 2>;  // The payoffs if player 1, or player 2, wins the match.

 public:
  MatchSolver(const Jimafesosh& game, const SolverLimits& limits)
      : game_(game),
        solver_(game, {std::max<std::size_t>(limits.memory_mb / 2, 1), kUnlimitedNodes}),
        prover_bytes_(std::min(limits.memory_mb * kMegabyte / 4, 32 * kMegabyte)) {}

  MatchSolution solve(InitialStrategy initial) {
    MatchSolution solution;
    Margins best{};
    std::array<Strategy, 2> strategies;
    for (int start = 0; start < kMatchStarts; ++start) {
      best[start] = *solver_.value(round_at(start));
      strategies[0][start] = strategies[1][start] = MarginSet().set();
      if (initial == InitialStrategy::kNone) continue;
      strategies[0][start] <<= kCounters + best[start];  // The margins from best[start] up.
      strategies[1][start] >>= kCounters - best[start];  // The margins from best[start] down.
    }
    solution.margin_play_is_optimal = improve_until_optimal(strategies) == 0;

    Margins played{};
    for (int start = 0; start < kMatchStarts; ++start)
      played[start] = margin_under(start, strategies);
    const Values first = chain_values(played, {1, 0});
    const Values second = chain_values(played, {0, 1});
    for (int start = 0; start < kMatchStarts; ++start) {
      solution.starts.push_back({start == 0, round_at(start).owned, starter_at(start), best[start],
                                 played[start], to_eight_decimals(first[start]),
                                 to_eight_decimals(second[start])});
    }
    solution.first_wins = to_eight_decimals(first[0]);
    solution.second_wins = to_eight_decimals(second[0]);
    solution.never_ends = to_eight_decimals(1 - first[0] - second[0]);
    solution.value = to_eight_decimals(first[0] - second[0]);
    return solution;
  }

 private:
  // Start 0 is the first round. Any other start is 2 * (player 1's holes) + starter - 2.
  static int starter_at(int start) { return start == 0 ? 1 : 2 - start % 2; }
  static int start_after(const RoundTransition& next) { return 2 * next.owned + next.starter - 2; }
  static Payoffs payoffs_of(Mover player) {
    return {Real(sign_of(player)), Real(-sign_of(player))};
  }

  [[nodiscard]] jimafesosh::RoundState round_at(int start) const {
    return game_.fresh_round(start == 0 ? 1 : 2, start == 0 ? 6 : (start + 1) / 2,
                             static_cast<Mover>(starter_at(start) - 1));
  }

  // The expected payoff if the round from `start` ends in `margin`, given each start's value.
  [[nodiscard]] Real q_value(int start, int margin, const Values& values,
                             const Payoffs& payoffs) const {
    Real sum = 0;
    for (const RoundTransition& next : game_.round_transitions(starter_at(start), margin)) {
      sum += next.chance *
             (next.winner != 0 ? payoffs[next.winner - 1] : kDiscount * values[start_after(next)]);
    }
    return sum;
  }

  // Solves the Markov chain in which the round from each start always ends in margins[start].
  [[nodiscard]] Values chain_values(const Margins& margins, const Payoffs& payoffs) const {
    using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
    Matrix system = Matrix::Identity(kMatchStarts, kMatchStarts);
    Values rewards = Values::Zero(kMatchStarts);
    for (int start = 0; start < kMatchStarts; ++start) {
      for (const auto& next : game_.round_transitions(starter_at(start), margins[start])) {
        if (next.winner != 0) {
          rewards[start] += next.chance * payoffs[next.winner - 1];
        } else {
          system(start, start_after(next)) -= kDiscount * next.chance;
        }
      }
    }
    return system.partialPivLu().solve(rewards);
  }

  // The values that `strategy` secures for `player`. Policy iteration finds the best response.
  [[nodiscard]] Values secured_values(Mover player, const Strategy& strategy) const {
    const Payoffs payoffs = payoffs_of(player);
    Margins replies{};
    for (int start = 0; start < kMatchStarts; ++start) {
      replies[start] = -kCounters;
      while (!strategy[start][kCounters + replies[start]]) ++replies[start];
    }
    for (;;) {
      throw_if_stopped();
      Values values = chain_values(replies, payoffs);
      const Margins before = replies;
      for (int start = 0; start < kMatchStarts; ++start) {
        for (int margin = -kCounters; margin <= kCounters; ++margin) {
          if (!strategy[start][kCounters + margin]) continue;
          const Real current = q_value(start, replies[start], values, payoffs);
          if (q_value(start, margin, values, payoffs) < current - kRoundingTolerance)
            replies[start] = margin;
        }
      }
      if (replies == before) return values;
    }
  }

  // Gives each start the best set of margins that `player` can force, if its value is higher by
  // more than `min_gain`. Returns whether the strategy changed.
  bool improve(Mover player, Strategy& strategy, Real min_gain) {
    const Values values = secured_values(player, strategy);
    const Strategy before = strategy;
    for (int start = 0; start < kMatchStarts; ++start) {
      std::array<Real, 2 * kCounters + 1> q_values{};
      for (int margin = -kCounters; margin <= kCounters; ++margin)
        q_values[kCounters + margin] = q_value(start, margin, values, payoffs_of(player));
      Real secured = values[start];
      for (const Real target : std::set(q_values.begin(), q_values.end())) {
        if (target <= secured + min_gain) continue;
        MarginSet goal;
        for (std::size_t i = 0; i < q_values.size(); ++i) goal[i] = q_values[i] >= target;
        if (!make_prover(player, goal).can_force(round_at(start))) break;
        strategy[start] = goal;
        secured = target;
      }
    }
    return strategy != before;
  }

  // Returns the number of improvements that it took for the bounds to meet at every start.
  int improve_until_optimal(std::array<Strategy, 2>& strategies) {
    for (int steps = 0;; ++steps) {
      const Values gap = -secured_values(Mover::kSecond, strategies[1]) -
                         secured_values(Mover::kFirst, strategies[0]);
      if (gap.maxCoeff() < kValueTolerance) return steps;
      // Gains as small as the discount are costly to find and only escape cycles, so they go last.
      const auto improve_both = [&](Real min_gain) {
        const bool first_improved = improve(Mover::kFirst, strategies[0], min_gain);
        const bool second_improved = improve(Mover::kSecond, strategies[1], min_gain);
        return first_improved || second_improved;
      };
      if (improve_both(kValueTolerance / 10) || improve_both(kRoundingTolerance)) continue;
      throw std::runtime_error(
          "the bounds on the match's value do not meet; is lot_chance very near 0 or 1?");
    }
  }

  OutcomeProver make_prover(Mover player, const MarginSet& goal) {
    return {game_.round_rules(), solver_, player, goal, prover_bytes_};
  }

  // Returns the margin of the round from `start` when both players follow their strategies.
  int margin_under(int start, const std::array<Strategy, 2>& strategies) {
    std::array provers{make_prover(Mover::kFirst, strategies[0][start]),
                       make_prover(Mover::kSecond, strategies[1][start])};
    auto state = round_at(start);
    while (state.mover != Mover::kNobody)
      state = provers[seat_of(state.mover)].play_towards_goal(state);
    return state.margin;
  }

  const Jimafesosh& game_;
  RoundSolver solver_;
  std::size_t prover_bytes_;
};

}  // namespace

MatchSolution solve_match(const Jimafesosh& game, const SolverLimits& limits,
                          InitialStrategy initial) {
  return MatchSolver(game, limits).solve(initial);
}

}  // namespace pitlab::internal
