// Internal. The static evaluation of both searches: a weighted sum of the game's features, a
// network, or a user's function. With none of these, every unfinished position is worth 0.
#pragma once

#include <pitlab/agents/network/inference.hpp>
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/search/position.hpp>

#include <algorithm>
#include <cmath>

namespace pitlab::internal {

// An evaluation is a whole number of thousandths of a point, so that no machine rounds it
// differently. A point is one unit of the margin, such as a seed, or a feature of 1 with weight 1.
inline constexpr int kEvalPerPoint = 1000;
inline constexpr int kMaxEval = 100'000'000;

inline std::string weight_option(const Feature& feature) {
  return "weight_" + std::string(feature.name);
}

inline Option evaluation_option() {
  Option option = Option::choice(kEvaluationOption, {"none"},
                                 "a function that takes the place of the weighted features");
  option.python_function = "evaluate(state)";
  return option.needs({{"network", "none"}}).not_tuned();
}

template <Rules R>
class Evaluation {
  using State = typename R::State;

  static constexpr std::size_t kMaxFeatures = static_traits<R>().features.size();

 public:
  // The options that set the evaluation: a weight for each feature, `network` and `evaluation`.
  static std::vector<Option> options(std::span<const Feature> features) {
    std::vector<Option> options;
    options.reserve(features.size() + 3);
    for (const Feature& feature : features) {
      options.push_back(Option::real(weight_option(feature), feature.default_weight, -100, 100,
                                     "evaluation weight: " + std::string(feature.help))
                            .needs({{"network", "none"}})
                            .needs({{kEvaluationOption, "none"}}));
    }
    if (HasOwnInputs<R> || Observable<R> || HasGrid<R>)
      options.insert(options.end(), {network_option(), transfer_option()});
    options.push_back(evaluation_option());
    return options;
  }

  // Registry::make_agent has checked any `network`, and replaced its name by its key in the cache.
  // `function` may be null.
  Evaluation(const R& rules, const Options& options, std::unique_ptr<EvaluationFunction> function,
             ToWholeState<R> to_whole_state)
      : rules_(rules),
        network_(options.has("network") ? std::make_unique<Inference<R>>(
                                              rules, find_cached_network(options.text("network")))
                                        : nullptr),
        function_(std::move(function)),
        position_(rules, std::move(to_whole_state)),
        by_features_(!network_ && !function_),
        material_only_(by_features_) {
    const std::span<const Feature> features = traits_of(rules).features;
    for (std::size_t i = 0; i != features.size(); ++i) {
      weights_[i] =
          static_cast<int>(std::lround(kEvalPerPoint * options.real(weight_option(features[i]))));
      if (i > 0 && weights_[i] != 0) material_only_ = false;
    }
  }

  void new_search(std::uint64_t seed) {
    if (function_) function_->new_search(seed);
    if (network_) network_->new_search();
  }

  // The position's value for player 1.
  int operator()(const State& state) const {
    if constexpr (HasFeatures<R>) {
      if (material_only_) return by_material(state);
      if (by_features_) return by_features(state);
    }
    if (network_) return by_network(state);
    return function_ ? by_function(state) : 0;
  }

  // The network's priors for the moves of the position that was last evaluated.
  void priors(Mover mover, const MoveList& moves, float* priors) const {
    network_->policy(seat_of(mover), moves, priors);
  }

  [[nodiscard]] std::uint64_t network_evaluations() const {
    return network_ ? network_->evaluations() : 0;
  }

 private:
  // A user's numbers may be of any size, and must not pass for a forced win.
  static int clamped(std::int64_t value) {
    return static_cast<int>(std::clamp<std::int64_t>(value, -kMaxEval, kMaxEval));
  }

  [[nodiscard]] int by_material(const State& state) const {
    if constexpr (KeepsContract<R>) return weights_[0] * rules_.material_lead(state);
    return clamped(std::int64_t{weights_[0]} * rules_.material_lead(state));
  }

  [[nodiscard]] int by_features(const State& state) const {
    const auto values = rules_.features(state);
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) sum += std::int64_t{weights_[i]} * values[i];
    return clamped(sum);
  }

  [[nodiscard, gnu::noinline]] int by_network(const State& state) const {
    const int lead = kEvalPerPoint * network_baseline(rules_, state);
    const Mover mover = rules_.mover(state);
    if (!is_player(mover)) return lead;
    return lead + sign_of(mover) * network_->value(state, seat_of(mover));
  }

  // The function is never asked about a finished game, which alpha-beta evaluates to order moves.
  [[nodiscard, gnu::noinline]] int by_function(const State& state) const {
    if (rules_.mover(state) == Mover::kNobody)
      return final_margin(rules_, state) *
             (traits_of(rules_).has_margin ? kEvalPerPoint : kMaxEval);
    position_.set(state);
    const double value = kEvalPerPoint * function_->evaluate(position_);
    return static_cast<int>(std::lround(std::clamp<double>(value, -kMaxEval, kMaxEval)));
  }

  const R& rules_;
  std::array<int, kMaxFeatures> weights_{};
  std::unique_ptr<Inference<R>> network_;
  std::unique_ptr<EvaluationFunction> function_;
  mutable PositionIn<R> position_;
  bool by_features_;
  bool material_only_;  // Whether only the first feature, the material lead, has a weight.
};

}  // namespace pitlab::internal
