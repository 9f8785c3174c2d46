#include <pitlab/agents/solvers/perfect.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

class PerfectAgent final : public Agent {
 public:
  PerfectAgent(const AnyGame& game, std::unique_ptr<Solver> solver, double error_rate)
      : game_(game), solver_(std::move(solver)), error_rate_(error_rate) {}

  // The solver keeps its table. Exact values cannot change which move the seed picks.
  void new_game(std::uint64_t seed) override { rng_ = Rng(seed); }

  Decision choose(const Turn& turn) override {
    const std::uint64_t nodes_before = solver_->nodes();
    const int value = solver_->value(turn.state).value();
    const auto keeps = [&](Move move) { return solver_->keeps(turn.state, move, value); };
    MoveList moves = game_.legal_moves(turn.state);
    shuffle(moves, rng_);

    Decision decision{moves[0], sign_of(game_.mover(turn.state)) * value};
    if (rng_.uniform() >= error_rate_) {
      decision.move = *std::find_if(moves.begin(), moves.end() - 1, keeps);
    } else if (const Move* worse = std::ranges::find_if_not(moves, keeps); worse != moves.end()) {
      decision = {*worse};
    }
    decision.nodes = solver_->nodes() - nodes_before;
    return decision;
  }

 private:
  const AnyGame& game_;
  std::unique_ptr<Solver> solver_;
  double error_rate_;
  Rng rng_;
};

}  // namespace

Description describe_perfect_agent() {
  return {"perfect",
          "Plays for the best margin that can be forced, at random among equal moves.",
          {Option::real("error_rate", 0, 0, 1,
                        "the chance of playing a random worse move, where there is one"),
           Option::integer("memory_mb", 512, 1, 65536, "the most that the solver may use")}};
}

std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          const Knowledge::SolverFactory& make_solver) {
  const SolverLimits limits{static_cast<std::size_t>(options.integer("memory_mb"))};
  return std::make_unique<PerfectAgent>(game, make_solver(game, limits),
                                        options.real("error_rate"));
}

}  // namespace pitlab::internal
