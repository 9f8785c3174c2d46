// Internal. What a training knows of one generation. The run stores generation N beside its games,
// as note N.
#pragma once

#include <pitlab/agents/network/network.hpp>
#include <pitlab/experiments/store/store.hpp>

namespace pitlab::internal {

struct Generation {
  NetworkPointer network;  // Null in the note of a generation whose network is not stored.
  std::int64_t learning_nanoseconds = 0;  // Processor time so far, not counting the games.
  // Only at a checkpoint: the number of solved test positions, and the agent's mistakes in them.
  std::int64_t positions = 0;
  std::int64_t mistakes = 0;

  static Generation read(Store& store, std::int64_t number);
  static Generation from_note(std::string_view note);
  [[nodiscard]] std::string note() const;
};

}  // namespace pitlab::internal
