// Internal. The AnyGame of a concrete game.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/game_inspector.hpp>
#include <pitlab/core/interrupt.hpp>
#include <pitlab/core/playout.hpp>

namespace pitlab::internal {

template <Game G>
class GameAdapter final : public AnyGame {
  using State = typename G::State;

 public:
  GameAdapter(const Spec& spec, G game)
      : AnyGame(spec, texts_of_moves(game)), game_(std::move(game)), inspector_(game_) {}
  GameAdapter(const GameAdapter&) = delete;
  GameAdapter& operator=(const GameAdapter&) = delete;

  [[nodiscard]] const G& game() const { return game_; }
  [[nodiscard]] const Inspector& inspector() const override { return inspector_; }
  [[nodiscard]] AnyState start() const override { return AnyState::of(game_.start()); }

  [[nodiscard]] Mover mover(const AnyState& state) const override {
    return game_.mover(state.as<State>());
  }

  [[nodiscard]] MoveList legal_moves(const AnyState& any) const override {
    const auto state = any.as<State>();
    MoveList moves;
    if (game_.mover(state) != Mover::kNobody) game_.legal_moves(state, moves);
    return moves;
  }

  void play(AnyState& any, Move move) const override {
    auto state = any.as<State>();
    game_.play(state, move);
    any.assign(state);
  }

  Mover advance(AnyState& any, Move move, MoveList& legal) const override {
    auto state = any.as<State>();
    game_.play(state, move);
    any.assign(state);
    const Mover mover = game_.mover(state);
    legal.clear();
    if (mover != Mover::kNobody) game_.legal_moves(state, legal);
    return mover;
  }

  Move random_move(const AnyState& state, Rng& rng) const override {
    return pitlab::random_move(game_, state.as<State>(), rng);
  }

  [[nodiscard]] Outcome outcome(const AnyState& state) const override {
    return game_.outcome(state.as<State>());
  }

  [[nodiscard]] std::uint64_t perft(const AnyState& state, int depth) const override {
    return depth == 0 ? 1 : count_sequences(state.as<State>(), depth);
  }

  [[nodiscard]] std::string position_text(const AnyState& state) const override {
    return game_.position_text(state.as<State>());
  }

  [[nodiscard]] AnyState parse_position(std::string_view text) const override {
    return AnyState::of(game_.parse_position(text));
  }

  [[nodiscard]] std::string draw(const AnyState& state) const override {
    return game_.draw(state.as<State>());
  }

 private:
  static std::vector<std::string> texts_of_moves(const G& game) {
    std::vector<std::string> texts(G::kMoveCodes);
    for (Move move = 0; move < G::kMoveCodes; ++move) texts[move] = game.move_text(move);
    return texts;
  }

  [[nodiscard]] std::uint64_t count_sequences(const State& state, int depth) const {
    if (game_.mover(state) == Mover::kNobody) return 0;
    MoveList moves;
    game_.legal_moves(state, moves);
    if (depth == 1) return moves.size();
    if (depth > 3) throw_if_stopped();
    std::uint64_t count = 0;
    for (const Move move : moves) {
      State next = state;
      game_.play(next, move);
      count += count_sequences(next, depth - 1);
    }
    return count;
  }

  G game_;
  GameInspector<G> inspector_;
};

// The concrete game behind an AnyGame that is known to be a G.
template <Game G>
const G& concrete(const AnyGame& game) {
  return dynamic_cast<const GameAdapter<G>&>(game).game();
}

}  // namespace pitlab::internal
