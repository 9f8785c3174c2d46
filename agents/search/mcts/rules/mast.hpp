// Internal. The Move-Average Sampling Technique (Finnsson and Björnsson 2008, "Simulation-based
// approach to general game playing"), in its epsilon-greedy form: a playout makes the move that
// has had the best mean reward in this search, wherever it was made.
#pragma once

#include <pitlab/agents/search/mcts/rules/move_statistics.hpp>

namespace pitlab::internal {

class Mast final : public PlayoutPolicy {
 public:
  static Description describe() {
    return {"mast",
            "prefers the moves that have done well",
            {Option::real("mast_epsilon", 0.3, 0, 1,
                          "the share of MAST's moves that stay uniformly random")
                 .needs({{"mast", "true"}, {kPlayoutOption, "mast"}})}};
  }

  Mast(const AnyGame& game, const Options& options)
      : epsilon_(options.real("mast_epsilon")), statistics_(game.move_codes()) {}

  void new_search(std::uint64_t /*seed*/) override { statistics_.clear(); }

  Move choose(const SearchPosition& position, std::span<const PlayerMove> /*moves*/,
              Rng& rng) override {
    if (rng.uniform() < epsilon_) return position.random_move(rng);
    MoveList legal = position.legal_moves();
    // Ties go to the first move, so a random one is put there.
    std::swap(legal[0], legal[rng.below(legal.size())]);
    const Mover player = position.mover();
    Move best = legal[0];
    float best_mean = -1;
    for (const Move move : legal) {
      const float mean = statistics_.mean_reward({move, player});
      best = mean > best_mean ? move : best;
      best_mean = std::max(mean, best_mean);
    }
    return best;
  }

  void update(std::span<const PlayerMove> moves, float first_player_reward) override {
    statistics_.update(moves, first_player_reward);
  }

 private:
  double epsilon_;
  MoveStatistics statistics_;
};

}  // namespace pitlab::internal
