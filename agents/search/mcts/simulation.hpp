// Internal. Step 3 of MCTS, simulation: valuing a leaf by playouts. The rewards and margins that
// Simulation takes and returns are player 1's, and a reward runs from 0 to 1.
#pragma once

#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/mcts/tree.hpp>

namespace pitlab::internal {

template <Rules R>
class Simulation {
  using State = typename R::State;

 public:
  // Without a `policy`, playouts are uniformly random.
  Simulation(const R& rules, const MctsSettings& settings, Evaluation<R> evaluation,
             std::unique_ptr<PlayoutPolicy> policy, ToWholeState<R> to_whole_state)
      : rules_(rules),
        settings_(settings),
        evaluate_(std::move(evaluation)),
        policy_(std::move(policy)),
        position_(rules, std::move(to_whole_state)) {}

  // Call this before a search.
  void set_komi(double komi) {
    position_.komi = komi;
    komi_ = static_cast<float>(komi);
    reward_per_margin_ = 0.5F / (static_cast<float>(max_margin(rules_)) + std::abs(komi_));
  }

  void new_search(std::uint64_t seed) {
    checked_moves_ = 0;
    evaluate_.new_search(combine(seed, kEvaluationOption));
    if (policy_) policy_->new_search(combine(seed, kPlayoutOption));
  }

  // Returns the reward of one playout. If GRAVE or the policy needs the players' moves, they are
  // added to `moves_made`.
  float play(State state, Rng& rng, std::vector<PlayerMove>& moves_made) {
    if (settings_.light_playouts()) return margin_to_reward(playout(rules_, state, rng));
    if (!policy_)
      return play_by(state, rng, moves_made, [&] { return random_move(rules_, state, rng); });
    return play_by(position_.set(state), rng, moves_made,
                   [&] { return policys_move(moves_made, rng); });
  }

  // Sets each of `rewards` to the mean of `playouts_per_leaf` light playouts from its start.
  void play_batch(std::span<const State> starts, Rng& rng, std::vector<float>& rewards) {
    const std::size_t per_start = settings_.playouts_per_leaf;
    margins_.resize(starts.size() * per_start);
    batch_playouts(rules_, starts, rng.next(), std::span<int>(margins_));
    rewards.assign(starts.size(), 0);
    for (std::size_t start = 0; start < starts.size(); ++start) {
      for (std::size_t i = 0; i < per_start; ++i)
        rewards[start] += margin_to_reward(margins_[start * per_start + i]);
      rewards[start] /= static_cast<float>(per_start);
    }
  }

  // The reward of a finished game: 1, 0.5 or 0, or under `reward=margin` the margin rescaled.
  [[nodiscard]] float margin_to_reward(int margin) const {
    const float lead = static_cast<float>(margin) - komi_;
    if (traits_of(rules_).has_margin && settings_.margin_reward)
      return 0.5F + reward_per_margin_ * lead;
    return 0.5F * static_cast<float>(static_cast<int>(lead > 0) + static_cast<int>(lead >= 0));
  }

  // An evaluation is of a player's turn, so a chance node gets that of one sampled outcome.
  [[nodiscard]] float evaluated_reward_after_chance(const State& state) const {
    if (!is_chance<R>(rules_.mover(state))) return evaluated_reward(state);
    State next = state;
    Rng rng(rules_.hash(state));
    roll_dice(next, rng);
    return rules_.mover(next) == Mover::kNobody ? margin_to_reward(final_margin(rules_, next))
                                                : evaluated_reward(next);
  }

  // Returns the reward that the network predicts, and sets its prior for each of the moves.
  float evaluate_with_priors(const State& state, const MoveList& moves, float* priors) const {
    const float reward = evaluated_reward(state);
    evaluate_.priors(rules_.mover(state), moves, priors);
    return reward;
  }

  [[nodiscard]] std::uint64_t network_evaluations() const {
    return evaluate_.network_evaluations();
  }

  void update_policy(std::span<const PlayerMove> moves, float reward) {
    if (policy_) policy_->update(moves, reward);
  }

 private:
  // Plays on in `state` itself, with the players' moves that `choose` gives.
  template <class Choose>
  float play_by(State& state, Rng& rng, std::vector<PlayerMove>& moves_made, Choose choose) {
    for (int ply = 0;; ++ply) {
      roll_dice(state, rng);
      const Mover mover = rules_.mover(state);
      if (mover == Mover::kNobody) return margin_to_reward(final_margin(rules_, state));
      if (settings_.cutoff && ply == settings_.cutoff_plies) return evaluated_reward(state);
      check_length(rules_, state, ply);
      const Move move = choose();
      if (settings_.records_moves()) moves_made.push_back({move, mover});
      rules_.play(state, move);
    }
  }

  // Checking every move would list the legal moves twice, so only a search's first are checked.
  Move policys_move(std::span<const PlayerMove> moves_made, Rng& rng) {
    constexpr int kCheckedMoves = 200;
    const Move move = policy_->choose(position_, moves_made, rng);
    if (checked_moves_ == kCheckedMoves) return move;
    ++checked_moves_;
    if (position_.legal_moves().contains(move)) return move;
    throw RuleFailure("the playout policy chose the illegal move " + std::to_string(move));
  }

  // Plays for as long as chance is to move.
  void roll_dice(State& state, Rng& rng) const {
    for (int ply = 0; is_chance<R>(rules_.mover(state)); ++ply) {
      check_length(rules_, state, ply);
      rules_.play(state, random_move(rules_, state, rng));
    }
  }

  // The reward that the evaluation function predicts. The sigmoid avoids exp, whose rounding
  // differs between libraries and would make games differ between machines.
  [[nodiscard]] float evaluated_reward(const State& state) const {
    const float lead = static_cast<float>(evaluate_(state)) / kEvalPerPoint - komi_;
    if (traits_of(rules_).has_margin && settings_.margin_reward)
      return std::clamp(0.5F + reward_per_margin_ * lead, 0.0F, 1.0F);
    return 0.5F + 0.5F * lead / (std::abs(lead) + settings_.eval_scale);
  }

  const R& rules_;
  const MctsSettings& settings_;
  Evaluation<R> evaluate_;
  float komi_ = 0;
  float reward_per_margin_ = 0.5F / static_cast<float>(max_margin(rules_));
  std::unique_ptr<PlayoutPolicy> policy_;
  PositionIn<R> position_;
  int checked_moves_ = 0;
  std::vector<int> margins_;
};

}  // namespace pitlab::internal
