#include "host.hpp"

#include <pitlab/agents/search/search_limit.hpp>
#include <pitlab/core/text/text.hpp>

#include "arrays.hpp"

#include <nanobind/stl/map.h>

namespace pitlab::python {
namespace {

nb::tuple turn_fields(const std::shared_ptr<const AnyGame>& rules, const Turn& turn,
                      const Budget& own) {
  const Budget budget = turn.budget.value_or(own);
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

// Python has checked the fields.
Decision decision_of(const AnyGame& rules, const AnyState& state, nb::handle fields) {
  Decision decision{rules.parse_move(state, nb::cast<std::string>(fields[0])),
                    nb::cast<std::optional<double>>(fields[1])};
  decision.nodes = nb::cast<std::uint64_t>(fields[2]);
  decision.depth = nb::cast<int>(fields[3]);
  for (const auto& [move, share] : nb::cast<std::map<std::string, double>>(fields[4]))
    decision.policy.emplace_back(rules.parse_move(state, move), share);
  return decision;
}

class PythonAgent final : public Agent {
 public:
  PythonAgent(const Host& host, nb::handle recruit, const AnyGame& game, const Options& options)
      : host_(host),
        recruit_(recruit),
        rules_(stock().load_game(Spec::parse(game.text()))),
        budget_(internal::budget_in(options).value_or(Budget())),
        settings_(options.given().begin(), options.given().end()) {}

  ~PythonAgent() override {
    with_gil([&] { player_.reset(); });
  }

  PythonAgent(const PythonAgent&) = delete;
  PythonAgent& operator=(const PythonAgent&) = delete;

  void new_game(std::uint64_t seed) override {
    host_.call->call_back([&] { player_ = recruit_.attr("start")(settings_, seed); });
  }

  Decision choose(const Turn& turn) override {
    Decision decision;
    host_.call->call_back([&] {
      const nb::object context = nb::cast<bool>(player_.attr("sees_turn"))
                                     ? nb::object(turn_fields(rules_, turn, budget_))
                                     : nb::none();
      decision =
          decision_of(*rules_, turn.state, player_(StateHandle{rules_, turn.state}, context));
    });
    return decision;
  }

 private:
  const Host& host_;
  nb::handle recruit_;
  std::shared_ptr<const AnyGame> rules_;
  Budget budget_;
  std::map<std::string, std::string> settings_;
  nb::object player_;
};

class PythonEvaluator final : public Evaluator {
 public:
  PythonEvaluator(const Host& host, nb::handle function, const AnyGame& game)
      : host_(host), function_(function), game_(game) {}

  void evaluate(std::span<Leaf> leaves) override {
    std::vector<float> observations;
    for (const Leaf& leaf : leaves)
      append_observation(game_, leaf.state, seat_of(game_.mover(leaf.state)), observations);
    const std::size_t actions = game_.all_moves().size();
    host_.call->call_back([&] {
      // Python has checked the shapes.
      const nb::object answer =
          function_(to_array(std::move(observations), game_.observation_size()), actions);
      const auto values = nb::cast<Borrowed<const float>>(answer[0]);
      const auto priors = nb::cast<Borrowed<const float>>(answer[1]);
      for (std::size_t i = 0; i < leaves.size(); ++i) {
        leaves[i].value = values.data()[i];
        for (std::size_t k = 0; k < leaves[i].moves.size(); ++k)
          leaves[i].priors[k] = priors.data()[i * actions + action_of(game_, leaves[i].moves[k])];
      }
    });
  }

 private:
  const Host& host_;
  nb::handle function_;
  const AnyGame& game_;
};

Option declared_option(nb::handle fields) {
  const auto kind = static_cast<Option::Kind>(nb::cast<int>(fields[1]));
  return {.name = nb::cast<std::string>(fields[0]),
          .kind = kind,
          .default_value = nb::cast<std::string>(fields[2]),
          .help = nb::cast<std::string>(fields[3]),
          .min = nb::cast<double>(fields[4]),
          .max = nb::cast<double>(fields[5]),
          .choices = nb::cast<std::vector<std::string>>(fields[6]),
          .is_budget = nb::cast<bool>(fields[7])};
}

}  // namespace

Host::Recruit Host::recruit_of(const std::string& name, nb::handle object) {
  Recruit recruit{{name, "A Python class.", {}}, object};
  for (const nb::handle fields : object.attr("declarations")()) {
    Option& option = recruit.description.options.emplace_back(declared_option(fields));
    if (!option.default_value.empty())
      option.default_value = option.canonical(option.default_value);
  }
  return recruit;
}

Host::Host(nb::handle guests) : guests_(guests) {
  registry_.enable_python_agents(
      [this](const std::string& name) -> const Description& {
        return load_class(name).description;
      },
      [this](const AnyGame& game, const Options& options) {
        return std::make_unique<PythonAgent>(*this, load_class(options.text("class")).object, game,
                                             options);
      });
  const std::vector<std::string> taken = registry_.agent_names();
  try {
    for (const auto& entry : nb::dict(guests.attr("agents"))) {
      const auto name = nb::cast<std::string>(entry.first);
      if (std::ranges::count(taken, name) > 0)
        throw InputError("pitlab has an agent called '" + name + "' already; choose another name");
      registry_.add_agent(
          recruit_of(name, entry.second).description,
          [this, object = entry.second](const AnyGame& game, const Options& options) {
            return std::make_unique<PythonAgent>(*this, object, game, options);
          });
    }
    for (const auto& entry : nb::dict(guests.attr("evaluators"))) {
      registry_.add_evaluator(nb::cast<std::string>(entry.first),
                              [this, function = entry.second](const AnyGame& game) {
                                return std::make_unique<PythonEvaluator>(*this, function, game);
                              });
    }
  } catch (const std::logic_error& error) {
    throw InputError(std::string("the name ") + error.what());
  }
}

const Host::Recruit& Host::load_class(const std::string& name) {
  const Recruit* found = nullptr;
  std::exception_ptr failure;
  with_gil([&] {
    try {
      if (!classes_.contains(name)) {
        Recruit recruit = recruit_of(Registry::kPythonAgent, guests_.attr("load")(name));
        recruit.description.options.push_back(
            registry_.describe_agent(Registry::kPythonAgent, "").options[0]);
        classes_.emplace(name, std::move(recruit));
      }
      found = &classes_.at(name);
    } catch (const nb::python_error& error) {
      // The config reader adds the file and the line to an InputError.
      failure = error.matches(PyExc_Exception)
                    ? std::make_exception_ptr(InputError(nb::str(error.value()).c_str()))
                    : std::make_exception_ptr(Interrupted());
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
  return *found;
}

}  // namespace pitlab::python
