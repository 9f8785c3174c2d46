// Internal. A position as a network sees it: which of so many inputs are on, for the player to
// move. docs/learning.md lists each game's. Stored networks depend on every detail.
#pragma once

#include <pitlab/core/capabilities/observation.hpp>
#include <pitlab/core/game.hpp>

#include <vector>

namespace pitlab::internal {

using Input = std::uint16_t;

struct InputLayout {
  std::string name;  // A changed layout needs a new one. Empty if the game cannot be observed.
  int count = 0;
};

// `network_inputs` writes those that are on, each once, and returns their end.
template <class R>
concept HasOwnInputs = requires(const R& rules, const typename R::State& state, Input* next) {
  { rules.input_layout() } -> std::same_as<InputLayout>;
  { rules.network_inputs(state, next) } -> std::same_as<Input*>;
};

// Other games' observations are rounded to 128ths, and each binary digit is an input.
inline constexpr int kObservedBits = 8;
inline constexpr const char* kObservationLayout = "observation-1";

template <Rules R>
InputLayout input_layout([[maybe_unused]] const R& rules) {
  if constexpr (HasOwnInputs<R>) {
    return rules.input_layout();
  } else if constexpr (Observable<R>) {
    return {kObservationLayout,
            kObservedBits * static_cast<int>(rules.observe(rules.start(), 0).size())};
  }
  return {};
}

// A player must be to move. `active` has a place for each input of the layout.
template <Rules R>
int network_inputs([[maybe_unused]] const R& rules, [[maybe_unused]] const typename R::State& state,
                   std::vector<Input>& active) {
  Input* next = active.data();
  if constexpr (HasOwnInputs<R>) {
    next = rules.network_inputs(state, next);
  } else if constexpr (Observable<R>) {
    const auto observation = rules.observe(state, seat_of(rules.mover(state)));
    for (std::size_t i = 0; i < std::min(observation.size(), active.size() / kObservedBits); ++i) {
      const float value = observation.data()[i];
      const int level = value > 0 ? (static_cast<int>(256 * std::min(value, 1.0F)) + 1) / 2 : 0;
      for (int bit = 0; bit < kObservedBits; ++bit) {
        if ((level >> bit & 1) != 0) *next++ = static_cast<Input>(kObservedBits * i + bit);
      }
    }
  }
  return static_cast<int>(next - active.data());
}

// The first player's lead, to which a network's output is added.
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

// In the sowing games a hole has an input for each count up to this, which also stands for more.
inline constexpr int kFullestHole = 24;

constexpr Input hole_input(int place, int count) {
  return static_cast<Input>(place * (kFullestHole + 1) + std::min(count, kFullestHole));
}

}  // namespace pitlab::internal
