// Internal. Step 3 of MCTS, simulation: valuing a leaf by playouts. Every reward here is player
// 1's, from 0 to 1.
#pragma once

#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/mcts/amaf.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/core/playout.hpp>

#include <memory>

namespace pitlab::internal {

template <Rules R>
class Simulation {
  using State = typename R::State;

 public:
  Simulation(const R& rules, const MctsSettings& settings, const Options& options)
      : rules_(rules),
        settings_(settings),
        evaluate_(rules, options),
        reward_per_margin_(0.5F / static_cast<float>(max_margin(rules))),
        mast_(std::make_unique<AmafTable<R::kMoveCodes>>()) {}

  void new_search() {
    if (settings_.mast) *mast_ = {};
  }

  // The reward of a game that ends with this margin.
  [[nodiscard]] float reward(int margin) const {
    if (settings_.margin_reward) return 0.5F + reward_per_margin_ * static_cast<float>(margin);
    return 0.5F * static_cast<float>(static_cast<int>(margin > 0) + static_cast<int>(margin >= 0));
  }

  // The reward that the evaluation function predicts. The sigmoid avoids exp, whose rounding
  // differs between libraries and would make games differ between machines.
  [[nodiscard]] float evaluated_reward(const State& state) const {
    const float lead = static_cast<float>(evaluate_(state)) / kEvalUnit;
    if (HasMargin<R> && settings_.margin_reward)
      return std::clamp(0.5F + reward_per_margin_ * lead, 0.0F, 1.0F);
    return 0.5F + 0.5F * lead / (std::abs(lead) + settings_.eval_scale);
  }

  // The reward of one playout. If the search uses AMAF, the playout's moves are added to `actions`.
  float play(State state, Rng& rng, std::vector<Action>& actions) {
    if (settings_.light_playouts()) return reward(playout(rules_, state, rng));
    for (int ply = 0; rules_.mover(state) != Mover::kNobody; ++ply) {
      if (settings_.cutoff && ply == settings_.cutoff_plies) return evaluated_reward(state);
      const bool greedy = settings_.mast && rng.uniform() >= settings_.mast_epsilon;
      const Move move = greedy ? best_by_mast(state, rng) : random_move(rules_, state, rng);
      if (settings_.uses_amaf()) actions.push_back(action_of(move, rules_.mover(state)));
      rules_.play(state, move);
    }
    return reward(final_margin(rules_, state));
  }

  // Sets each of `rewards` to the mean of `batch_playouts` light playouts from its start.
  void play_batch(std::span<const State> starts, Rng& rng, std::vector<float>& rewards) {
    const std::size_t each = settings_.batch_playouts;
    margins_.resize(starts.size() * each);
    batch_playouts(rules_, starts, rng.next(), std::span<int>(margins_));
    rewards.assign(starts.size(), 0);
    for (std::size_t start = 0; start < starts.size(); ++start) {
      for (std::size_t i = 0; i < each; ++i) rewards[start] += reward(margins_[start * each + i]);
      rewards[start] /= static_cast<float>(each);
    }
  }

  void update_mast(std::span<const Action> actions, float reward) {
    mast_->update(actions, reward);
  }

 private:
  // The Move-Average Sampling Technique (MAST) plays the move with the best mean reward so far.
  Move best_by_mast(const State& state, Rng& rng) const {
    MoveList moves;
    rules_.legal_moves(state, moves);
    // Ties go to the first move, so a random one is put there.
    std::swap(moves[0], moves[rng.below(moves.size())]);
    const Mover mover = rules_.mover(state);
    Move best = moves[0];
    float best_mean = -1;
    for (const Move move : moves) {
      const float mean = mast_->mean_reward(action_of(move, mover));
      best = mean > best_mean ? move : best;
      best_mean = std::max(mean, best_mean);
    }
    return best;
  }

  const R& rules_;
  const MctsSettings& settings_;
  Evaluation<R> evaluate_;
  float reward_per_margin_;
  std::unique_ptr<AmafTable<R::kMoveCodes>> mast_;
  std::vector<int> margins_;
};

}  // namespace pitlab::internal
