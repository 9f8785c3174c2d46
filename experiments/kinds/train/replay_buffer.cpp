#include <pitlab/agents/network/learner.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/kinds/train/replay_buffer.hpp>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxExamples = 1'000'000;
constexpr std::size_t kExamplesPerBatch = 256;
// How often an example is sampled, on average.
constexpr std::size_t kSamplesPerExample = 6;
// Without a discount, a winning player would have no reason to make progress.
constexpr float kDiscountPerPly = 0.985F;

}  // namespace

ReplayBuffer::ReplayBuffer(const AnyGame& game, const Options& agent, const Config& config)
    : game_(game),
      learns_margins_(game.margin(game.start()).has_value()),
      eval_scale_(agent.has("eval_scale") ? std::optional(agent.real("eval_scale")) : std::nullopt),
      lambda_(static_cast<float>(config.real("lambda"))),
      seed_(combine(config.seed, "learning")) {}

// Converts a search's value to the targets' scale. An MCTS reward is first mapped back to
// the evaluation that would have given it.
float ReplayBuffer::to_target_scale(double search_value) const {
  double value = search_value;
  if (eval_scale_) {
    const double result = 2 * search_value - 1;
    value = learns_margins_ ? result * game_.max_margin()
                            : result * *eval_scale_ / std::max(1 - std::abs(result), 1e-6);
  }
  return learns_margins_ ? static_cast<float>(value) : expected_result(static_cast<float>(value));
}

// The target is a lambda-return (Sutton 1988) of the later searches' values and the result.
void ReplayBuffer::add(const GameRecord& record, int generation) {
  replay_.load(&game_, record);
  const std::vector<AnyState> states = replay_.positions();
  std::vector<SearchInfo> search_infos = record.search_infos();
  std::vector<RoundRecord>& rounds = replay_.trace.rounds;
  // The return is computed backwards from the end, from the first player's point of view.
  auto td_return = static_cast<float>(game_.margin(states.back()).value_or(record.half_points - 1));
  for (int ply = record.plies - 1; ply >= 0; --ply) {
    const TracedPly& traced = replay_.trace.plies[ply];
    if (traced.ends_round) {
      td_return = static_cast<float>(rounds.back().margin());
      rounds.pop_back();
    }
    if (!is_player(traced.mover)) continue;
    const auto sign = static_cast<float>(sign_of(traced.mover));
    if (!learns_margins_) td_return *= kDiscountPerPly;
    if (!search_infos.empty() && search_infos.back().ply == ply) {
      // A depth of 0 marks a random move, whose outcome says nothing about this position.
      const float lambda = search_infos.back().depth == 0 ? 0 : lambda_;
      if (const auto value = search_infos.back().value)
        td_return = lambda * td_return + (1 - lambda) * sign * to_target_scale(*value);
      search_infos.pop_back();
    }
    examples_.push_back({states[ply], sign * td_return, generation});
  }
  while (!examples_.empty() && (examples_.size() > kMaxExamples ||
                                examples_.front().generation + kGenerationsKept <= generation))
    examples_.pop_front();
}

Weights ReplayBuffer::train(Weights weights, int generation, double learning_rate) const {
  std::vector<Input> inputs(weights.inputs.count);
  Learner learner(std::move(weights), learns_margins_);
  Rng rng(combine(seed_, generation));
  const auto new_examples =
      examples_.end() - std::ranges::lower_bound(examples_, generation, {}, &Example::generation);
  std::vector<Example> batch(kExamplesPerBatch);
  for (std::size_t drawn = 0; drawn < new_examples * kSamplesPerExample; drawn += batch.size()) {
    throw_if_stopped();
    // Copying the whole batch first lets the cache misses overlap.
    for (Example& example : batch)
      example = examples_[rng.below(static_cast<int>(examples_.size()))];
    for (const Example& example : batch) {
      const AnyState state =
          game_.symmetric_state(example.state, rng.below(game_.symmetry_count()));
      learner.add_gradient(std::span(inputs).first(game_.network_inputs(state, inputs)),
                           sign_of(game_.mover(state)) * game_.network_baseline(state),
                           example.target);
    }
    learner.step(static_cast<float>(learning_rate));
  }
  return learner.weights();
}

}  // namespace pitlab::internal
