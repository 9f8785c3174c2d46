#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/core/errors.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

class SolverPlayer final : public PerfectAgent {
 public:
  SolverPlayer(const AnyGame& game, const Options& options, const SolverFactory& make_solver,
               const SolverLimits& limits)
      : PerfectAgent(game, options),
        solver_(make_solver(game, limits)),
        node_limit_(limits.nodes) {}

 private:
  double value_of(const AnyState& state) override {
    const std::uint64_t nodes_before = nodes();
    return known(solver_->value(state), state, nodes_before);
  }

  bool keeps_value(const AnyState& state, Move move, double value) override {
    const std::uint64_t nodes_before = nodes();
    return known(solver_->keeps_value(state, move, value), state, nodes_before);
  }

  template <class Answer>
  [[nodiscard]] Answer known(const std::optional<Answer>& answer, const AnyState& state,
                             std::uint64_t nodes_before) const {
    if (answer) return *answer;
    const std::string reason = nodes() - nodes_before >= node_limit_
                                   ? "it is too large to solve within solver_nodes"
                                   : "no solver_nodes would do. " + solver_->why_unsolved();
    throw InputError("perfect cannot play " + game_.text() + " from '" +
                     game_.position_text(state) + "': " + reason);
  }

  [[nodiscard]] std::uint64_t nodes() const override { return solver_->nodes(); }

  std::unique_ptr<Solver> solver_;
  std::uint64_t node_limit_;
};

}  // namespace

Decision PerfectAgent::choose(const Turn& turn) {
  const std::uint64_t nodes_before = nodes();
  const double value = value_of(turn.state);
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
Move PerfectAgent::best_move(const AnyState& state, const MoveList& moves, double value) {
  return *std::find_if(moves.begin(), moves.end() - 1,
                       [&](Move move) { return keeps_value(state, move, value); });
}

Description describe_perfect_agent() {
  return {"perfect",
          "Plays for the best margin that can be forced, at random among equal moves.",
          {Option::real("error_rate", 0, 0, 1,
                        "the chance of playing a random worse move, where there is one"),
           Option::integer("memory_mb", 512, 1, 65536, "the most that the solver may use")
               .not_tuned()}};
}

Description describe_perfect_agent(std::uint64_t default_nodes) {
  Description perfect = describe_perfect_agent();
  if (default_nodes == kUnlimitedNodes) return perfect;
  perfect.options.push_back(
      Option::integer(
          "solver_nodes", static_cast<double>(default_nodes), 2, 1e15,
          "the nodes after which it gives up on a position; the default depends on the game")
          .not_tuned());
  return perfect;
}

SignatureAgents perfect_signature() {
  return {"perfect", {"perfect:error_rate=0.2"}, {{"memory_mb", "1"}}, /*is_solver=*/true};
}

Registry::AgentFactory perfect_agent_factory(const SolverFactory& make_solver,
                                             std::uint64_t default_nodes) {
  return [=](const AnyGame& game, const Options& options) {
    SolverLimits limits{static_cast<std::size_t>(options.integer("memory_mb")), default_nodes};
    if (options.has("solver_nodes")) limits.nodes = options.integer("solver_nodes");
    return std::make_unique<SolverPlayer>(game, options, make_solver, limits);
  };
}

}  // namespace pitlab::internal
