// Internal. How MCTS values a leaf. Rewards are the first player's, from 0 to 1.
#pragma once

#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/mcts/move_means.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/core/playout.hpp>

#include <memory>

namespace pitlab::internal {

template <Rules R>
class Simulator {
  using State = typename R::State;

 public:
  Simulator(const R& rules, const MctsSettings& settings, const Options& options)
      : rules_(rules),
        settings_(settings),
        evaluate_(rules, options),
        per_margin_(0.5F / static_cast<float>(max_margin(rules))),
        mast_(std::make_unique<MoveMeans<R::kMoveCodes>>()) {}

  // Whether playouts must note their moves.
  [[nodiscard]] bool records() const { return settings_.grave || settings_.mast; }
  // Whether playouts are uniform and whole, so that the game's own kernels can play them.
  [[nodiscard]] bool uniform() const { return !records() && !settings_.cutoff; }

  void new_search() {
    if (settings_.mast) *mast_ = {};
  }

  [[nodiscard]] float reward(int margin) const {
    if (settings_.margin_reward) return 0.5F + per_margin_ * static_cast<float>(margin);
    return 0.5F * static_cast<float>(static_cast<int>(margin > 0) + static_cast<int>(margin >= 0));
  }

  // The reward that the evaluation expects. The curve needs no exp, which libraries round apart.
  [[nodiscard]] float estimate(const State& state) const {
    const float lead = static_cast<float>(evaluate_(state)) / kEvalUnit;
    if (HasMargin<R> && settings_.margin_reward)
      return std::clamp(0.5F + per_margin_ * lead, 0.0F, 1.0F);
    return 0.5F + 0.5F * lead / (std::abs(lead) + settings_.eval_scale);
  }

  // One playout. Its moves are appended to `actions` if records().
  float play(State state, Rng& rng, std::vector<std::uint32_t>& actions) {
    if (uniform()) return reward(playout(rules_, state, rng));
    for (int ply = 0; rules_.mover(state) != Mover::kNobody; ++ply) {
      if (settings_.cutoff && ply == settings_.cutoff_plies) return estimate(state);
      const bool greedy = settings_.mast && rng.uniform() >= settings_.mast_epsilon;
      const Move move = greedy ? best_by_mast(state, rng) : random_move(rules_, state, rng);
      if (records()) actions.push_back(action_of(move, rules_.mover(state)));
      rules_.play(state, move);
    }
    return reward(final_margin(rules_, state));
  }

  // The mean reward of batch_playouts uniform playouts from each start.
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

  void learn(std::span<const std::uint32_t> actions, float reward) {
    if (settings_.mast) mast_->record(actions, reward);
  }

 private:
  Move best_by_mast(const State& state, Rng& rng) const {
    MoveList moves;
    rules_.legal_moves(state, moves);
    // Starting at a random move spreads the ties.
    std::swap(moves[0], moves[rng.below(moves.size())]);
    const Mover mover = rules_.mover(state);
    Move best = moves[0];
    float best_mean = -1;
    for (const Move move : moves) {
      const float mean = mast_->mean(action_of(move, mover));
      best = mean > best_mean ? move : best;
      best_mean = std::max(mean, best_mean);
    }
    return best;
  }

  const R& rules_;
  const MctsSettings& settings_;
  Evaluation<R> evaluate_;
  float per_margin_;
  std::unique_ptr<MoveMeans<R::kMoveCodes>> mast_;
  std::vector<int> margins_;
};

}  // namespace pitlab::internal
