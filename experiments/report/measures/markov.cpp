#include <pitlab/experiments/report/measures/markov.hpp>

#include <Eigen/LU>

namespace pitlab::internal {
namespace {

// The expected length of a match is given only if Forecast::unresolved is at most this.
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

std::vector<MarkovChain::StateValue> MarkovChain::solve(std::optional<int> omitted_block) const {
  const auto size = std::ssize(transitions_);
  const auto kept = [&](const BlockSum& sum) {
    return sum.total() - (omitted_block ? sum.in_block(*omitted_block) : 0);
  };
  Eigen::MatrixXd transient = Eigen::MatrixXd::Zero(size, size);  // Between unfinished states.
  Eigen::MatrixXd immediate = Eigen::MatrixXd::Zero(size, 3);     // Columns as in StateValue.
  immediate.col(2).setOnes();
  for (int row = 0; const auto& [state, next] : transitions_) {
    for (const auto& [target, count] : next.counts) {
      const double chance = kept(count) > 1e-9 ? kept(count) / kept(next.cases) : 0;
      if (transitions_.contains(target))
        transient(row, std::distance(transitions_.begin(), transitions_.find(target))) = chance;
      if (target.is_won()) immediate(row, target.winner() - 1) = chance;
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
  std::vector<StateValue> values(size);
  for (int row = 0; row < size; ++row) {
    values[row] = {std::clamp(solved(row, 0), 0.0, 1.0), std::clamp(solved(row, 1), 0.0, 1.0),
                   solved(row, 2)};
  }
  return values;
}

void MarkovChain::add_mirror_images(int holes) {
  const auto mirrored = [&](State state) {
    return state.is_won() ? won_by(3 - state.winner())
                          : State{holes - state.owned, 3 - state.starter};
  };
  for (const auto& [from, next] : std::map(transitions_)) {
    if (from == kFirstRound) continue;
    Distribution<State>& image = transitions_[mirrored(from)];
    image.cases.merge(next.cases);
    for (const auto& [to, count] : next.counts) image.counts[mirrored(to)].merge(count);
  }
  is_symmetric_ = true;
}

std::vector<int> MarkovChain::blocks() const {
  std::vector<int> found;
  for (int block = 0; block < kBlocks && !transitions_.empty(); ++block) {
    if (transitions_.at(kFirstRound).cases.in_block(block) > 0) found.push_back(block);
  }
  return found;
}

std::vector<MarkovChain::Forecast> MarkovChain::forecasts(double clusters) const {
  if (transitions_.empty()) return {};
  const auto values = solve(std::nullopt);
  std::vector<std::vector<StateValue>> leave_one_out;
  for (const int block : blocks()) leave_one_out.push_back(solve(block));
  double finishes = 0;
  for (const auto& entry : transitions_) {
    for (const auto& [target, count] : entry.second.counts)
      finishes += target.is_won() ? count.total() : 0;
  }
  std::vector<Forecast> result;
  for (const auto& [state, next] : transitions_) {
    const std::size_t row = result.size();
    // Only finished matches show who wins, so their number limits the effective sample size. In a
    // symmetric chain, it is known that the winner of a long match is a toss-up.
    const double effective_size = std::min(
        {clusters, is_symmetric_ ? clusters : finishes, static_cast<double>(next.cases.games())});
    const auto estimate = [&](double (*statistic)(StateValue)) {
      std::vector<double> replicates;
      replicates.reserve(leave_one_out.size());
      for (const auto& replicate : leave_one_out) replicates.push_back(statistic(replicate[row]));
      return jackknife(statistic(values[row]), replicates, std::max(effective_size, 1.0));
    };
    const Interval first_wins =
        wilson_interval(estimate([](StateValue x) { return x.first_wins; }));
    const Interval second_wins =
        wilson_interval(estimate([](StateValue x) { return x.second_wins; }));
    const Estimate score =
        estimate([](StateValue x) { return (1 + x.first_wins - x.second_wins) / 2; });
    // Lengths are skewed, so their interval is made on a log scale.
    const Interval rounds =
        mean_interval(estimate([](StateValue x) { return std::log(x.rounds_left); }));
    const double unresolved =
        std::round(std::max(1 - values[row].first_wins - values[row].second_wins, 0.0) * 1e6) / 1e6;
    result.push_back(
        {state, next.cases.total_count(), first_wins, second_wins, score, unresolved,
         unresolved > kMaxUnresolved
             ? kNoInterval
             : Interval{std::exp(rounds.value), std::exp(rounds.low), std::exp(rounds.high)},
         next.cases.total_count() < kMinVisits || finishes < kMinFinishes});
  }
  return result;
}

}  // namespace pitlab::internal
