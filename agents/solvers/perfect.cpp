#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/core/errors.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

class SolverPlayer final : public PerfectAgent {
 public:
  SolverPlayer(const AnyGame& game, const Options& options, std::unique_ptr<Solver> solver)
      : PerfectAgent(game, options), solver_(std::move(solver)) {}

 private:
  int value_of(const AnyState& state) override {
    const std::uint64_t nodes_before = solver_->nodes();
    if (const auto value = solver_->value(state)) return *value;
    // A solver that searched and gave up was stopped by this agent's limit.
    const std::string reason = solver_->nodes() > nodes_before
                                   ? "it is too large to solve within solver_nodes"
                                   : "it is too large for the solver, whatever solver_nodes says";
    throw InputError("perfect cannot play " + game_.text() + " from '" +
                     game_.position_text(state) + "': " + reason);
  }
  bool keeps_value(const AnyState& state, Move move, int value) override {
    return solver_->keeps_value(state, move, value);
  }
  [[nodiscard]] std::uint64_t nodes() const override { return solver_->nodes(); }

  std::unique_ptr<Solver> solver_;
};

}  // namespace

Decision PerfectAgent::choose(const Turn& turn) {
  const std::uint64_t nodes_before = nodes();
  const int value = value_of(turn.state);
  MoveList moves = game_.legal_moves(turn.state);
  shuffle(moves, rng_);

  Decision decision{moves[0], sign_of(game_.mover(turn.state)) * value};
  if (rng_.uniform() >= error_rate_) {
    decision.move = best_move(turn.state, moves, value);
  } else {
    const Move* worse = std::ranges::find_if_not(
        moves, [&](Move move) { return keeps_value(turn.state, move, value); });
    if (worse != moves.end()) decision = {*worse};
  }
  decision.nodes = nodes() - nodes_before;
  return decision;
}

// If no earlier move is optimal then the last one is, so the last needs no test.
Move PerfectAgent::best_move(const AnyState& state, const MoveList& moves, int value) {
  return *std::find_if(moves.begin(), moves.end() - 1,
                       [&](Move move) { return keeps_value(state, move, value); });
}

Description describe_perfect_agent() {
  return {"perfect",
          "Plays for the best margin that can be forced, at random among equal moves.",
          {Option::real("error_rate", 0, 0, 1,
                        "the chance of playing a random worse move, where there is one"),
           Option::integer("memory_mb", 512, 1, 65536, "the most that the solver may use")}};
}

SignatureAgents perfect_signature() {
  return {"perfect", {"perfect:error_rate=0.2"}, {{"memory_mb", "1"}}, /*is_solver=*/true};
}

Registry::AgentFactory perfect_agent_factory(const SolverFactory& make_solver) {
  return [make_solver](const AnyGame& game, const Options& options) {
    SolverLimits limits{static_cast<std::size_t>(options.integer("memory_mb"))};
    if (options.has("solver_nodes")) limits.nodes = options.integer("solver_nodes");
    return std::make_unique<SolverPlayer>(game, options, make_solver(game, limits));
  };
}

}  // namespace pitlab::internal
