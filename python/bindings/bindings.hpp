// The types and helpers that all source files of the Python extension pitlab._core share.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace pitlab::python {

namespace nb = nanobind;

// Python's Game. It shares ownership of the rules, because Python may keep it indefinitely.
struct GameHandle {
  std::shared_ptr<const AnyGame> rules;
};

// Python's State: a position together with its rules.
struct StateHandle {
  struct Ply {
    AnyState before;
    Move move;
  };

  std::shared_ptr<const AnyGame> rules;
  AnyState state;
  // Set only when the game is over. A finished position cannot be parsed from its text, so repr and
  // pickle rebuild it by playing this ply.
  std::shared_ptr<const Ply> last_ply{};
};

// The games and agents that come with pitlab.
const Registry& builtin_registry();
// The same, with the Python files that the run holds if the user trusts them.
Registry registry_for_run(const std::filesystem::path& folder, bool trust_code);
// Returns `value` if it is from 1 to `max`. Otherwise throws the InputError that an option would.
std::int64_t checked_count(const std::string& name, std::int64_t value, double max);

nb::tuple move_texts(const AnyGame& rules, std::span<const Move> moves);

void bind_game(nb::module_& scope);
void bind_state(nb::module_& scope);
void bind_searches(nb::module_& scope);
void bind_vector_games(nb::module_& scope);
void bind_export(nb::module_& scope);
void bind_runs(nb::module_& scope);

}  // namespace pitlab::python
