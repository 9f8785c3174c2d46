#include "python_registry.hpp"

#include <pitlab/experiments/config/python_files.hpp>

#include "arrays.hpp"
#include "python_files.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

namespace pitlab::python {
namespace {

// The fields of a pitlab.Turn, as the tuple that PlayerAdapter.__call__ unpacks.
nb::tuple turn_fields(const std::shared_ptr<const AnyGame>& rules, const Turn& turn) {
  const Budget budget = turn.budget.value_or(Budget());
  nb::object clock = nb::none();
  if (turn.clock) {
    const auto& [left, increment] = *turn.clock;
    clock = nb::make_tuple(nb::make_tuple(left[0], left[1]),
                           nb::make_tuple(increment[0], increment[1]));
  }
  return nb::make_tuple(StateHandle{rules, turn.start}, move_texts(*rules, turn.history),
                        nb::make_tuple(budget.depth, budget.nodes, budget.time_ms, budget.cpu_ms),
                        clock);
}

// Converts the tuple (move, value, nodes, depth, policy), which PlayerAdapter has validated.
Decision to_decision(const AnyGame& rules, const AnyState& state, nb::handle fields) {
  Decision decision{rules.parse_move(state, nb::cast<std::string>(fields[0])),
                    nb::cast<std::optional<double>>(fields[1])};
  decision.nodes = nb::cast<std::uint64_t>(fields[2]);
  decision.depth = nb::cast<int>(fields[3]);
  for (const auto& [move, share] : nb::cast<std::map<std::string, double>>(fields[4]))
    decision.policy.emplace_back(rules.parse_move(state, move), share);
  return decision;
}

// An agent that makes a new Python player for each game, and asks it for its moves.
class PythonAgent final : public Agent {
 public:
  PythonAgent(const PythonRegistry& registry, nb::handle factory, const AnyGame& game,
              const Options& options)
      : registry_(registry),
        factory_(factory),
        rules_(game.shared_from_this()),
        settings_(options.given().begin(), options.given().end()) {}

  ~PythonAgent() override {
    with_gil([&] { player_.reset(); });
  }

  PythonAgent(const PythonAgent&) = delete;
  PythonAgent& operator=(const PythonAgent&) = delete;

  void new_game(std::uint64_t seed) override {
    registry_.current_call->call_back(
        [&] { player_ = call_python(factory_.attr("start"), nb::make_tuple(settings_, seed)); });
  }

  Decision choose(const Turn& turn) override {
    Decision decision;
    registry_.current_call->call_back([&] {
      const nb::object turn_or_none = nb::cast<bool>(player_.attr("takes_turn"))
                                          ? nb::object(turn_fields(rules_, turn))
                                          : nb::none();
      const nb::tuple arguments = nb::make_tuple(StateHandle{rules_, turn.state}, turn_or_none);
      decision = to_decision(*rules_, turn.state, call_python(player_, arguments));
    });
    return decision;
  }

 private:
  const PythonRegistry& registry_;
  nb::handle factory_;
  std::shared_ptr<const AnyGame> rules_;

  std::map<std::string, std::string> settings_;
  nb::object player_;  // A pitlab._players.PlayerAdapter.
};

// An MCTS evaluator that passes each batch of leaves to a Python function.
class PythonEvaluator final : public Evaluator {
 public:
  PythonEvaluator(const PythonRegistry& registry, nb::handle function, const AnyGame& game)
      : registry_(registry), function_(function), game_(game) {}

  void evaluate(std::span<Leaf> leaves) override {
    std::vector<float> observations;
    for (const Leaf& leaf : leaves)
      append_observation(game_, leaf.state, seat_of(game_.mover(leaf.state)), observations);
    const std::size_t actions = game_.all_moves().size();
    registry_.current_call->call_back([&] {
      // The wrapper in _players.py checks the shapes of the arrays that it returns.
      const nb::object answer = call_python(
          function_,
          nb::make_tuple(to_array(std::move(observations), game_.observation_size()), actions));
      const auto values = nb::cast<ArrayView<const float>>(answer[0]);
      const auto priors = nb::cast<ArrayView<const float>>(answer[1]);
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        leaves[i].value = values.data()[i];
        for (std::size_t k = 0; k < leaves[i].moves.size(); ++k)
          leaves[i].priors[k] =
              priors.data()[i * actions + action_index(game_, leaves[i].moves[k])];
      }
    });
  }

