#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/core/text/flags.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

class BudgetedAgent final : public Agent {
 public:
  BudgetedAgent(const AnyGame& game, const Description& description, const Options& options,
                const std::function<std::unique_ptr<Agent>()>& make)
      : game_(game), own_budget_(budget_in(options)), name_(description.name) {
    for (const Option& option : description.options) {
      if (option.name.ends_with("_mb")) memory_option_ = option.name;
    }
    agent_ = explaining_memory(make);
  }

  void new_game(std::uint64_t seed) override {
    time_manager_.new_game();
    agent_->new_game(seed);
  }

  Decision choose(const Turn& turn) override {
    return explaining_memory([&] {
      return agent_->choose({turn.state, turn.start, turn.history,
                             time_manager_.budget_for(game_, turn, own_budget_), turn.clock});
    });
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> explaining_memory(const Work& work) try {
    return work();
  } catch (const std::bad_alloc&) {
    if (memory_option_.empty()) throw;
    throw std::runtime_error(
        fmt::format("{} cannot allocate its memory; lower its {}, ask for fewer with {}, or raise "
                    "the limit on memory",
                    name_, memory_option_, argument_name("threads")));
  }

  const AnyGame& game_;
  std::optional<Budget> own_budget_;
  TimeManager time_manager_;
  std::string name_;
  std::string memory_option_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace

std::optional<Budget> budget_in(const Options& options) {
  const auto limit = [&](std::string_view name) {
    return options.has(name) ? parse_number(options.text(name)).value_or(0) : 0;
  };
  const Budget budget{static_cast<int>(limit("depth")),
                      static_cast<std::uint64_t>(std::max(limit("nodes"), limit("iterations"))),
                      limit("time_ms"), limit("cpu_ms")};
  if (budget.depth == 0 && !limits_more_than_depth(budget)) return {};
  return budget;
}

std::optional<Budget> TimeManager::budget_for(const AnyGame& game, const Turn& turn,
                                              const std::optional<Budget>& own) {
  const std::optional<Budget>& limits = turn.budget ? turn.budget : own;
  if (!turn.clock) return limits;
  const int seat = seat_of(game.mover(turn.state));
  // The reserve absorbs the pauses of a busy machine, and the fixed cost of any search. It does not
  // shrink with the clock, or it would be spent bit by bit.
  reserve_ms_ = std::max(reserve_ms_, std::min(50.0, turn.clock->left_ms[seat] / 4));
  const double left_ms = turn.clock->left_ms[seat] - reserve_ms_;
  const double share =
      std::max(std::min(left_ms / 30 + 0.75 * turn.clock->increment_ms[seat], left_ms / 2), 0.001);
  Budget budget = limits.value_or(Budget());
  budget.time_ms = budget.time_ms > 0 ? std::min(budget.time_ms, share) : share;
  return budget;
}

std::unique_ptr<Agent> with_budget(const AnyGame& game, const Description& description,
                                   const Options& options,
                                   const std::function<std::unique_ptr<Agent>()>& make) {
  return std::make_unique<BudgetedAgent>(game, description, options, make);
}

}  // namespace pitlab::internal
