// Internal. Last Good Reply with forgetting (Baier and Drake 2010, "The power of forgetting").
// Each of a playout's winner's moves is stored as the reply to the move before it, and the loser's
// replies are forgotten. A playout makes the stored reply if that is legal, or else a random move.
#pragma once

#include <pitlab/agents/search/mcts/rules/move_statistics.hpp>

namespace pitlab::internal {

class LastGoodReply final : public PlayoutPolicy {
 public:
  static Description describe() {
    return {"last_good_reply",
            "repeats the reply that last won",
            {Option::boolean("forget_replies", true, "drop a stored reply when it loses")}};
  }

  LastGoodReply(const AnyGame& game, const Options& options)
      : forgets_(options.boolean("forget_replies")), replies_(2UL * game.move_codes()) {}

  void new_search(std::uint64_t /*seed*/) override {
    std::ranges::fill(replies_, std::array<std::optional<Move>, 2>());
  }

  Move choose(const SearchPosition& position, std::span<const PlayerMove> moves,
              Rng& rng) override {
    const MoveList legal = position.legal_moves();
    const auto reply = moves.empty() ? std::nullopt : reply_to(moves.back(), position.mover());
    return reply && legal.contains(*reply) ? *reply : legal[rng.below(legal.size())];
  }

  void update(std::span<const PlayerMove> moves, float first_player_reward) override {
    for (std::size_t i = 1; i < moves.size(); ++i) {
      std::optional<Move>& reply = reply_to(moves[i - 1], moves[i].player);
      const float reward = reward_for(moves[i].player, first_player_reward);
      if (reward > 0.5F) reply = moves[i].move;
      if (reward < 0.5F && forgets_ && reply == moves[i].move) reply.reset();
    }
  }

 private:
  // A player who has an extra turn replies to a move of their own.
  std::optional<Move>& reply_to(PlayerMove last, Mover player) {
    return replies_[last.index()][seat_of(player)];
  }

  bool forgets_;
  std::vector<std::array<std::optional<Move>, 2>> replies_;
};

}  // namespace pitlab::internal
