// What pitlab knows about playing Choko. A released preset never changes; configs/strong/ has the
// experiments behind these.
#include <pitlab/agents/binding.hpp>
#include <pitlab/agents/choko/solver.hpp>
#include <pitlab/core/errors.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

class ChokoEndgames {
 public:
  static Option option() { return endgame_tables_option(ChokoTables::kMaxSticks, "sticks"); }
  ChokoEndgames(const Choko& rules, int sticks) : tables_(rules, sticks) { tables_.load_all(); }

  std::optional<Verdict> probe(const Choko::State& state) {
    if (!tables_.covers(state)) return {};
    const TableVerdict verdict = tables_.probe(state);
    return Verdict{verdict.sign, -verdict.sign * verdict.remoteness()};
  }

 private:
  ChokoTables tables_;
};

std::vector<EndingCounts> count_endings(const AnyGame& game, int sticks,
                                        const SolverLimits& limits) {
  if (const std::size_t needed = ChokoTables::bytes_needed(sticks) / kMegabyte + 1;
      needed > limits.memory_mb) {
    throw InputError(fmt::format("the tables to {} sticks need --memory-mb {}", sticks, needed));
  }
  ChokoTables tables(concrete<Choko>(game), sticks);
  std::vector<EndingCounts> counts;
  for (int total = 2; total <= sticks; ++total) {
    for (int mover = total - 1; mover > 0; --mover, throw_if_stopped())
      counts.push_back(tables.count(mover, total - mover));
  }
  return counts;
}

}  // namespace

void add_choko(Registry& registry) {
  registry.add_game<Choko, ChokoEndgames>();
  const std::string shared =
      "endgame_tables=8,weight_hand=0.208,weight_mobility=0.018,weight_threats=0.057,"
      "weight_edge=0.149,weight_corner=0.061,weight_support=0.014,weight_initiative=0.406,"
      "weight_exchanges=0.119,weight_pursuit=0.048";
  for (const char* search : {"alphabeta:quiescence=true,lmr=true,",
                             "mcts:reuse=true,cutoff=true,cutoff_plies=0,exploration=0.032,"
                             "minimax_weight=0.58,weight_can_capture=0.68,"})
    registry.add_preset("choko", "strong-1", Spec::parse(search + shared));

  Knowledge& known = registry.knowledge("choko");
  known.make_solver = [](const AnyGame& game, const SolverLimits& limits) {
    return std::make_unique<ChokoSolver>(concrete<Choko>(game), limits);
  };
  known.count_endings = count_endings;
  known.signature = {
      .rules = "choko:double_capture=true,quiet_limit=20",
      .endings = {"x...x/...../..o../...../x.... 0,0 1", "x...o/.xo../...../..x../..... 0,0 2"},
      .table_pieces = 4,
      .in_format_1 = true};
}

}  // namespace pitlab::internal
