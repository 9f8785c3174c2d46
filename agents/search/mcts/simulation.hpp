// Internal. Step 3 of MCTS, simulation: valuing a leaf by playouts. The rewards and margins that
// Simulation takes and returns are player 1's, and a reward runs from 0 to 1.
#pragma once

#include <pitlab/agents/search/evaluation.hpp>
#include <pitlab/agents/search/mcts/amaf.hpp>
#include <pitlab/agents/search/mcts/settings.hpp>
#include <pitlab/agents/search/moves.hpp>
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
        mast_(std::make_unique<MoveStatistics<R::kMoveCodes>>()) {}

  void new_search() {
    if (settings_.mast) *mast_ = {};
  }

  // The default policy, which returns the reward of one playout. Moves are uniformly random, or
  // epsilon-greedy under MAST. If GRAVE or MAST needs the moves, they are added to `moves_made`.
  float play(State state, Rng& rng, std::vector<PlayerMove>& moves_made) {
    if (settings_.light_playouts()) return margin_to_reward(playout(rules_, state, rng));
    for (int ply = 0; rules_.mover(state) != Mover::kNobody; ++ply) {
      if (settings_.cutoff && ply == settings_.cutoff_plies) return evaluated_reward(state);
      check_length(rules_, state, ply);
      const bool greedy = settings_.mast && rng.uniform() >= settings_.mast_epsilon;
      const Move move = greedy ? best_by_mast(state, rng) : random_move(rules_, state, rng);
      if (settings_.records_moves()) moves_made.push_back(player_move(move, rules_.mover(state)));
      rules_.play(state, move);
    }
    return margin_to_reward(final_margin(rules_, state));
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
    if (settings_.margin_reward) return 0.5F + reward_per_margin_ * static_cast<float>(margin);
    return 0.5F * static_cast<float>(static_cast<int>(margin > 0) + static_cast<int>(margin >= 0));
  }

  // The reward that the evaluation function predicts. The sigmoid avoids exp, whose rounding
  // differs between libraries and would make games differ between machines.
  [[nodiscard]] float evaluated_reward(const State& state) const {
    const float lead = static_cast<float>(evaluate_(state)) / kEvalPerPoint;
    if (HasMargin<R> && settings_.margin_reward)
      return std::clamp(0.5F + reward_per_margin_ * lead, 0.0F, 1.0F);
    return 0.5F + 0.5F * lead / (std::abs(lead) + settings_.eval_scale);
  }

  void update_mast(std::span<const PlayerMove> moves, float reward) {
    mast_->update(moves, reward);
  }

 private:
  // The Move-Average Sampling Technique (MAST) plays the move with the mover's best mean reward.
  Move best_by_mast(const State& state, Rng& rng) const {
    MoveList moves = legal_moves_of(rules_, state);
    // Ties go to the first move, so a random one is put there.
    std::swap(moves[0], moves[rng.below(moves.size())]);
    const Mover mover = rules_.mover(state);
    Move best = moves[0];
    float best_mean = -1;
    for (const Move move : moves) {
      const float mean = mast_->mean_reward(player_move(move, mover));
      best = mean > best_mean ? move : best;
      best_mean = std::max(mean, best_mean);
    }
    return best;
  }

  const R& rules_;
  const MctsSettings& settings_;
  Evaluation<R> evaluate_;
  float reward_per_margin_;
  std::unique_ptr<MoveStatistics<R::kMoveCodes>> mast_;
  std::vector<int> margins_;
};

}  // namespace pitlab::internal
