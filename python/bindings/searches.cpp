// The code behind pitlab.Agent and pitlab.solve, which search or solve a single position.
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include "python_files.hpp"
#include "python_registry.hpp"

#include <thread>

namespace pitlab::python {
namespace {

template <class T>
nb::dict by_move(const AnyGame& rules, const std::vector<std::pair<Move, T>>& entries) {
  nb::dict found;
  for (const auto& [move, value] : entries) found[rules.move_text(move).c_str()] = value;
  return found;
}

// The C++ agent inside a pitlab.Agent. Python threads may share it; they use it one at a time.
class Searcher {
 public:
  Searcher(const GameHandle& game, const std::string& spec, nb::handle plugins)
      : registry_(plugins), rules_(game.rules), spec_(Spec::parse(spec)) {
    for (const auto& entry : nb::dict(plugins.attr("evaluators")))
      spec_.set("evaluator", nb::cast<std::string>(entry.first));
    registry_.add_files(*rules_, spec_);
    registry_.run([&] { agent_ = registry_.get().make_agent(*rules_, spec_); });
  }

  void new_game(std::uint64_t seed) {
    run_exclusively([&] {
      seed_ = seed;
      agent_->new_game(seed);
    });
  }

  nb::tuple search(const StateHandle& position) {
    if (position.rules->text() != rules_->text())
      throw InputError("the agent plays " + rules_->text() + ", not " + position.rules->text());
    if (!same_rules(*position.rules, *rules_))
      throw InputError("the agent and the state are of different versions of " + rules_->name());
    internal::require_player_to_move(*rules_, position.state);
    Decision decision;
    run_exclusively([&] {
      // If an evaluator raised during the last search, the agent's tree is half built.
      if (search_unfinished_) agent_->new_game(seed_);
      search_unfinished_ = true;
      decision = agent_->choose({position.state, position.state, {}});
      search_unfinished_ = false;
      internal::throw_if_stopped();
    });
    if (decision.line.empty()) decision.line = {decision.move};
    return nb::make_tuple(rules_->move_text(decision.move), decision.value,
                          move_texts(*rules_, decision.line), decision.nodes, decision.depth,
                          by_move(*rules_, decision.policy), by_move(*rules_, decision.visits),
                          decision.network_evaluations);
  }

 private:
  // Takes the lock for this process, and returns the previous holder: 0, or a parent process that
  // held the lock when it forked. A mutex would stay locked for ever in such a child.
  pid_t lock() {
    while (true) {
      const pid_t previous = lock_holder_.exchange(getpid());
      if (previous != getpid()) return previous;
      internal::throw_if_stopped();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  void run_exclusively(const std::function<void()>& work) {
    LongCall call;
    call.run([&] {
      const pid_t previous_holder = lock();
      const std::shared_ptr<void> scope_guard(nullptr,
                                              [this](void* /*none*/) { lock_holder_ = 0; });
      registry_.current_call = &call;
      if (previous_holder != 0) {
        // The fork copied the agent in mid-search. Even destroying it is unsafe, so it is leaked.
        auto fresh = registry_.get().make_agent(*rules_, spec_);
        static_cast<void>(std::exchange(agent_, std::move(fresh)).release());
        agent_->new_game(seed_);
      }
      work();
    });
  }

  PythonRegistry registry_;
  std::shared_ptr<const AnyGame> rules_;
  Spec spec_;

  std::uint64_t seed_ = 0;
  std::unique_ptr<Agent> agent_;
  bool search_unfinished_ = false;
  std::atomic<pid_t> lock_holder_ = 0;  // The process that is using the agent, or 0.
};

std::string solve_json(const StateHandle& position, std::int64_t memory_mb,
                       std::optional<std::int64_t> nodes) {
  internal::require_player_to_move(*position.rules, position.state);
  SolverLimits limits;
  limits.memory_mb = checked_count("memory_mb", memory_mb, 1 << 20);
  limits.nodes = nodes ? checked_count("nodes", *nodes, 1e15) : internal::kDefaultNodes;
  internal::Solution solution;
  // Copying the registry takes longer than a small solve, so only a Python game pays for it.
  std::optional<Registry> with_file;
  if (const auto* file = file_of(*position.rules))
    with_file.emplace(builtin_registry()).add_python_file(*file);
  const Registry& registry = with_file ? *with_file : builtin_registry();
  LongCall().run(
      [&] { solution = registry.make_solver(*position.rules, limits)->solve(position.state); });
  return internal::solution_json(*position.rules, position.state, solution);
}

}  // namespace

void bind_searches(nb::module_& scope) {
  nb::class_<Searcher>(scope, "Searcher")
      .def(nb::init<const GameHandle&, const std::string&, nb::handle>(), nb::arg("game"),
           nb::arg("spec"), nb::arg("plugins"))
      .def("new_game", &Searcher::new_game, nb::arg("seed"))
      .def("search", &Searcher::search, nb::arg("state"));
  scope.def("solve_json", solve_json, nb::arg("state"), nb::arg("memory_mb"),
            nb::arg("nodes").none());
}

}  // namespace pitlab::python
