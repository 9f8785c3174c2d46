// Experiments, and the Python agents that play in them.
#include <pitlab/core/parallel.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/report.hpp>
#include <pitlab/experiments/run.hpp>

#include "long_call.hpp"

#include <algorithm>

namespace pitlab::python {
namespace {

// `start` takes a game's seed, and returns that game's function from a state to a move.
class PythonAgent final : public Agent {
 public:
  PythonAgent(LongCall& call, nb::handle start, const AnyGame& game)
      : call_(call), start_(start), rules_(stock().load_game(Spec::parse(game.text()))) {}

  ~PythonAgent() override {
    with_gil([&] { choose_.reset(); });
  }

  PythonAgent(const PythonAgent&) = delete;
  PythonAgent& operator=(const PythonAgent&) = delete;

  void new_game(std::uint64_t seed) override {
    call_.call_back([&] { choose_ = start_(seed); });
  }

  Decision choose(const Turn& turn) override {
    Decision decision;
    call_.call_back([&] {
      const auto move = nb::cast<std::string>(choose_(StateHandle{rules_, turn.state}));
      decision.move = rules_->parse_move(turn.state, move);
    });
    return decision;
  }

 private:
  LongCall& call_;
  nb::handle start_;
  std::shared_ptr<const AnyGame> rules_;
  nb::object choose_;
};

// The registry borrows `call` and the values of `agents`.
Registry registry_with(const nb::dict& agents, LongCall& call) {
  Registry registry = stock();
  const std::vector<std::string> taken = registry.agent_names();
  for (const auto& entry : agents) {
    const auto name = nb::cast<std::string>(entry.first);
    if (std::count(taken.begin(), taken.end(), name) > 0)
      throw InputError("pitlab has an agent called '" + name + "' already; choose another name");
    try {
      registry.add_agent({name, "A Python class.", {}},
                         [&call, start = entry.second](const AnyGame& game, const Options&) {
                           return std::make_unique<PythonAgent>(call, start, game);
                         });
    } catch (const std::logic_error& error) {
      throw InputError(std::string("the agent's name ") + error.what());
    }
  }
  return registry;
}

int checked_threads(std::optional<std::int64_t> threads) {
  return threads ? static_cast<int>(checked_count("threads", *threads, 4096)) : 0;
}

// Without `text`, the config is read from `source`. With it, `source` only names it in messages.
void play(const std::filesystem::path& source, const std::optional<std::string>& text,
          const std::filesystem::path& folder, const nb::dict& agents,
          std::optional<std::int64_t> threads, bool allow_changed_build) {
  LongCall call;
  const Registry registry = registry_with(agents, call);
  const internal::ThreadLimit limit(checked_threads(threads));
  call.run([&] {
    const internal::ConfigForms forms = internal::config_forms();
    const internal::Config config = text
                                        ? internal::parse_config(registry, forms, *text, source, {})
                                        : internal::read_config(registry, forms, source);
    internal::play_experiment(registry, config, {folder, allow_changed_build});
  });
}

std::optional<std::string> current_report(const std::filesystem::path& folder) {
  std::optional<std::string> text;
  LongCall().run([&] { text = internal::current_report(folder); });
  return text;
}

// The summary, the folder that holds the tables, and what keeps a temporary one from being removed.
nb::tuple write_report(const std::filesystem::path& folder, std::optional<std::int64_t> threads) {
  const internal::ThreadLimit limit(checked_threads(threads));
  internal::Reported reported;
  LongCall().run([&] { reported = internal::write_report(stock(), folder); });
  return nb::make_tuple(reported.text, reported.tables->path(), reported);
}

}  // namespace

void bind_runs(nb::module_& scope) {
  scope.def("play", play, nb::arg("source"), nb::arg("text").none(), nb::arg("folder"),
            nb::arg("agents"), nb::arg("threads").none(), nb::arg("allow_changed_build"));
  const nb::class_<internal::Reported> keeper(scope, "Reported");
  scope.def("current_report", current_report, nb::arg("folder"));
  scope.def("write_report", write_report, nb::arg("folder"), nb::arg("threads").none());
}

}  // namespace pitlab::python
