#include <pitlab/agents/solvers/perfect.hpp>
#include <pitlab/core/errors.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

class SolverOracle final : public ValueOracle {
 public:
  SolverOracle(const AnyGame& game, std::unique_ptr<Solver> solver)
      : game_(game), solver_(std::move(solver)) {}

  int value(const AnyState& state) override {
    if (const auto value = solver_->value(state)) return *value;
    throw InputError("perfect cannot play " + game_.text() + " from '" +
                     game_.position_text(state) +
                     "': it is too large to solve within solver_nodes");
  }
  bool keeps_value(const AnyState& state, Move move, int value) override {
    return solver_->keeps_value(state, move, value);
  }
  [[nodiscard]] std::uint64_t nodes() const override { return solver_->nodes(); }

 private:
  const AnyGame& game_;
  std::unique_ptr<Solver> solver_;
};

class PerfectAgent final : public Agent {
 public:
  PerfectAgent(const AnyGame& game, std::unique_ptr<ValueOracle> oracle, double error_rate)
      : game_(game), oracle_(std::move(oracle)), error_rate_(error_rate) {}

  // The solver's table is not cleared: exact values cannot change which move a seed picks.
  void new_game(std::uint64_t seed) override { rng_ = Rng(seed); }

  Decision choose(const Turn& turn) override {
    const std::uint64_t nodes_before = oracle_->nodes();
    const int value = oracle_->value(turn.state);
    const auto is_optimal = [&](Move move) {
      return oracle_->keeps_value(turn.state, move, value);
    };
    MoveList moves = game_.legal_moves(turn.state);
    shuffle(moves, rng_);

    Decision decision{moves[0], sign_of(game_.mover(turn.state)) * value};
    if (rng_.uniform() >= error_rate_) {
      decision.move = oracle_->best_move(turn.state, moves, value);
    } else {
      const Move* worse = std::ranges::find_if_not(moves, is_optimal);
      if (worse != moves.end()) decision = {*worse};
    }
    decision.nodes = oracle_->nodes() - nodes_before;
    return decision;
  }

 private:
  const AnyGame& game_;
  std::unique_ptr<ValueOracle> oracle_;
  double error_rate_;
  Rng rng_;
};

}  // namespace

Move ValueOracle::best_move(const AnyState& state, const MoveList& moves, int value) {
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
  return {"perfect", {"perfect:error_rate=0.2"}, {{"memory_mb", "1"}}, true};
}

std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          const SolverFactory& make_solver) {
  SolverLimits limits{static_cast<std::size_t>(options.integer("memory_mb"))};
  if (options.has("solver_nodes")) limits.nodes = options.integer("solver_nodes");
  return make_perfect_agent(game, options,
                            std::make_unique<SolverOracle>(game, make_solver(game, limits)));
}

std::unique_ptr<Agent> make_perfect_agent(const AnyGame& game, const Options& options,
                                          std::unique_ptr<ValueOracle> oracle) {
  return std::make_unique<PerfectAgent>(game, std::move(oracle), options.real("error_rate"));
}

}  // namespace pitlab::internal
