// The searches and solvers that take one state.
#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>

#include "host.hpp"

#include <thread>

namespace pitlab::python {
namespace {

template <class T>
nb::dict by_move(const AnyGame& rules, const std::vector<std::pair<Move, T>>& entries) {
  nb::dict found;
  for (const auto& [move, value] : entries) found[rules.move_text(move).c_str()] = value;
  return found;
}

// An agent, which Python's threads may share.
class Searcher {
 public:
  Searcher(const GameHandle& game, const std::string& spec, nb::handle guests)
      : host_(guests), rules_(game.rules), spec_(Spec::parse(spec)) {
    for (const auto& entry : nb::dict(guests.attr("evaluators")))
      spec_.set("evaluator", nb::cast<std::string>(entry.first));
    host_.run([&] { agent_ = host_.registry().make_agent(*rules_, spec_); });
    budget_ = internal::budget_in(host_.registry().agent_options(rules_->name(), spec_));
  }

  void new_game(std::uint64_t seed) {
    take_turn([&] { agent_->new_game(seed_ = seed); });
  }

  nb::tuple search(const StateHandle& at) {
    if (at.rules->text() != rules_->text())
      throw InputError("the agent plays " + rules_->text() + ", not " + at.rules->text());
    internal::require_player_to_move(*rules_, at.state);
    Decision decision;
    take_turn([&] {
      // An evaluator that raised has left a tree half built.
      if (std::exchange(choosing_, true)) agent_->new_game(seed_);
      decision = agent_->choose({at.state, at.state, {}, budget_});
      choosing_ = false;
      internal::throw_if_stopped();
    });
    if (decision.line.empty()) decision.line = {decision.move};
    return nb::make_tuple(rules_->move_text(decision.move), decision.value,
                          move_texts(*rules_, decision.line), decision.nodes, decision.depth,
                          by_move(*rules_, decision.policy), by_move(*rules_, decision.visits));
  }

 private:
  // Not by a mutex, which a forked child could inherit from a thread that it lacks.
  void take_turn(const std::function<void()>& work) {
    LongCall call;
    call.run([&] {
      pid_t last = 0;
      for (; (last = user_.exchange(getpid())) == getpid();
           std::this_thread::sleep_for(std::chrono::microseconds(200)))
        internal::throw_if_stopped();
      const std::shared_ptr<void> done(nullptr, [this](void* /*none*/) { user_ = 0; });
      host_.call = &call;
      if (last != 0) {
        // That thread left the agent in the middle of a search, unfit even to be destroyed.
        auto fresh = host_.registry().make_agent(*rules_, spec_);
        static_cast<void>(std::exchange(agent_, std::move(fresh)).release());
        agent_->new_game(seed_);
      }
      work();
    });
  }

  Host host_;
  std::shared_ptr<const AnyGame> rules_;
  Spec spec_;
  std::optional<Budget> budget_;
  std::uint64_t seed_ = 0;
  std::unique_ptr<Agent> agent_;
  bool choosing_ = false;
  std::atomic<pid_t> user_ = 0;  // The process of the thread that is using the agent.
};

std::string solve_json(const StateHandle& at, std::int64_t memory_mb, std::int64_t nodes) {
  internal::require_player_to_move(*at.rules, at.state);
  SolverLimits limits;
  limits.memory_mb = checked_count("memory_mb", memory_mb, 1 << 20);
  limits.nodes = checked_count("nodes", nodes, 1e15);
  internal::Solution solution;
  LongCall().run([&] { solution = stock().make_solver(*at.rules, limits)->solve(at.state); });
  return internal::solution_json(*at.rules, at.state, solution);
}

}  // namespace

void bind_searches(nb::module_& scope) {
  nb::class_<Searcher>(scope, "Searcher")
      .def(nb::init<const GameHandle&, const std::string&, nb::handle>(), nb::arg("game"),
           nb::arg("spec"), nb::arg("guests"))
      .def("new_game", &Searcher::new_game, nb::arg("seed"))
      .def("search", &Searcher::search, nb::arg("state"));
  scope.def("solve_json", solve_json, nb::arg("state"), nb::arg("memory_mb"), nb::arg("nodes"));
}

}  // namespace pitlab::python
