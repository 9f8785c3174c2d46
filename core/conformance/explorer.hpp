// Internal. Plays a game for the conformance checks, and remembers how each position was reached,
// so that a breach can be reported with its moves.
#pragma once

#include <pitlab/core/any_game.hpp>

namespace pitlab::internal {

class Explorer {
 public:
  struct Position {
    AnyState state;
    int last_step = -1;  // The number of the move that led here, or -1 at the start.
  };

  Explorer(const AnyGame& game, std::uint64_t seed) : game(game), rng(seed) {}

  // The moves played so far, by which the checks measure their work.
  [[nodiscard]] std::int64_t moves_played() const { return std::ssize(steps_); }
  [[nodiscard]] bool is_over(const Position& position) const {
    return game.mover(position.state) == Mover::kNobody;
  }

  Position after(const Position& position, Move move);
  // These do not rely on the game's own `random_move`, except where chance moves.
  Move random_move(const Position& position);
  // Every position of a random game, from the start to the end. At each ply it takes the move
  // that `wanted` has there, if that is legal.
  std::vector<Position> random_game(std::span<const Move> wanted = {});
  [[nodiscard]] std::vector<Move> moves_to(const Position& position) const;

  // Names the position to blame if the game's code throws.
  void look_at(const Position& position) { current_ = position; }
  [[nodiscard]] const Position& current() const { return current_; }

  // Such as "the position 'x../.../... 2', after the moves a1".
  [[nodiscard]] std::string describe(const Position& position) const;
  [[nodiscard]] std::string route_to(const Position& position) const;

  struct Breach : std::runtime_error {
    using std::runtime_error::runtime_error;
  };
  [[noreturn]] void fail(const Position& position, const std::string& breach) const;

  // Player 1's final margin, or 1, 0 or -1 in a game without margins.
  [[nodiscard]] int final_value(const AnyState& state) const;

  const AnyGame& game;
  Rng rng;

 private:
  struct Step {
    int previous;
    Move move;
  };

  std::vector<Step> steps_;
  Position current_{game.start()};
};

// The checks that have files of their own. Each plays about `moves` moves.
void check_fast_paths(Explorer& explorer, std::int64_t moves);
void check_presentation(Explorer& explorer, std::int64_t moves);
void check_solver_hints(Explorer& explorer, std::int64_t moves);

}  // namespace pitlab::internal
