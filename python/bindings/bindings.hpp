// What the parts of the extension pitlab._core share.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace pitlab::python {

namespace nb = nanobind;

// These own their rules, because Python may keep them for any length of time.
struct GameHandle {
  std::shared_ptr<const AnyGame> rules;
};

struct StateHandle {
  struct Ply {
    AnyState before;
    Move move;
  };

  std::shared_ptr<const AnyGame> rules;
  AnyState state;
  // Kept once the game is over, because a finished position cannot be read back from its text.
  std::shared_ptr<const Ply> last_ply{};
};

const Registry& stock();
// Throws InputError, in the words that an option's value would get, unless it is from 1 to `max`.
std::int64_t checked_count(const std::string& name, std::int64_t value, double max);

nb::tuple move_texts(const AnyGame& rules, std::span<const Move> moves);

void bind_positions(nb::module_& scope);
void bind_searches(nb::module_& scope);
void bind_vector_games(nb::module_& scope);
void bind_export(nb::module_& scope);
void bind_runs(nb::module_& scope);

}  // namespace pitlab::python
