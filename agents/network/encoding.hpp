// Internal. Turns positions into a network's inputs, as the name of their layout says. A name has
// one or two parts, joined by a plus sign. The first is the game's own layout, or else that of its
// observation. The second is that of the patterns on its grid. Either may be missing.
#pragma once

#include <pitlab/agents/network/patterns.hpp>
#include <pitlab/core/any_game.hpp>

namespace pitlab::internal {

class Encoding {
 public:
  enum class Source { kNone, kOwnInputs, kObservation };

  // The layout of an observation in which no value counts as binary.
  static constexpr std::string_view kAllFractions = "observation-1";

  // The layout that a new network gets. Throws InputError if it could see nothing of the game.
  static InputLayout for_new_network(const AnyGame& game);
  // The layout of the same kind as the one named, as this game has it. The two are equal if that
  // one suits the game.
  static InputLayout counterpart(const AnyGame& game, std::string_view name);

  explicit Encoding(const InputLayout& layout);

  [[nodiscard]] Source source() const { return source_; }
  // Their inputs come after the source's.
  [[nodiscard]] const std::optional<Patterns>& patterns() const { return patterns_; }

  // These two write the active inputs, starting at `next`, and return the end of what they wrote.
  Input* observation_inputs(std::span<const float> observation, Input* next) const;
  // The game must suit the layout, and a player must be to move.
  Input* all_inputs(const AnyGame& game, const AnyState& state, Input* next) const;

 private:
  // An observed value that is only ever 0 or 1 is one input. Any other is rounded to a whole number
  // of 128ths, and the eight bits of that number are inputs.
  struct ObservedRun {
    std::size_t values;
    int bits;
  };

  [[nodiscard]] int observation_input_count(std::size_t values) const;

  Source source_ = Source::kNone;
  std::vector<ObservedRun> observed_;
  std::optional<Patterns> patterns_;
};

}  // namespace pitlab::internal
