// Internal. A network's inputs are binary and sparse, so a position is given as the indices of the
// inputs that are active. They describe it from the mover's side. docs/learning.md lists each
// game's inputs, and stored networks depend on every detail of them.
#pragma once

#include <pitlab/core/capabilities/observation.hpp>
#include <pitlab/core/game.hpp>

#include <vector>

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

// A game without inputs of its own gets them from its observation. Each float is rounded to a whole
// number of 128ths, from 0 to 128, and the eight bits of that number are inputs.
inline constexpr int kObservedBits = 8;
inline constexpr const char* kObservationLayout = "observation-1";

template <Observable R>
InputLayout observation_layout(const R& rules) {
  return {kObservationLayout,
          kObservedBits * static_cast<int>(rules.observe(rules.start(), 0).size())};
}

// `size` is that of the game's observations, which a user's game might exceed.
template <Observable R>
Input* observation_inputs(const R& rules, const typename R::State& state, std::size_t size,
                          Input* next) {
  const auto observation = rules.observe(state, seat_of(rules.mover(state)));
  for (std::size_t i = 0; i < std::min(observation.size(), size); ++i) {
    const float value = observation.data()[i];
    const int level = value > 0 ? (static_cast<int>(256 * std::min(value, 1.0F)) + 1) / 2 : 0;
    for (int bit = 0; bit < kObservedBits; ++bit) {
      if ((level >> bit & 1) != 0) *next++ = static_cast<Input>(kObservedBits * i + bit);
    }
  }
  return next;
}

template <Rules R>
InputLayout input_layout([[maybe_unused]] const R& rules) {
  if constexpr (HasOwnInputs<R>) {
    return rules.input_layout();
  } else if constexpr (Observable<R>) {
    return observation_layout(rules);
  }
  return {};
}

// Writes the active inputs to the front of `active`, which must be as long as the layout, and
// returns their number. A player must be to move.
template <Rules R>
int network_inputs([[maybe_unused]] const R& rules, [[maybe_unused]] const typename R::State& state,
                   std::vector<Input>& active) {
  Input* next = active.data();
  if constexpr (HasOwnInputs<R>) {
    next = rules.network_inputs(state, next);
  } else if constexpr (Observable<R>) {
    next = observation_inputs(rules, state, active.size() / kObservedBits, next);
  }
  return static_cast<int>(next - active.data());
}

// Player 1's lead in material or margin. A network's output is a correction that is added to it.
template <Rules R>
int network_baseline([[maybe_unused]] const R& rules,
                     [[maybe_unused]] const typename R::State& state) {
  if constexpr (HasFeatures<R>) {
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
