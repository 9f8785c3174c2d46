// Internal. The static evaluation of both searches: a weighted sum of the game's features, or a
// network. In a game with neither, every unfinished position is worth 0.
#pragma once

#include <pitlab/agents/network/network_cache.hpp>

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

template <Rules R>
class Evaluation {
  using State = typename R::State;

  static constexpr auto kFeatures = [] {
    if constexpr (HasFeatures<R>) {
      return R::kFeatures;
    } else {
      return std::array<Feature, 0>{};
    }
  }();

 public:
  // The options that set the evaluation: a weight for each feature, and `network`.
  static std::vector<Option> options() {
    std::vector<Option> options;
    options.reserve(kFeatures.size() + 2);
    for (const Feature& feature : kFeatures) {
      options.push_back(Option::real(weight_option(feature), feature.default_weight, -100, 100,
                                     "evaluation weight: " + std::string(feature.help))
                            .needs({{"network", "none"}}));
    }
    if (HasOwnInputs<R> || Observable<R>)
      options.insert(options.end(), {network_option(), transfer_option()});
    return options;
  }

  // Registry::make_agent has checked any `network`, and replaced its name by its key in the cache.
  Evaluation(const R& rules, const Options& options)
      : rules_(rules),
        network_(options.has("network") ? find_cached_network(options.text("network")) : nullptr),
        inputs_(network_ ? network_->weights().inputs.count : 0),
        material_only_(!network_) {
    for (std::size_t i = 0; i != weights_.size(); ++i) {
      weights_[i] =
          static_cast<int>(std::lround(kEvalPerPoint * options.real(weight_option(kFeatures[i]))));
      if (i > 0 && weights_[i] != 0) material_only_ = false;
    }
  }

  // The position's value for player 1.
  int operator()(const State& state) const {
    if constexpr (HasFeatures<R>) {
      if (material_only_) return weights_[0] * rules_.material_lead(state);
      if (!network_) return by_features(state);
    }
    return network_ ? by_network(state) : 0;
  }

 private:
  [[nodiscard]] int by_features(const State& state) const {
    const auto values = rules_.features(state);
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) sum += std::int64_t{weights_[i]} * values[i];
    return static_cast<int>(std::clamp<std::int64_t>(sum, -kMaxEval, kMaxEval));
  }

  [[nodiscard, gnu::noinline]] int by_network(const State& state) const {
    const int lead = kEvalPerPoint * network_baseline(rules_, state);
    const Mover mover = rules_.mover(state);
    if (!is_player(mover)) return lead;
    const int count = network_inputs(rules_, state, inputs_);
    return lead + sign_of(mover) * network_->output(inputs_.data(), count);
  }

  const R& rules_;
  std::array<int, kFeatures.size()> weights_{};
  NetworkPointer network_;
  mutable std::vector<Input> inputs_;
  bool material_only_;  // Whether only the first feature, the material lead, has a weight.
};

}  // namespace pitlab::internal
