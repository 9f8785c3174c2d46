#include <pitlab/agents/network/functions.hpp>
#include <pitlab/experiments/kinds/train/replay_buffer.hpp>

#include <bit>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxExamples = 2'000'000;
// How often an example is sampled, on average.
constexpr std::int64_t kSamplesPerExample = 4;
// A generation of a few short games would otherwise make hardly a step.
constexpr std::int64_t kMinSamples = 2048;

}  // namespace

ReplayBuffer::ReplayBuffer(const AnyGame& game, const Options& agent, const Config& config)
    : game_(game),
      learns_margins_(game.margin(game.start()).has_value()),
      eval_scale_(agent.has("eval_scale") ? std::optional(agent.real("eval_scale")) : std::nullopt),
      lambda_(static_cast<float>(config.real("lambda"))),
      discount_(static_cast<float>(config.real("discount"))),
      weight_decay_(static_cast<float>(config.real("weight_decay"))),
      seed_(combine(config.seed, "learning")) {}

Learner ReplayBuffer::learner_from(const Weights& weights) const {
  Learner::Settings settings{.margin_scale = {}, .weight_decay = weight_decay_};
  if (learns_margins_)
    settings.margin_scale = std::max(static_cast<float>(game_.max_margin()) / 8, 1.0F);
  return {weights, settings};
}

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
  if (std::exchange(latest_generation_, generation) != generation) latest_examples_ = 0;
  for (int ply = record.plies - 1; ply >= record.opening_plies; --ply) {
    const TracedPly& traced = replay_.trace.plies[ply];
    if (traced.ends_round) {
      td_return = static_cast<float>(rounds.back().margin());
      rounds.pop_back();
    }
    if (!is_player(traced.mover)) continue;
    const auto sign = static_cast<float>(sign_of(traced.mover));
    if (!learns_margins_) td_return *= discount_;
    std::optional<Move> best_move;
    if (!search_infos.empty() && search_infos.back().ply == ply) {
      // What follows a random move says nothing about this position, and a proof needs no sequel.
      const bool is_searchs_move = search_infos.back().nodes > 0;
      const bool is_proof = record.ending == Ending::kByProof && ply == record.plies - 1;
      const float lambda = is_searchs_move && !is_proof ? lambda_ : 0;
      if (const auto value = search_infos.back().value)
        td_return = lambda * td_return + (1 - lambda) * sign * to_target_scale(*value);
      // Where every move loses, none is worth learning.
      const bool is_lost = is_proof && sign * td_return < 0;
      if (is_searchs_move && !is_lost) best_move = replay_.moves[ply];
      search_infos.pop_back();
    }
    const auto lead = static_cast<float>(game_.network_baseline(states[ply]));
    examples_.push_back({states[ply], sign * td_return, sign * lead, best_move, generation});
    ++latest_examples_;
  }
  while (!examples_.empty() && (examples_.size() > kMaxExamples ||
                                examples_.front().generation + kGenerationsKept <= generation))
    examples_.pop_front();
}

void ReplayBuffer::fill(Sample& sample, const Example& example, int symmetry,
                        const Network& network, std::vector<Input>& inputs) const {
  const AnyState state = game_.symmetric_state(example.state, symmetry);
  sample.active.assign(inputs.data(), network.encoding().all_inputs(game_, state, inputs.data()));
  sample.lead = example.lead;
  sample.target = example.target;
  sample.policy_outputs.clear();
  if (!network.has_policy() || !example.best_move) return;
  const int seat = seat_of(game_.mover(state));
  const Move best = game_.symmetric_move(*example.best_move, symmetry);
  sample.policy_outputs.push_back(policy_output(best, seat));
  for (const Move move : game_.legal_moves(state)) {
    if (move != best) sample.policy_outputs.push_back(policy_output(move, seat));
  }
}

double ReplayBuffer::train(Learner& learner, const Network& network, int generation,
                           double learning_rate) const {
  if (latest_generation_ != generation || latest_examples_ == 0) return 0;
  // Batches grow with the run, so that one learning rate and one weight decay suit any length.
  constexpr std::uint64_t kMinSteps = 256;
  const std::int64_t samples = std::max(latest_examples_ * kSamplesPerExample, kMinSamples);
  const auto batch_size =
      static_cast<int>(std::clamp<std::uint64_t>(std::bit_floor(samples / kMinSteps), 256, 2048));
  const int symmetries = game_.symmetry_count();
  const auto draw = [&](std::int64_t first, std::span<Sample> batch) {
    const auto rng_of = [&](std::size_t i) {
      return Rng(combine(combine(seed_, generation), first + i));
    };
    const auto example_by = [&](Rng& rng) {
      return &examples_[rng.below(static_cast<int>(examples_.size()))];
    };
    std::vector<Input> inputs(network.weights().inputs.count);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      // The examples do not fit in the cache, so each is asked for well before it is needed.
      constexpr std::size_t kAhead = 4;
      Rng later = rng_of(i + kAhead);
      const auto* bytes = reinterpret_cast<const char*>(example_by(later));
      for (std::size_t at = 0; at < sizeof(Example) + 63; at += 64)
        __builtin_prefetch(bytes + std::min(at, sizeof(Example) - 1));
      Rng rng = rng_of(i);
      const Example& example = *example_by(rng);
      fill(batch[i], example, rng.below(symmetries), network, inputs);
    }
  };
  return learner.fit(
      {(samples - 1) / batch_size + 1, batch_size, static_cast<float>(learning_rate)}, draw);
}

}  // namespace pitlab::internal
