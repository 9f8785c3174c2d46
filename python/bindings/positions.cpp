// The Python classes pitlab.Game and pitlab.State.
#include <pitlab/agents/network/encoding.hpp>
#include <pitlab/agents/network/weights.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/report/positions/describe.hpp>
#include <pitlab/experiments/report/positions/endings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "../compiled/game_code.hpp"
#include "arrays.hpp"
#include "long_call.hpp"
#include "python_files.hpp"

namespace pitlab::python {

nb::tuple move_texts(const AnyGame& rules, std::span<const Move> moves) {
  nb::list texts;
  for (const Move move : moves) texts.append(rules.move_text(move));
  return nb::tuple(texts);
}

namespace {

GameHandle load_game(const Spec& spec) {
  if (!internal::is_python_file(spec.name)) return {builtin_registry().load_game(spec)};
  Registry registry = builtin_registry();
  internal::load_python_file(registry, /*folder=*/{}, spec.name);
  return {registry.load_game(spec)};
}

// Python's own spellings of a value, such as True and 1e-05, are ones that options accept.
GameHandle game_with_options(nb::handle spec, const nb::kwargs& options) {
  std::filesystem::path text;
  if (nb::isinstance<GameHandle>(spec)) {
    text = nb::cast<const GameHandle&>(spec).rules->text();
  } else if (!nb::try_cast(spec, text)) {
    throw nb::type_error(
        fmt::format("Game takes a game's name, such as Game('kalah', seeds=3), and not {}",
                    nb::repr(spec).c_str())
            .c_str());
  }
  Spec parsed = Spec::parse(text.string());
  for (const auto [key, value] : options) parsed.set(nb::str(key).c_str(), nb::str(value).c_str());
  return load_game(parsed);
}

// A pickle has the text of a Python game, whose file may have changed by the time it is loaded.
nb::tuple reduce_game(const GameHandle& self) {
  const internal::PythonFile* file = file_of(*self.rules);
  if (file == nullptr)
    return nb::make_tuple(nb::type<GameHandle>(), nb::make_tuple(self.rules->text()));
  return nb::make_tuple(nb::module_::import_("pitlab._jit.files").attr("unpickle_game"),
                        nb::make_tuple(self.rules->text(), file->path, file->text));
}

GameHandle game_from_text(const std::string& spec_text, const std::string& path,
                          const std::string& source) {
  const Spec spec = Spec::parse(spec_text);
  Registry registry = builtin_registry();
  registry.add_python_file({spec.name, path, source});
  return {registry.load_game(spec)};
}

std::string game_text(const GameHandle& self) { return self.rules->text(); }
bool same_game(const GameHandle& a, const GameHandle& b) { return same_rules(*a.rules, *b.rules); }
StateHandle start_state(const GameHandle& self) { return {self.rules, self.rules->start()}; }
std::string position_text(const StateHandle& self) { return self.rules->position_text(self.state); }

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
  return same_rules(*a.rules, *b.rules) && position_text(a) == position_text(b) &&
         winner(a) == winner(b) && end_reason(a) == end_reason(b);
}

// Python source text that evaluates to the state.
std::string state_repr(const StateHandle& self) {
  if (!self.last_ply)
    return fmt::format("State(Game('{}'), '{}')", self.rules->text(), position_text(self));
  const auto& [before, move] = *self.last_ply;
  return state_repr({self.rules, before}) + ".play('" + self.rules->move_text(move) + "')";
}

// Implements __reduce__ for pickle and copy: a function and the arguments that rebuild the state.
nb::tuple reduce_state(const StateHandle& self) {
  if (!self.last_ply)
    return nb::make_tuple(nb::type<StateHandle>(),
                          nb::make_tuple(GameHandle{self.rules}, position_text(self)));
  const auto& [before, move] = *self.last_ply;
  const nb::object play =
      nb::module_::import_("operator").attr("methodcaller")("play", self.rules->move_text(move));
  return nb::make_tuple(play, nb::make_tuple(StateHandle{self.rules, before}));
}

std::string random_move(const StateHandle& self, std::uint64_t seed) {
  if (is_over(self)) internal::require_player_to_move(*self.rules, self.state);  // Throws.
  Rng rng(seed);
  return self.rules->move_text(self.rules->random_move(self.state, rng));
}

nb::object observation(const StateHandle& self, std::optional<int> player) {
  if (!player) internal::require_player_to_move(*self.rules, self.state);
  const int seat = player ? static_cast<int>(checked_count("player", *player, 2)) - 1
                          : seat_of(self.rules->mover(self.state));
  std::vector<float> values;
  append_observation(*self.rules, self.state, seat, values);
  return to_array(std::move(values));
}

nb::object legal_mask(const StateHandle& self) {
  std::vector<std::uint8_t> mask;
  append_mask(*self.rules, self.state, mask);
  return to_array(std::move(mask)).attr("view")("bool");
}

StateHandle after_action(const StateHandle& self, std::int64_t action) {
  const std::vector<Move>& moves = self.rules->all_moves();
  if (action < 0 || action >= std::ssize(moves))
    throw InputError(fmt::format("an action is from 0 to {}, not {}", moves.size() - 1, action));
  return after_moves(self, self.rules->move_text(moves[action]));
}

// In a sowing game, a number could be a hole or an index, and those are different moves.
StateHandle refuse_action(const StateHandle& /*self*/, std::int64_t number) {
  throw InputError(fmt::format(
      "play takes a move's text, as in play('{0}'); for an index into game.actions, use apply({0})",
      number));
}

StateHandle refuse_text(const StateHandle& /*self*/, const std::string& text) {
  throw InputError(
      fmt::format("apply takes an index into game.actions; for a move's text, use play({})",
                  internal::quote(text)));
}

// An int, unless komi makes it a half.
nb::object margin(const StateHandle& self) {
  const std::optional<double> lead = self.rules->margin(self.state);
  return lead && *lead == std::trunc(*lead) ? nb::cast(static_cast<int>(*lead)) : nb::cast(lead);
}

nb::dict features(const StateHandle& self) {
  const AnyGame& game = *self.rules;
  nb::dict named;
  const std::vector<int> values = game.features(self.state);
  for (std::size_t i = 0; i < values.size(); ++i)
    named[std::string(game.feature_list()[i].name).c_str()] = values[i];
  return named;
}

std::vector<StateHandle> twins(const StateHandle& self) {
  const AnyGame& game = *self.rules;
  std::vector<StateHandle> found;
  for (int index = 0; index < game.symmetry_count(); ++index) {
    found.push_back({self.rules, game.symmetric_state(self.state, index)});
    if (!self.last_ply) continue;
    found.back().last_ply = std::make_shared<const StateHandle::Ply>(
        StateHandle::Ply{game.symmetric_state(self.last_ply->before, index),
                         game.symmetric_move(self.last_ply->move, index)});
  }
  return found;
}

nb::object twin_actions(const GameHandle& self) {
  const AnyGame& rules = *self.rules;
  std::vector<std::int64_t> images;
  for (int index = 0; index < rules.symmetry_count(); ++index) {
    for (const Move move : rules.all_moves())
      images.push_back(action_index(rules, rules.symmetric_move(move, index)));
  }
  return to_array(std::move(images), rules.all_moves().size());
}

nb::object playouts(const StateHandle& self, std::int64_t count, std::uint64_t seed) {
  constexpr std::size_t kPlayoutsPerStopCheck = 1 << 14;
  internal::require_player_to_move(*self.rules, self.state);
  std::vector<int> margins(checked_count("count", count, 1e9));
  LongCall().run([&] {
    for (std::size_t done = 0; done < margins.size(); done += kPlayoutsPerStopCheck) {
      internal::throw_if_stopped();
      self.rules->playouts(
          {&self.state, 1}, combine(seed, done), internal::Playouts::kBatched,
          std::span(margins).subspan(done, std::min(kPlayoutsPerStopCheck, margins.size() - done)));
    }
  });
  return to_array(std::move(margins));
}

nb::object board(const StateHandle& self) {
  const AnyGame& game = *self.rules;
  if (const GameCode* code = code_of(game.plain())) {
    const auto field = std::ranges::find(code->fields, "board", &Field::name);
    if (field == code->fields.end())
      throw nb::attribute_error(("the state of " + game.name() + " has no field `board`").c_str());
    const nb::bytearray record(self.state.bytes().data(), self.state.bytes().size());
    return nb::module_::import_("numpy").attr("ndarray")(
        field->shape, fmt::format("{}{}", field->kind, field->item_bytes), record, field->offset);
  }
  const internal::BoardArray array = game.board_array(self.state);
  return to_array(
      std::vector(array.cells.begin(), array.cells.begin() + array.rows * array.columns),
      array.columns);
}

// What pitlab._drawing needs to draw the state. The places are None in a game without a diagram.
nb::dict diagram(const StateHandle& self) {
  nb::dict found;
  found["ending"] = is_over(self) ? internal::ending_sentence(*end_reason(self)) : "";
  found["places"] = nb::none();
  const std::optional<Diagram> drawn = self.rules->diagram(self.state);
  if (!drawn) return found;
  nb::list places;
  for (const Diagram::Place& place : drawn->places) {
    places.append(nb::make_tuple(place.name, place.x, place.y, place.count, place.owner,
                                 place.is_store, place.width, place.height));
  }
  found["places"] = places;
  found["style"] = drawn->style_name();
  found["pieces_have_owners"] = drawn->pieces_have_owners;
  return found;
}

StateHandle parse_state(nb::handle game, nb::handle position) {
  const GameHandle rules =
      nb::isinstance<GameHandle>(game) ? nb::cast<GameHandle>(game) : game_with_options(game, {});
  if (!nb::isinstance<nb::str>(position))
    throw nb::type_error("State takes a game and a position's text; game.start() is the start");
  return {rules.rules, rules.rules->parse_position(nb::cast<std::string>(position))};
}

StateHandle after_listed_moves(const StateHandle& self, const std::vector<std::string>& moves) {
  return after_moves(self, fmt::to_string(fmt::join(moves, " ")));
}

StateHandle refuse_other_moves(const StateHandle& /*self*/, nb::handle moves) {
  throw nb::type_error(fmt::format("play takes a move's text, or a list of them, and not {}{}",
                                   nb::repr(moves).c_str(),
                                   nb::hasattr(moves, "move") ? "; pass its .move" : "")
                           .c_str());
}

nb::object policy_rows(const StateHandle& self) {
  const AnyGame& game = *self.rules;
  internal::require_player_to_move(game, self.state);
  std::vector<std::int32_t> rows;
  for (const std::string& move : game.legal_texts(self.state)) {
    const int output = internal::policy_output(static_cast<Move>(game.code_of(move)),
                                               seat_of(game.mover(self.state)));
    rows.push_back(output - internal::policy_output(0, 0));
  }
  return to_array(std::move(rows));
}

nb::object network_inputs(const StateHandle& self, const std::optional<std::string>& name) {
  using internal::Encoding;
  const AnyGame& game = *self.rules;
  internal::require_player_to_move(game, self.state);
  const std::string own = game.input_layout().name;
  std::string usual = own.empty() ? std::string(Encoding::kAllFractions) : own;
  // The own inputs of these games may leave out the board, so they get those of a new network.
  if (game.is_only_grid() || (!own.empty() && code_of(game.plain()) != nullptr)) usual.clear();
  const internal::InputLayout layout = Encoding::counterpart(game, name.value_or(usual));
  if (name && *name != layout.name) {
    throw InputError(game.text() + " has no inputs called " + internal::quote(*name) +
                     "; a new network gets " + internal::quote(layout.name));
  }
  std::vector<internal::Input> active(layout.count);
  std::vector<float> inputs(layout.count);
  active.resize(Encoding(layout).all_inputs(game, self.state, active.data()) - active.data());
  for (const internal::Input input : active) inputs[input] = 1;
  return to_array(std::move(inputs));
}

}  // namespace

