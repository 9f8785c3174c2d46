// Games and states, and the searches and solvers that take one state.
#include <pitlab/agents/search_limit.hpp>
#include <pitlab/core/inspector.hpp>
#include <pitlab/experiments/positions/describe.hpp>

#include "long_call.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <thread>

namespace pitlab::python {
namespace {

template <class T>
using Array = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

template <class T>
nb::object to_array(std::vector<T> values) {
  return nb::cast(Array<T>(values.data(), {values.size()}), nb::rv_policy::copy);
}

nb::tuple move_texts(const AnyGame& rules, std::span<const Move> moves) {
  nb::list texts;
  for (const Move move : moves) texts.append(rules.move_text(move));
  return nb::tuple(texts);
}

std::string position_of(const StateHandle& self) { return self.rules->position_text(self.state); }

nb::object to_move(const StateHandle& self) {
  const Mover mover = self.rules->mover(self.state);
  if (is_player(mover)) return nb::int_(seat_of(mover) + 1);
  if (mover == Mover::kChance) return nb::str("lot");
  return nb::none();
}

bool is_over(const StateHandle& self) { return self.rules->mover(self.state) == Mover::kNobody; }

std::optional<int> winner(const StateHandle& self) {
  if (!is_over(self)) return {};
  return self.rules->outcome(self.state).winner;
}

std::optional<std::string> end_reason(const StateHandle& self) {
  if (!is_over(self)) return {};
  return std::string(self.rules->outcome(self.state).end);
}

StateHandle after_moves(const StateHandle& self, const std::string& moves) {
  StateHandle next = self;
  const std::vector<Move> played = next.rules->play_moves(next.state, moves);
  if (!played.empty() && is_over(next)) {
    StateHandle::Ply last{self.state, played.back()};
    for (const Move move : std::span(played).first(played.size() - 1))
      self.rules->play(last.before, move);
    next.last_ply = std::make_shared<const StateHandle::Ply>(last);
  }
  return next;
}

bool same_state(const StateHandle& a, const StateHandle& b) {
  return a.rules->text() == b.rules->text() && position_of(a) == position_of(b) &&
         winner(a) == winner(b) && end_reason(a) == end_reason(b);
}

// Python that makes the state.
std::string expression(const StateHandle& self) {
  if (!self.last_ply)
    return "State(Game('" + self.rules->text() + "'), '" + position_of(self) + "')";
  return expression({self.rules, self.last_ply->before}) + ".play('" +
         self.rules->move_text(self.last_ply->move) + "')";
}

// A function and its arguments, for pickle and copy.
nb::tuple recipe(const StateHandle& self) {
  if (!self.last_ply)
    return nb::make_tuple(nb::type<StateHandle>(),
                          nb::make_tuple(GameHandle{self.rules}, position_of(self)));
  const nb::object play =
      nb::module_::import_("operator")
          .attr("methodcaller")("play", self.rules->move_text(self.last_ply->move));
  return nb::make_tuple(play, nb::make_tuple(StateHandle{self.rules, self.last_ply->before}));
}

std::string random_move(const StateHandle& self, std::uint64_t seed) {
  if (is_over(self)) internal::require_player_to_move(*self.rules, self.state);
  Rng rng(seed);
  return self.rules->move_text(self.rules->random_move(self.state, rng));
}

nb::object observation(const StateHandle& self, std::optional<int> player) {
  if (!player) internal::require_player_to_move(*self.rules, self.state);
  const int seat = player ? static_cast<int>(checked_count("player", *player, 2)) - 1
                          : seat_of(self.rules->mover(self.state));
  return to_array(self.rules->inspector().observe(self.state, seat));
}

nb::object legal_mask(const StateHandle& self) {
  const std::vector<Move>& actions = self.rules->all_moves();
  std::vector<std::uint8_t> mask(actions.size());
  for (const Move move : self.rules->legal_moves(self.state))
    mask[std::lower_bound(actions.begin(), actions.end(), move) - actions.begin()] = 1;
  return to_array(std::move(mask)).attr("view")("bool");
}

void bind_game(nb::module_& scope) {
  nb::class_<GameHandle> type(scope, "Game", "A game's rules, such as Game('kalah:seeds=3').");
  type.attr("__module__") = "pitlab";
  type.def(
          "__init__",
          [](GameHandle* self, const std::string& spec) {
            new (self) GameHandle{stock().load_game(Spec::parse(spec))};
          },
          nb::arg("spec"))
      .def_prop_ro(
          "name", [](const GameHandle& self) { return self.rules->name(); },
          "The name, without options.")
      .def_prop_ro(
          "actions",
          [](const GameHandle& self) { return move_texts(*self.rules, self.rules->all_moves()); },
          "Every move of the game, in the order of State.legal_mask().")
      .def(
          "start",
          [](const GameHandle& self) {
            return StateHandle{self.rules, self.rules->start()};
          },
          "The starting position.")
      .def("__str__", [](const GameHandle& self) { return self.rules->text(); })
      .def("__repr__", [](const GameHandle& self) { return "Game('" + self.rules->text() + "')"; })
      .def(
          "__eq__",
          [](const GameHandle& a, const GameHandle& b) {
            return a.rules->text() == b.rules->text();
          },
          nb::is_operator())
      .def("__hash__", [](const GameHandle& self) { return combine(0, self.rules->text()); })
      .def("__reduce__", [](const GameHandle& self) {
        return nb::make_tuple(nb::type<GameHandle>(), nb::make_tuple(self.rules->text()));
      });
}

void bind_state(nb::module_& scope) {
  nb::class_<StateHandle> type(scope, "State", "A position in a game. It never changes.");
  type.attr("__module__") = "pitlab";
  type.def(
          "__init__",
          [](StateHandle* self, const GameHandle& game, const std::string& position) {
            new (self) StateHandle{game.rules, game.rules->parse_position(position)};
          },
          nb::arg("game"), nb::arg("position"))
      .def_prop_ro("game", [](const StateHandle& self) { return GameHandle{self.rules}; })
      .def_prop_ro("position", position_of, "The position in the command line's notation.")
      .def_prop_ro("to_move", to_move, "1, 2, 'lot' when chance decides, or None at the end.")
      .def_prop_ro("is_over", is_over)
      .def_prop_ro("winner", winner, "1, 2, 0 for a draw, or None before the end.")
      .def_prop_ro("end", end_reason, "Why the game ended, or None before the end.")
      .def_prop_ro("legal_moves",
                   [](const StateHandle& self) { return self.rules->legal_texts(self.state); })
      .def("play", after_moves, nb::arg("moves"),
           "The state after a move, or after several that are separated by spaces.")
      .def("random_move", random_move, nb::arg("seed"),
           "A legal move: uniform for a player, and with the true odds for a lot.")
      .def("observation", observation, nb::arg("player") = nb::none(),
           "The position as float32 from 0 to 1, as a player sees it; by default, the mover.")
      .def("legal_mask", legal_mask, "Whether each of game.actions is legal.")
      .def("__str__",
           [](const StateHandle& self) {
             std::string text = internal::describe_position(*self.rules, self.state);
             text.pop_back();  // print adds its own line break.
             return text;
           })
      .def("__repr__", expression)
      .def("__eq__", same_state, nb::is_operator())
      .def("__hash__", [](const StateHandle& self) { return combine(0, position_of(self)); })
      .def("__reduce__", recipe);
}

// A stock agent, which Python's threads may share.
class Searcher {
 public:
  Searcher(const GameHandle& game, const std::string& spec)
      : rules_(game.rules), spec_(Spec::parse(spec)) {
    LongCall().run([&] { agent_ = stock().make_agent(*rules_, spec_); });
    budget_ = internal::budget_in(stock().agent_options(rules_->name(), spec_));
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
      decision = agent_->choose({at.state, at.state, {}, budget_});
      internal::throw_if_stopped();
    });
    if (decision.line.empty()) decision.line = {decision.move};
    return nb::make_tuple(rules_->move_text(decision.move), decision.value,
                          move_texts(*rules_, decision.line), decision.nodes, decision.depth);
  }

