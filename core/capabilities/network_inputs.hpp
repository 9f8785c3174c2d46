// Internal. A network's inputs are binary and sparse, so a position is given as the indices of the
// inputs that are active. They describe it from the mover's side. docs/reference/formats.md
// lists each game's inputs, and stored networks depend on every detail of them.
#pragma once

#include <pitlab/core/game.hpp>

namespace pitlab::internal {

using Input = std::uint16_t;

struct InputLayout {
  // A network stores this name, so a changed layout needs a new one. It is empty without inputs.
  std::string name;
  int count = 0;  // The number of inputs, active or not.
};

// Optional: the game defines its own inputs. `network_inputs` writes each active one once, starting
// at `next`, and returns the end of what it wrote.
template <class R>
concept HasOwnInputs = requires(const R& rules, const typename R::State& state, Input* next) {
  { rules.input_layout() } -> std::same_as<InputLayout>;
  { rules.network_inputs(state, next) } -> std::same_as<Input*>;
};

// The layout has no name if the game has no inputs of its own.
template <Rules R>
InputLayout input_layout([[maybe_unused]] const R& rules) {
  if constexpr (HasOwnInputs<R>) return rules.input_layout();
  return {};
}

// Player 1's lead in material or margin, unless the game says otherwise. A network's output is a
// correction that is added to it.
template <Rules R>
int network_baseline([[maybe_unused]] const R& rules,
                     [[maybe_unused]] const typename R::State& state) {
  if constexpr (requires { rules.network_baseline(state); }) {
    return rules.network_baseline(state);
  } else if constexpr (HasFeatures<R>) {
    return rules.material_lead(state);
  } else if constexpr (HasMargin<R>) {
    return rules.margin(state);
  }
  return 0;
}

// A hole of a sowing game has an input for each count up to this. Fuller holes use the last input.
inline constexpr int kMaxHoleCount = 24;

constexpr Input hole_input(int hole, int count) {
  return static_cast<Input>(hole * (kMaxHoleCount + 1) + std::min(count, kMaxHoleCount));
}

}  // namespace pitlab::internal
