// Internal. Decisive and anti-decisive moves (Teytaud and Teytaud 2010, "On the huge benefit of
// decisive moves in Monte-Carlo tree search algorithms"). A playout wins at once if it can. With
// `anti_decisive`, it otherwise avoids the moves that lose at once or let the opponent win at once.
#pragma once

#include <pitlab/agents/search_rules.hpp>

namespace pitlab::internal {

class Decisive final : public PlayoutPolicy {
 public:
  static Description describe() {
    return {"decisive",
            "takes a win in one move",
            {Option::boolean("anti_decisive", false, "playouts also stop a win in one move")}};
  }

  Decisive(const AnyGame& /*game*/, const Options& options)
      : anti_decisive_(options.boolean("anti_decisive")) {}

  Move choose(const SearchPosition& position, std::span<const PlayerMove> /*moves*/,
              Rng& rng) override {
    MoveList legal = position.legal_moves();
    if (const auto win = winning_move(position, legal)) return *win;
    if (!anti_decisive_) return legal[rng.below(legal.size())];
    shuffle(legal, rng);
    const Mover opponent = opponent_of(position.mover());
    for (const Move move : legal) {
      const SearchPosition& next = position.after(move);
      if (next.is_won_by(opponent)) continue;
      if (next.mover() != opponent || !winning_move(next, next.legal_moves())) return move;
    }
    return legal[0];
  }

 private:
  static std::optional<Move> winning_move(const SearchPosition& position, const MoveList& legal) {
    const Mover player = position.mover();
    for (const Move move : legal) {
      if (position.after(move).is_won_by(player)) return move;
    }
    return std::nullopt;
  }

  bool anti_decisive_;
};

}  // namespace pitlab::internal