void bind_game(nb::module_& scope) {
  nb::class_<GameHandle> type(
      scope, "Game", "A game's rules, such as Game('kalah:seeds=3') or Game('kalah', seeds=3).");
  type.attr("__module__") = "pitlab";
  type.def(
          "__init__",
          [](GameHandle* self, nb::handle spec, const nb::kwargs& options) {
            new (self) GameHandle(game_with_options(spec, options));
          },
          nb::arg("spec") = nb::none(), nb::arg("options"))
      .def_prop_ro(
          "name", [](const GameHandle& self) { return self.rules->name(); },
          "The name, without options.")
      .def_prop_ro(
          "actions",
          [](const GameHandle& self) { return move_texts(*self.rules, self.rules->all_moves()); },
          "Every move of the game, in the order of State.legal_mask().")
      .def_prop_ro("twin_actions", twin_actions,
                   "Row i has the action that each action becomes in State.twins()[i].")
      .def("start", start_state, "The starting position.")
      .def("__str__", game_text)
      .def("__repr__", [](const GameHandle& self) { return "Game('" + game_text(self) + "')"; })
      .def("__eq__", same_game, nb::is_operator())
      .def("__hash__", [](const GameHandle& self) { return combine(0, game_text(self)); })
      .def("__reduce__", reduce_game);
  scope.def("game_from_text", game_from_text, nb::arg("spec"), nb::arg("path"), nb::arg("source"));
}

