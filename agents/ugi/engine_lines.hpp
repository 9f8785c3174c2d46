// Internal. Parses a UGI engine's output: the options that it declares, and its search results.
#pragma once

#include <pitlab/agents/agent.hpp>

#include <optional>

namespace pitlab::internal {

class EngineOption {
 public:
  // Returns nothing unless the line is `option name NAME ...`.
  static std::optional<EngineOption> parse(std::string_view line);

  [[nodiscard]] const std::string& name() const { return option_.name; }
  // Returns the `setoption` line for `value`, or "" for a button whose value is false. Throws
  // InputError if the option does not accept the value.
  [[nodiscard]] std::string command(const std::string& value) const;
  // Returns the `setoption` line for a seed mapped into range, or "" if numbers are not accepted.
  [[nodiscard]] std::string seed_command(std::uint64_t seed) const;

 private:
  [[nodiscard]] std::string canonical_value(const std::string& value) const;

  Option option_;
  bool button_ = false;
};

// Records an `info` or `bestmove` line in `decision`, and returns whether the line was `bestmove`.
// Throws InputError if the move is illegal.
bool read_search_line(const AnyGame& game, const AnyState& state, std::string_view line,
                      Decision& decision);

}  // namespace pitlab::internal
