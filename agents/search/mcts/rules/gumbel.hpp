// Internal. The root rule of Gumbel AlphaZero (Danihelka, Guez, Schrittwieser and Silver 2022,
// "Policy improvement by planning with Gumbel"). Each move gets noise g from the Gumbel
// distribution. The m moves with the greatest g + ln P enter Sequential Halving, which ranks by
//
//   g + ln P + sigma(Q),   where sigma(Q) = (c_visit + max n) c_scale Q
//
// and Q is rescaled to run from 0 to 1. The improved policy is the softmax of ln P + sigma(Q).
#pragma once

#include <pitlab/agents/search/mcts/rules/sequential_halving.hpp>

#include <cmath>

namespace pitlab::internal {

class Gumbel final : public RootRule {
 public:
  static Description describe() {
    return {
        "gumbel",
        "sequential halving among moves that are sampled from the priors",
        {Option::integer("gumbel_moves", 16, 1, MoveList::kCapacity,
                         "m, the number of moves that are searched")
             .tuned_over_log(2, 64),
         Option::real("gumbel_noise", 1, 0, 100,
                      "the scale of the noise; 0 takes the likeliest moves")
             .tuned_over(0, 1),
         Option::real("gumbel_scale", 0.1, 0, 100, "c_scale, the weight of Q against the priors")
             .tuned_over_log(0.01, 2)}};
  }

  explicit Gumbel(const Options& options)
      : m_(options.integer("gumbel_moves")),
        noise_scale_(options.real("gumbel_noise")),
        c_scale_(options.real("gumbel_scale")) {}

  void new_search(int move_count, std::uint64_t seed) override {
    Rng rng(seed);
    g_.resize(move_count);
    for (double& g : g_) g = -noise_scale_ * std::log(-std::log(std::max(rng.uniform(), kTiny)));
    has_begun_ = false;
  }

  int select(std::span<const NodeStatistics> children, std::uint64_t budget) override {
    sample_moves(children);
    return rounds_.next(budget, [&] { return ranking(children); });
  }

  int final_move(std::span<const NodeStatistics> children) override {
    sample_moves(children);
    return rounds_.best(ranking(children));
  }

  std::vector<double> policy(std::span<const NodeStatistics> children) override {
    std::vector<double> weights = improved_logits(children);
    const double greatest = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - greatest);
    return weights;
  }

 private:
  static constexpr double kTiny = 1e-30;
  static constexpr double kCVisit = 50;

  static double logit(const NodeStatistics& child) {
    return std::log(std::max(child.prior, kTiny));
  }

  // The priors are not known until the search first asks for a move.
  void sample_moves(std::span<const NodeStatistics> children) {
    if (std::exchange(has_begun_, true)) return;
    std::vector<int> moves;
    std::vector<double> scores;
    for (const NodeStatistics& child : children) {
      scores.push_back(g_[moves.size()] + logit(child));
      moves.push_back(static_cast<int>(moves.size()));
    }
    std::ranges::stable_sort(moves, std::greater(), [&](int index) { return scores[index]; });
    moves.resize(std::min(moves.size(), m_));
    rounds_.start(std::move(moves));
  }

  // An untried move's Q is the paper's v_mix: the root's own value, which that move has as its
  // mean where there are priors, mixed with the tried moves' Q by their priors.
  static std::vector<double> completed_q(std::span<const NodeStatistics> children) {
    double visits = 0;
    double priors = kTiny;
    double weighted_q = 0;
    for (const NodeStatistics& child : children) {
      if (child.visits == 0) continue;
      visits += child.visits;
      priors += child.prior;
      weighted_q += child.prior * child.mean;
    }
    std::vector<double> q;
    for (const NodeStatistics& child : children)
      q.push_back(child.visits > 0 ? child.mean
                                   : (child.mean + visits * weighted_q / priors) / (1 + visits));
    return q;
  }

  [[nodiscard]] std::vector<double> improved_logits(
      std::span<const NodeStatistics> children) const {
    std::vector<double> values = completed_q(children);
    const auto [least, greatest] = std::ranges::minmax(values);
    const double max_n = std::ranges::max(children, {}, &NodeStatistics::visits).visits;
    const double scale = (kCVisit + max_n) * c_scale_ / std::max(greatest - least, 1e-8);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = logit(children[i]) + scale * (values[i] - least);
    return values;
  }

  [[nodiscard]] std::function<double(int)> ranking(std::span<const NodeStatistics> children) const {
    return
        [this, logits = improved_logits(children)](int index) { return g_[index] + logits[index]; };
  }

  std::size_t m_;
  double noise_scale_;
  double c_scale_;
  std::vector<double> g_;
  bool has_begun_ = false;
  HalvingRounds rounds_;
};

}  // namespace pitlab::internal
