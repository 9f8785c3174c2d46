// Internal. A checked experiment with its defaults filled in: a view of the JSON that a run stores.
// It needs no registry and applies no limits, so a run opens in any program and any later release.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <nlohmann/json_fwd.hpp>

namespace pitlab::internal {

using Json = nlohmann::ordered_json;
using GameList = std::vector<std::shared_ptr<const AnyGame>>;

struct AgentConfig {
  std::string label;
  Spec spec;                 // With any shared budget applied.
  bool one_off = false;      // It plays few pairs, and is not worth keeping.
  NetworkPointer network{};  // One that `spec` refers to, and that nothing else holds.

  // The value that the config gives an option, if that is a number.
  [[nodiscard]] std::optional<double> number(std::string_view option) const;
};

// From the form that a run stores.
AgentConfig agent_config(const Json& object);

// The place of the agent with this label, in any case. Throws InputError if there is none.
int place_of_label(const std::vector<std::string>& labels, const std::string& label);

using AgentPointer = std::shared_ptr<const AgentConfig>;

// Agents that differ only in how much of one budget they have.
struct Family {
  std::string name;
  std::string budget;
  std::vector<std::string> agents;
};

// Copies are cheap.
class Config {
 public:
  explicit Config(std::string resolved);

  // It runs the same experiment without any other file.
  [[nodiscard]] const std::string& resolved() const { return *resolved_; }
  // Its list of openings, which may be long, is left empty.
  [[nodiscard]] const Json& json() const { return *json_; }

  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] double real(const std::string& key) const;
  [[nodiscard]] std::int64_t integer(const std::string& key) const;
  [[nodiscard]] std::int64_t pairs(const std::string& games_key) const {
    return integer(games_key) / 2;
  }
  // One, a list, or none if the key is missing.
  [[nodiscard]] std::vector<AgentPointer> agents(const std::string& key) const;
  [[nodiscard]] std::vector<Family> families() const;
  // A rule set's name, if it was given one, and otherwise its text.
  [[nodiscard]] std::string title(std::size_t rule_set) const;
  // The same config with one more key.
  [[nodiscard]] Config with(const std::string& key, std::int64_t value) const;

  // If there are any, they are used instead of random plies.
  [[nodiscard]] std::int64_t opening_lines() const { return std::ssize(lines_->ends); }
  [[nodiscard]] std::string_view opening_line(std::int64_t index) const;
  [[nodiscard]] bool from_true_start() const;

  std::string experiment;
  std::vector<std::string> games;
  std::uint64_t seed = 0;
  int random_plies = 0;
  int first_moves = 0;
  bool balanced = false;
  std::optional<Clock> clock;

 private:
  struct Lines {
    std::string text;
    std::vector<std::uint32_t> ends;
  };

  std::shared_ptr<const std::string> resolved_;
  std::shared_ptr<const Json> json_;
  std::shared_ptr<const Lines> lines_;
};

GameList load_games(const Registry& registry, const Config& config);

}  // namespace pitlab::internal
