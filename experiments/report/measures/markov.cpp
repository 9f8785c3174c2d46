#include <pitlab/experiments/report/measures/markov.hpp>

#include <Eigen/LU>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// A rare state that was never played from should not hide the length of all the other matches.
constexpr double kMostUnresolved = 0.01;

Estimate jackknife(double value, const std::vector<double>& omitting_one, double samples) {
  const auto blocks = static_cast<double>(omitting_one.size());
  double mean = 0;
  for (const double x : omitting_one) mean += x / blocks;
  double variance = 0;
  for (const double x : omitting_one) variance += (x - mean) * (x - mean) * (blocks - 1) / blocks;
  return {value, variance, samples, blocks - 1};
}

}  // namespace

std::vector<std::array<double, 3>> MarkovChain::solve(int omitted_block) const {
  const auto size = std::ssize(from_);
  const auto kept = [&](const BlockSum& sum) {
    return sum.total() - (omitted_block < 0 ? 0 : sum.in(omitted_block));
  };
  Eigen::MatrixXd onward = Eigen::MatrixXd::Zero(size, size);
  Eigen::MatrixXd at_once = Eigen::MatrixXd::Zero(size, 3);
  at_once.col(2).setOnes();
  for (int row = 0; const auto& [state, next] : from_) {
    for (const auto& [target, count] : next.counts) {
      const double chance = kept(count) > 1e-9 ? kept(count) / kept(next.cases) : 0;
      if (from_.contains(target))
        onward(row, std::distance(from_.begin(), from_.find(target))) = chance;
      if (target.second < 0) at_once(row, -target.second - 1) = chance;
    }
    ++row;
  }
  // A state from which no win can be reached would make the system singular. It is made a dead end.
  Eigen::VectorXd can_end = at_once.col(0) + at_once.col(1);
  for (int step = 0; step < size; ++step)
    can_end = ((can_end + onward * can_end).array() > 0).cast<double>();
  const Eigen::MatrixXd solved =
      (Eigen::MatrixXd::Identity(size, size) - can_end.asDiagonal() * onward)
          .partialPivLu()
          .solve(at_once);
  std::vector<std::array<double, 3>> values(size);
  for (int row = 0; row < size; ++row) {
    values[row] = {std::clamp(solved(row, 0), 0.0, 1.0), std::clamp(solved(row, 1), 0.0, 1.0),
                   solved(row, 2)};
  }
  return values;
}

std::vector<MarkovChain::Outlook> MarkovChain::outlooks(double samples) const {
  if (from_.empty()) return {};
  const auto values = solve(-1);
  std::vector<std::vector<std::array<double, 3>>> omitting_one;
  for (int block = 0; block < kBlocks; ++block) {
    if (from_.at(kFirstRound).cases.in(block) > 0) omitting_one.push_back(solve(block));
  }
  double finishes = 0;
  for (const auto& entry : from_) {
    for (const auto& [target, count] : entry.second.counts)
      finishes += target.second < 0 ? count.total() : 0;
  }
  std::vector<Outlook> found;
  for (const auto& [state, next] : from_) {
    const std::size_t row = found.size();
    // Whoever wins, all that is known of it comes from the matches that were seen to end.
    const double evidence = std::min({samples, finishes, static_cast<double>(next.cases.games())});
    const auto estimate = [&](const auto& figure) {
      std::vector<double> replicates;
      replicates.reserve(omitting_one.size());
      for (const auto& replicate : omitting_one) replicates.push_back(figure(replicate[row]));
      return jackknife(figure(values[row]), replicates, std::max(evidence, 1.0));
    };
    const auto chance = [&](int column) {
      return share_interval(estimate([column](const auto& x) { return x[column]; }));
    };
    const Estimate score = estimate([](const auto& x) { return (1 + x[0] - x[1]) / 2; });
    // Lengths are skewed, so their interval is made on a log scale.
    const Interval rounds = mean_interval(estimate([](const auto& x) { return std::log(x[2]); }));
    const double unresolved =
        std::round(std::max(1 - values[row][0] - values[row][1], 0.0) * 1e6) / 1e6;
    found.push_back(
        {state, next.cases.count(), chance(0), chance(1), score, unresolved,
         unresolved > kMostUnresolved
             ? Interval{kNotANumber, kNotANumber, kNotANumber}
             : Interval{std::exp(rounds.value), std::exp(rounds.low), std::exp(rounds.high)},
         next.cases.count() < kLeastVisits || finishes < kLeastFinishes});
  }
  return found;
}

}  // namespace pitlab::internal
