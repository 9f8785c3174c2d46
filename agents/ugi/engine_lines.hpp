// Internal. What an outside engine says: the options that it declares, and the results of a search.
#pragma once

#include <pitlab/agents/agent.hpp>

#include <optional>

namespace pitlab::internal {

class EngineOption {
 public:
  // Nothing unless the line is `option name NAME ...`.
  static std::optional<EngineOption> parse(std::string_view line);

  [[nodiscard]] const std::string& name() const { return option_.name; }
  // The line that sets it; empty for a button that is not to be pressed. Throws InputError for a
  // value that it does not take.
  [[nodiscard]] std::string command(const std::string& value) const;
  // The same for a seed, which is brought within its range. Empty if it takes no numbers.
  [[nodiscard]] std::string seed_command(std::uint64_t seed) const;

 private:
  [[nodiscard]] std::string spelling(const std::string& value) const;

  Option option_;
  bool button_ = false;
};

// Adds an `info` or `bestmove` line to the decision, and returns whether it was the move. Throws
// InputError for an illegal one.
bool read_search_line(const AnyGame& game, const AnyState& state, std::string_view line,
                      Decision& decision);

}  // namespace pitlab::internal