void bind_state(nb::module_& scope) {
  nb::class_<StateHandle> type(scope, "State", "A position in a game. It never changes.");
  type.attr("__module__") = "pitlab";
  type.def(
          "__init__",
          [](StateHandle* self, nb::handle game, nb::handle position) {
            new (self) StateHandle(parse_state(game, position));
          },
          nb::arg("game"), nb::arg("position") = nb::none())
      .def_prop_ro(
          "game", [](const StateHandle& self) { return GameHandle{self.rules}; }, "The rules.")
      .def_prop_ro("board", board,
                   "The pieces on a grid, or the counters in each player's row of holes.")
      .def_prop_ro("position", position_text, "The position in the command line's notation.")
      .def_prop_ro("to_move", to_move, "1, 2, 'lot' when chance decides, or None at the end.")
      .def_prop_ro("is_over", is_over, "Whether the game has ended.")
      .def_prop_ro("winner", winner, "1, 2, 0 for a draw, or None before the end.")
      .def_prop_ro("end", end_reason, "Why the game ended, or None before the end.")
      .def_prop_ro(
          "legal_moves",
          [](const StateHandle& self) { return self.rules->legal_texts(self.state); },
          "The texts of the legal moves.")
      .def("play", after_moves, nb::arg("moves"),
           "The state after a move, or after several in a list or separated by spaces.")
      .def("play", after_listed_moves, nb::arg("moves"))
      .def("play", refuse_action, nb::arg("moves"))
      .def("play", refuse_other_moves, nb::arg("moves").none())
      .def("apply", after_action, nb::arg("action"), "The state after an index into game.actions.")
      .def("apply", refuse_text, nb::arg("action"))
      .def_prop_ro("margin", margin,
                   "Player 1's lead so far, with any komi, or None in a game that keeps no count.")
      .def_prop_ro("features", features, "The evaluation's features, from player 1's side.")
      .def("twins", twins, "The position's images under the board's symmetries, itself first.")
      .def("playouts", playouts, nb::arg("count"), nb::arg("seed") = 1,
           "Player 1's final margins in `count` random games, or rounds.")
      .def("policy_rows", policy_rows, "The row of a network's policy for each of `legal_moves`.")
      .def("network_inputs", network_inputs, nb::arg("inputs") = nb::none(),
           "What a network sees, as float32 zeros and ones. `inputs` is from its file's metadata.")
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
      .def("_diagram", diagram)
      .def("_repr_svg_",
           [](nb::handle self) {
             return nb::module_::import_("pitlab._drawing").attr("state_svg")(self);
           })
      .def("__repr__", state_repr)
      .def("__eq__", same_state, nb::is_operator())
      .def("__hash__", [](const StateHandle& self) { return combine(0, position_text(self)); })
      .def("__reduce__", reduce_state);
}

}  // namespace pitlab::python
