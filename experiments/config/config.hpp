// Internal. A view of a resolved config: the JSON that a run stores, already checked and with its
// defaults filled in. The view needs no registry and applies no limits, so that any program and any
// later release can open a run. A rule set is a game together with its options.
#pragma once

#include <pitlab/agents/registry.hpp>

#include <nlohmann/json_fwd.hpp>

namespace pitlab::internal {

using Json = nlohmann::ordered_json;
using GameList = std::vector<std::shared_ptr<const AnyGame>>;

inline constexpr const char* kPythonFilesKey = "python_files";
inline constexpr const char* kPerGameKey = "per_game";
inline constexpr const char* kPerBudgetKey = "per_budget";

struct AgentConfig {
  std::string label;
  Spec spec;                 // It includes what the config's "budget" gives this agent.
  bool short_lived = false;  // The agent plays few games, so it is not worth caching.
  NetworkPointer network{};  // Keeps alive a network that only `spec` refers to.
  // Further settings, by a game's type or name, and by the text of one of a list of budgets.
  std::map<std::string, Settings> per_game{};
  std::map<std::string, Settings> per_budget{};

  // The agent in a rule set, which has this text and this name.
  [[nodiscard]] Spec spec_in(const std::string& game, const std::string& name) const;
  // The label, unless it is only the default: the agent's own text.
  [[nodiscard]] std::optional<std::string> given_name() const;
};

// The value that a spec gives an option, if that is a number.
std::optional<double> number_in(const Spec& spec, std::string_view option);
// Whether a key of "per_game" stands for the rule set that has this text and this name.
bool names_rule_set(const std::string& key, const std::string& game, const std::string& name);
// Such as "iterations=100", for one object of a resolved list of budgets.
std::string budget_text(const Json& budget);
// Follows a name in a sentence: " at iterations=100", or nothing without a list of budgets.
inline std::string at_budget(const std::string& budget) {
  return budget.empty() ? "" : " at " + budget;
}

// Reads one agent's object of a resolved config.
AgentConfig agent_config(const Json& object);

// Ignores letter case. Throws InputError if no agent has the label.
int index_of_label(const std::vector<std::string>& labels, const std::string& label);

using AgentPointer = std::shared_ptr<const AgentConfig>;

// Agents, by label, that differ only in the value of one budget option, such as "iterations".
struct Family {
  std::string name;
  std::string budget;
  std::vector<std::string> agents;
};

// A setting that is refused, unless the run being resumed has it: an earlier release allowed it.
struct Objection {
  std::string agent;
  std::string option;
  std::string rule_set;  // Empty if the objection holds under every rule set.
  std::string message;
};

// Copies share their data, so they are cheap.
class Config {
 public:
  explicit Config(std::string resolved);

  // The config's text, which is enough to run the experiment again without any other file.
  [[nodiscard]] const std::string& resolved() const { return *resolved_; }
  // The parsed config, but with an empty list of openings: opening_line() gives those.
  [[nodiscard]] const Json& json() const { return *json_; }

  [[nodiscard]] bool has(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] double real(const std::string& key) const;
  [[nodiscard]] std::int64_t integer(const std::string& key) const;
  // Half of a number of games, since each opening is played twice with the seats swapped.
  [[nodiscard]] std::int64_t pairs(const std::string& games_key) const {
    return integer(games_key) / 2;
  }
  // The key may hold one agent or a list of them. A missing key gives no agents.
  [[nodiscard]] std::vector<AgentPointer> agents(const std::string& key) const;
  [[nodiscard]] std::vector<Family> families() const;
  // A rule set's name, if it was given one, and otherwise its text.
  [[nodiscard]] std::string game_name(std::size_t rule_set) const;
  // The same, followed by the budget if there are several.
  [[nodiscard]] std::string title(std::size_t rule_set) const;
  // The index of a rule set, or games.size() if there is none such.
  [[nodiscard]] std::size_t find_rule_set(std::string_view game, std::string_view budget) const;
  // The agent as it plays under a rule set.
  [[nodiscard]] Spec spec_of(const AgentConfig& agent, std::size_t rule_set) const;
  // Returns a copy with `key` added. The config must not have that key yet.
  [[nodiscard]] Config with_key(const std::string& key, std::int64_t value) const;

  // A line is a listed opening: a position, or moves. Lines are used instead of random plies.
  [[nodiscard]] std::int64_t opening_line_count() const { return std::ssize(lines_->ends); }
  [[nodiscard]] std::string_view opening_line(std::int64_t index) const;
  // Whether all games begin at the game's initial position, with no opening.
  [[nodiscard]] bool from_true_start() const;
  // Where the games begin, for a finding: "from the true start" or "after 6 random plies".
  [[nodiscard]] std::string openings_text() const;
  // Throws InputError for the first objection to a setting that none of the `stored` configs has.
  void raise_objections(const std::vector<Config>& stored = {}) const;

  std::string experiment;
  // The text of each rule set. With a list of budgets, the games are repeated for each budget, and
  // each repetition counts as a rule set.
  std::vector<std::string> games;
  std::vector<std::string> budgets;  // Of each rule set. They are empty without such a list.
  std::uint64_t seed = 0;
  int random_plies = 0;       // The length of a random opening. It is 0 for other kinds of opening.
  int first_moves_plies = 0;  // If positive, the openings are all the lines of this length.
  bool balanced = false;      // Whether openings must pass the BalanceFilter.
  std::optional<Clock> clock;
  bool repetition_ends = false;  // Whether a position that comes round again ends the game.

  // What reading the user's text brought up. A stored config has none of these.
  std::vector<Objection> objections;
  std::vector<std::string> warnings;
  std::vector<PythonFile> python_files;

 private:
  struct Lines {
    std::string text;                 // All lines end to end, since there may be millions.
    std::vector<std::uint32_t> ends;  // The offset in `text` at which each line ends.
  };

  std::shared_ptr<const std::string> resolved_;
  std::shared_ptr<const Json> json_;
  std::shared_ptr<const Lines> lines_;
};

GameList load_games(const Registry& registry, const Config& config);

// The options of a stored run's agent, or nothing if this program lacks the game, the agent, or one
// of its options or rules. It never imports a Python class, since reading a run must not run its
// code.
std::optional<Options> known_options(const Registry& registry, const AnyGame* game,
                                     const Spec& agent);

}  // namespace pitlab::internal