 private:
  const PythonRegistry& registry_;
  nb::handle function_;
  const AnyGame& game_;
};

// Describes a Python agent by the options that its PlayerFactory declares.
Description describe_python_agent(const std::string& name, nb::handle factory) {
  return describe_options(name, "A Python class.", factory.attr("declarations")());
}

// `source` has the method `digests`, as a PlayerFactory has.
internal::Code digests_of(const PythonRegistry& registry, nb::handle source) {
  internal::Code code;
  registry.current_call->call_back([&] {
    using Parts = std::map<std::string, std::pair<std::string, int>>;
    for (const auto& [part, digest] :
         nb::cast<Parts>(call_python(source.attr("digests"), nb::tuple())))
      code[part] = {digest.first, static_cast<internal::Digest::Kind>(digest.second)};
  });
  return code;
}

}  // namespace

PythonRegistry::PythonRegistry(nb::handle plugins) : plugins_(plugins) {
  registry_.enable_python_agents(
      [this](const std::string& name) -> const Description& {
        return load_class(name).description;
      },
      [this](const AnyGame& game, const Options& options) {
        return std::make_unique<PythonAgent>(*this, load_class(options.text("class")).factory, game,
                                             options);
      });
  registry_.set_agent_code(Registry::kPythonAgent, [this](const Options& options) {
    return digests_of(*this, load_class(options.text("class")).factory);
  });
  const std::vector<std::string> taken = registry_.agent_names();
  try {
    for (const auto& entry : nb::dict(plugins.attr("agents"))) {
      const auto name = nb::cast<std::string>(entry.first);
      if (std::ranges::count(taken, name) > 0)
        throw InputError("pitlab has an agent called '" + name + "' already; choose another name");
      registry_.add_agent(
          describe_python_agent(name, entry.second),
          [this, factory = entry.second](const AnyGame& game, const Options& options) {
            return std::make_unique<PythonAgent>(*this, factory, game, options);
          });
      registry_.set_agent_code(name, [this, factory = entry.second](const Options& /*options*/) {
        return digests_of(*this, factory);
      });
    }
    for (const auto& entry : nb::dict(plugins.attr("evaluators"))) {
      const auto make = [this, function = entry.second](const AnyGame& game) {
        return std::make_unique<PythonEvaluator>(*this, function, game);
      };
      registry_.add_search_rule(internal::evaluator_rule(nb::cast<std::string>(entry.first), make),
                                [this, function = entry.second](const Options& /*options*/) {
                                  return digests_of(*this, function);
                                });
    }
  } catch (const std::logic_error& error) {
    throw InputError(std::string("the name ") + error.what());
  }
}

void PythonRegistry::add_files(const AnyGame& game, const Spec& agent) {
  if (const auto* file = file_of(game)) registry_.add_python_file(*file);
  internal::load_python_files(registry_, /*folder=*/{}, agent);
}

const PythonRegistry::AgentClass& PythonRegistry::load_class(const std::string& name) {
  const AgentClass* found = nullptr;
  call_loader([&] {
    if (!classes_.contains(name)) {
      const nb::object factory = plugins_.attr("load")(name);
      Description description = describe_python_agent(Registry::kPythonAgent, factory);
      // Every Python agent also has the option "class".
      description.options.push_back(
          registry_.describe_agent(Registry::kPythonAgent, /*game=*/"").options[0]);
      classes_.emplace(name, AgentClass{std::move(description), factory});
    }
    found = &classes_.at(name);
  });
  return *found;
}

}  // namespace pitlab::python
