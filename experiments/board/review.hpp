// Internal. Reviews a whole game: what each move lost, and which move lost the game. Values are
// player 1's, on the solver's scale: the margin, or from -1 to 1 in a game without margins.
#pragma once

#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/board/estimator.hpp>
#include <pitlab/experiments/board/request.hpp>

namespace pitlab::internal::board {

class Review {
 public:
  // No player chose the first `opening_plies` moves, so they are never called mistakes.
  Review(const Line& line, std::size_t opening_plies, Emit emit);

  // Gives exact values to the plies from the last one back, until the solver's budget is spent. A
  // later call goes on from where this one was stopped.
  void solve(Solver& solver);
  // Gives estimates to the plies that have no exact value.
  void estimate(const Registry& registry);
  void publish();

 private:
  struct Ply {
    std::optional<double> before{};  // With the best move.
    std::optional<double> after{};   // With the move that was played.
    bool is_exact = false;
    std::vector<Move> better_line{};  // Empty unless the move lost value.
  };

  void solve_ply(Solver& solver, std::size_t index);
  void estimate_ply(Estimator& estimator, std::size_t index);
  void publish_if_due();
  [[nodiscard]] bool was_chosen(std::size_t index) const;
  // The mover's expected result, from -1 to 1, at a value of player 1's.
  [[nodiscard]] double expected_for_mover(std::size_t index, double value) const;
  [[nodiscard]] double loss_at(std::size_t index) const;
  [[nodiscard]] std::string_view verdict(std::size_t index) const;
  [[nodiscard]] std::optional<Mover> loser() const;
  [[nodiscard]] std::optional<std::size_t> losing_move(double worst_start) const;

  const Line& line_;
  const AnyGame& game_;
  std::size_t opening_plies_;
  Emit emit_;
  std::vector<Ply> plies_;
  std::size_t untried_;  // So many plies, from the first, have not been given to the solver.
  std::string estimator_;
  Stopwatch since_published_;
};

}  // namespace pitlab::internal::board