 private:
  // Not by a mutex, which a forked child could inherit from a thread that it lacks.
  void take_turn(const std::function<void()>& work) {
    LongCall().run([&] {
      pid_t last = 0;
      for (; (last = user_.exchange(getpid())) == getpid();
           std::this_thread::sleep_for(std::chrono::microseconds(200)))
        internal::throw_if_stopped();
      const std::shared_ptr<void> done(nullptr, [this](void* /*none*/) { user_ = 0; });
      if (last != 0) {
        // That thread left the agent in the middle of a search, unfit even to be destroyed.
        auto fresh = stock().make_agent(*rules_, spec_);
        static_cast<void>(std::exchange(agent_, std::move(fresh)).release());
        agent_->new_game(seed_);
      }
      work();
    });
  }

  std::shared_ptr<const AnyGame> rules_;
  Spec spec_;
  std::optional<Budget> budget_;
  std::uint64_t seed_ = 0;
  std::unique_ptr<Agent> agent_;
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

void bind_positions(nb::module_& scope) {
  bind_game(scope);
  bind_state(scope);
  nb::class_<Searcher>(scope, "Searcher")
      .def(nb::init<const GameHandle&, const std::string&>(), nb::arg("game"), nb::arg("spec"))
      .def("new_game", &Searcher::new_game, nb::arg("seed"))
      .def("search", &Searcher::search, nb::arg("state"));
  scope.def("solve_json", solve_json, nb::arg("state"), nb::arg("memory_mb"), nb::arg("nodes"));
}

}  // namespace pitlab::python
