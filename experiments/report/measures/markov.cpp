#include <pitlab/experiments/report/measures/markov.hpp>

#include <Eigen/LU>

namespace pitlab::internal {
namespace {

// Below this probability, a rare unseen state does not suppress the expected length of a match.
constexpr double kMaxUnresolved = 0.01;

Estimate jackknife(double value, const std::vector<double>& leave_one_out, double clusters) {
  const auto blocks = static_cast<double>(leave_one_out.size());
  double mean = 0;
  for (const double x : leave_one_out) mean += x / blocks;
  double variance = 0;
  for (const double x : leave_one_out) variance += (x - mean) * (x - mean) * (blocks - 1) / blocks;
  return {value, variance, clusters, blocks - 1};
}

}  // namespace

std::vector<std::array<double, 3>> MarkovChain::solve(int omitted_block) const {
  const auto size = std::ssize(transitions_);
  const auto kept = [&](const BlockSum& sum) {
    return sum.total() - (omitted_block < 0 ? 0 : sum.in_block(omitted_block));
  };
  Eigen::MatrixXd transient = Eigen::MatrixXd::Zero(size, size);  // Between unfinished states.
  Eigen::MatrixXd immediate = Eigen::MatrixXd::Zero(size, 3);     // Wins, and one round played.
  immediate.col(2).setOnes();
  for (int row = 0; const auto& [state, next] : transitions_) {
    for (const auto& [target, count] : next.counts) {
      const double chance = kept(count) > 1e-9 ? kept(count) / kept(next.cases) : 0;
      if (transitions_.contains(target))
        transient(row, std::distance(transitions_.begin(), transitions_.find(target))) = chance;
      if (target.second < 0) immediate(row, -target.second - 1) = chance;
    }
    ++row;
  }
  // A state from which no win is reachable would make the system singular, so its row is zeroed.
  Eigen::VectorXd can_end = immediate.col(0) + immediate.col(1);
  for (int step = 0; step < size; ++step)
    can_end = ((can_end + transient * can_end).array() > 0).cast<double>();
  const Eigen::MatrixXd solved =
      (Eigen::MatrixXd::Identity(size, size) - can_end.asDiagonal() * transient)
          .partialPivLu()
          .solve(immediate);
  std::vector<std::array<double, 3>> values(size);
  for (int row = 0; row < size; ++row) {
    values[row] = {std::clamp(solved(row, 0), 0.0, 1.0), std::clamp(solved(row, 1), 0.0, 1.0),
                   solved(row, 2)};
  }
  return values;
}

std::vector<MarkovChain::Forecast> MarkovChain::forecasts(double clusters) const {
  if (transitions_.empty()) return {};
  const auto values = solve(-1);
  std::vector<std::vector<std::array<double, 3>>> leave_one_out;
  for (int block = 0; block < kBlocks; ++block) {
    if (transitions_.at(kFirstRound).cases.in_block(block) > 0)
      leave_one_out.push_back(solve(block));
  }
  double finishes = 0;
  for (const auto& entry : transitions_) {
    for (const auto& [target, count] : entry.second.counts)
      finishes += target.second < 0 ? count.total() : 0;
  }
  std::vector<Forecast> result;
  for (const auto& [state, next] : transitions_) {
    const std::size_t row = result.size();
    // Only finished matches show who wins, so their number limits the effective sample size.
    const double effective_size =
        std::min({clusters, finishes, static_cast<double>(next.cases.games())});
    const auto estimate = [&](const auto& statistic) {
      std::vector<double> replicates;
      replicates.reserve(leave_one_out.size());
      for (const auto& replicate : leave_one_out) replicates.push_back(statistic(replicate[row]));
      return jackknife(statistic(values[row]), replicates, std::max(effective_size, 1.0));
    };
    const Interval first_wins = wilson_interval(estimate([](const auto& x) { return x[0]; }));
    const Interval second_wins = wilson_interval(estimate([](const auto& x) { return x[1]; }));
    const Estimate score = estimate([](const auto& x) { return (1 + x[0] - x[1]) / 2; });
    // Lengths are skewed, so their interval is made on a log scale.
    const Interval rounds = mean_interval(estimate([](const auto& x) { return std::log(x[2]); }));
    const double unresolved =
        std::round(std::max(1 - values[row][0] - values[row][1], 0.0) * 1e6) / 1e6;
    result.push_back(
        {state, next.cases.rounded_total(), first_wins, second_wins, score, unresolved,
         unresolved > kMaxUnresolved
             ? kNoInterval
             : Interval{std::exp(rounds.value), std::exp(rounds.low), std::exp(rounds.high)},
         next.cases.rounded_total() < kMinVisits || finishes < kMinFinishes});
  }
  return result;
}

}  // namespace pitlab::internal
