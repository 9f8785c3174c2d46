#include "python_files.hpp"

#include <pitlab/agents/solvers/table_cache.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "../compiled/game_code.hpp"
#include "../compiled/python_rules.hpp"
#include "long_call.hpp"

// pitlab._jit.files keeps what it returns for as long as the process lives, as Numba keeps the
// machine code. So the handles here need no reference, and can be copied without the GIL.
namespace pitlab::python {
namespace {

using FieldTuple = std::tuple<std::string, char, int, int, std::vector<int>>;

template <class T>
T member(nb::handle object, const char* name) {
  return nb::cast<T>(object.attr(name));
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// `compiled` is a pitlab._jit.program.Entry, or None.
Entry to_entry(nb::handle compiled) {
  if (compiled.is_none()) return {};
  const auto explain = [compiled](void* in, std::int64_t number, void* more, void* out,
                                  const double* options) {
    std::string traceback;
    call_loader([&] {
      traceback = nb::cast<std::string>(call_python(
          compiled.attr("explain"), nb::make_tuple(address_of(in), number, address_of(more),
                                                   address_of(out), address_of(options))));
    });
    return traceback;
  };
  return {std::bit_cast<Entry::Signature*>(member<std::uintptr_t>(compiled, "address")), explain};
}

std::map<std::string, std::string> given(const Options& options) {
  return {options.given().begin(), options.given().end()};
}

std::optional<internal::GridNotation> grid_of(nb::handle code, const std::vector<Field>& fields) {
  if (code.attr("grid").is_none()) return std::nullopt;
  const std::vector<int>& shape = std::ranges::find(fields, "board", &Field::name)->shape;
  return internal::GridNotation{
      {shape[1], shape[0], static_cast<Diagram::Style>(member<int>(code, "grid"))}};
}

// `code` is a pitlab._jit.game_file.GameCode.
GameCode to_game_code(const std::shared_ptr<const GameDeclaration>& declaration, nb::handle code) {
  GameCode game;
  game.declaration = declaration;
  for (const auto& [name, kind, bytes, offset, shape] :
       member<std::vector<FieldTuple>>(code, "fields"))
    game.fields.push_back({name, kind, bytes, offset, shape});
  const auto start = member<nb::bytes>(code, "start");
  game.start.assign(start.c_str(), start.size());
  game.move_names = member<std::vector<std::string>>(code, "move_names");
  using Symmetries = std::vector<std::pair<std::vector<int>, std::vector<Move>>>;
  for (const auto& [sources, moves] : member<Symmetries>(code, "symmetries"))
    game.symmetries.push_back({sources, moves});
  game.max_margin = member<int>(code, "max_margin");
  game.observation_size = member<int>(code, "observation_size");
  game.grid = grid_of(code, game.fields);
  game.places = member<std::vector<std::vector<int>>>(code, "places");
  game.play = to_entry(code.attr("play"));
  game.legal_moves = to_entry(code.attr("legal_moves"));
  game.chance_weights = to_entry(code.attr("chance_weights"));
  game.margin = to_entry(code.attr("margin"));
  game.features = to_entry(code.attr("features"));
  game.observe = to_entry(code.attr("observe"));
  if (!member<bool>(code, "has_drawing")) return game;
  game.draw = [code](const std::byte* record) {
    std::string text;
    call_loader([&] {
      text =
          nb::cast<std::string>(call_python(code.attr("draw"), nb::make_tuple(address_of(record))));
    });
    return text;
  };
  return game;
}

Description describe(const std::string& name, nb::handle part) {
  return describe_options(name, member<std::string>(part, "summary"), part.attr("declarations"));
}

// `game` is a pitlab._jit.game_file.GameFile.
void add_game(Registry& registry, const internal::PythonFile& file, nb::handle game) {
  const auto declaration = std::make_shared<const GameDeclaration>(GameDeclaration{
      file, describe(file.name, game), member<std::vector<std::string>>(game, "paragraphs"),
      member<std::vector<std::array<std::string, 2>>>(game, "feature_texts"),
      member<bool>(game, "has_chance")});
  add_python_game(registry, declaration, [declaration, game](const Options& options) {
    GameCode code;
    call_loader([&] {
      code = to_game_code(declaration,
                          call_python(game.attr("compile"), nb::make_tuple(given(options))));
    });
    return code;
  });
}

// `rule` is a pitlab._jit.rule_file.RuleFile.
void add_rule(Registry& registry, const std::string& name, nb::handle rule) {
  const auto compile = [rule](const Options& options, const std::vector<Field>& fields, int bytes) {
    std::vector<FieldTuple> tuples;
    tuples.reserve(fields.size());
    for (const Field& field : fields)
      tuples.emplace_back(field.name, field.kind, field.item_bytes, field.offset, field.shape);
    RuleCode code;
    call_loader([&] {
      const nb::object parts =
          call_python(rule.attr("compile"), nb::make_tuple(given(options), tuples, bytes));
      code = {to_entry(parts[0]), to_entry(parts[1]), nb::cast<std::vector<double>>(parts[2])};
    });
    return code;
  };
  registry.add_search_rule(python_rule({member<std::string>(rule, "option"), describe(name, rule),
                                        member<std::vector<std::string>>(rule, "attributes"),
                                        member<bool>(rule, "takes_after"),
                                        member<bool>(rule, "scores_untried_moves"), compile}));
}

}  // namespace

void add_games_and_rules(Registry& registry, const internal::PythonFile& file) {
  call_loader([&] {
    const nb::object loaded =
        call_python(nb::module_::import_("pitlab._jit.files").attr("load"),
                    nb::make_tuple(std::filesystem::path(file.path), file.text,
                                   internal::table_folder() / "python"));
    if (!loaded.attr("game").is_none()) add_game(registry, file, loaded.attr("game"));
    for (const nb::handle rule : loaded.attr("rules")) add_rule(registry, file.name, rule);
  });
}

const internal::PythonFile* file_of(const AnyGame& game) {
  const GameCode* code = code_of(game);
  return code != nullptr ? &code->declaration->file : nullptr;
}

bool same_rules(const AnyGame& one, const AnyGame& other) {
  if (&one == &other) return true;
  if (one.text() != other.text()) return false;
  return file_of(one) == nullptr || file_of(one)->text == file_of(other)->text;
}

Description describe_options(std::string name, std::string summary, nb::handle declarations) {
  Description description{std::move(name), std::move(summary), {}};
  for (const nb::handle declared : declarations) {
    Option option{.name = member<std::string>(declared, "name"),
                  .kind = static_cast<Option::Kind>(member<int>(declared, "kind")),
                  .default_value = member<std::string>(declared, "default"),
                  .help = member<std::string>(declared, "help"),
                  .min = member<double>(declared, "min"),
                  .max = member<double>(declared, "max"),
                  .choices = member<std::vector<std::string>>(declared, "choices"),
                  .is_budget = member<bool>(declared, "is_budget")};
    if (!option.default_value.empty())
      option.default_value = option.canonical(option.default_value);
    description.options.push_back(std::move(option));
  }
  for (std::size_t index = 0; const nb::handle declared : declarations) {
    using Needs = std::map<std::string, std::vector<std::string>>;
    for (const auto& [other, values] : member<Needs>(declared, "needs")) {
      const Option& needed = *internal::find_option(description, other).first;
      Requirement& any_of = description.options[index].requirements.emplace_back();
      for (const std::string& value : values)
        any_of.push_back({needed.name, needed.canonical(value)});
    }
    ++index;
  }
  return description;
}

}  // namespace pitlab::python
