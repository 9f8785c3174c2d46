// The games and agents that a program knows. `main` builds one and hands it to the command line.
#pragma once

#include <pitlab/agents/agent.hpp>
#include <pitlab/agents/endgames.hpp>
#include <pitlab/agents/knowledge.hpp>
#include <pitlab/agents/network/network.hpp>
#include <pitlab/agents/search_rules.hpp>
#include <pitlab/agents/variant/variant_agent.hpp>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <typeindex>

namespace pitlab {

namespace internal {

struct Digest {
  // What a difference proves. Python's _digests.Kind has the same numbers.
  enum class Kind {
    kCode,  // That the agent has changed.
    kData,  // The same, unless the agent itself writes to this part, as to a log file.
    // As kData, but the part may have no bearing on play, like a switch for logging. So it counts
    // only where the agent's stored games cannot be repeated.
    kIndirect
  };

  std::string value;
  Kind kind = Kind::kCode;
};

// A user's code, in parts. Each key is a phrase that names its part, such as "the file x.py".
using Code = std::map<std::string, Digest>;

// A game or search rules in Python.
struct PythonFile {
  std::string name;  // The path as the user wrote it, which names the game or the rule.
  std::string path;  // Where it was found.
  std::string text;

  [[nodiscard]] std::string digest() const;
};

struct GameEntry {
  Description description;
  std::function<std::shared_ptr<const AnyGame>(const Spec&, const Options&)> make;
  std::type_index type;
  Knowledge knowledge{};
  // The game's own options. The Registry adds `pie`, `komi` and `start` to the description.
  std::size_t own_options = 0;
};

struct AgentEntry {
  Description description;
  std::function<std::unique_ptr<Agent>(const AnyGame&, const Options&, SearchParts)> make;
  // The options whose values name rules, and the rule that each comes to. Only searches have them.
  std::vector<std::string> rule_options{};
  std::function<std::string(const Options&, const std::string& option)> rule_named{};
  std::map<std::string, Settings> presets{};
  std::function<Settings(const AnyGame&, const Options&)> settings_in_effect{};
  // Whether it calls the rules of one game directly, and so needs help with the pie rule.
  bool is_compiled = false;
  std::optional<ValueScale> value_scale{};
  bool comes_with_solver = false;  // If so, an agent of the user's may take its name.
};

}  // namespace internal

// Adding a name that is taken, or one that users could not type, throws std::logic_error. But a
// user's game may take a stock game's name, and then replaces it.
class Registry {
 public:
  using AgentFactory = std::function<std::unique_ptr<Agent>(const AnyGame&, const Options&)>;
  using EvaluatorFactory = std::function<std::unique_ptr<Evaluator>(const AnyGame&)>;

  // It has no games or agents yet, but it has the rules of MCTS that come with pitlab.
  Registry();

  // To call the next three templates, include <pitlab/agents/stock.hpp>.

  // Adds a game, with every stock agent that can play it and, unless it has chance, the stock
  // solver. The searches consult `Endgames`.
  template <Game G, class Endgames = internal::NoEndgames>
  Registry& add_game();
  // Adds an agent for the stock games and for any others named.
  template <template <class> class A, Game... OtherGames>
  Registry& add_agent();
  // Replaces a game's solver for `solve` and `grade`. It has `perfect` if S values every position.
  template <class S, Game G>
  Registry& add_solver();

  // Adds an agent that plays every game through AnyGame.
  Registry& add_agent(const Description& description, const AgentFactory& factory);
  // Makes `preset=NAME` stand for these settings of an agent, in one game.
  Registry& add_preset(const std::string& game, const std::string& name, const Spec& agent);
  // Offers `mcts:evaluator=NAME`. The factory may refuse a game with InputError.
  Registry& add_evaluator(const std::string& name, const EvaluatorFactory& factory) {
    return add_search_rule(internal::evaluator_rule(name, factory));
  }

  // These offer a rule to `mcts` in every game, as `selection=NAME`, `root=NAME`, `playout=NAME` or
  // `final_move=NAME`. The rule's options become the agent's.
  template <ScoreRule S>
  Registry& add_selection() {
    return add_search_rule(internal::selection_rule<S>());
  }
  template <std::derived_from<RootRule> S>
  Registry& add_root() {
    return add_search_rule(internal::root_rule<S>());
  }
  template <std::derived_from<PlayoutPolicy> P>
  Registry& add_playout() {
    return add_search_rule(internal::playout_rule<P>());
  }
  template <ScoreRule S>
  Registry& add_final_move() {
    return add_search_rule(internal::final_move_rule<S>());
  }

  // A wrong name or option throws InputError, as do an option that can have no effect and a network
  // of other rules. A game must outlive its agents.
  [[nodiscard]] std::shared_ptr<const AnyGame> load_game(const Spec& spec) const;
  [[nodiscard]] std::unique_ptr<Agent> make_agent(const AnyGame& game, const Spec& spec) const;

  // The members below are internal.

  // Adds a preset for each of these searches, with the shipped network that `network` names.
  void add_network_preset(const std::string& game, const std::string& name,
                          std::initializer_list<std::string_view> searches,
                          const std::function<std::string(const AnyGame&)>& network);
  void add_network_preset(const std::string& game, const std::string& name,
                          std::initializer_list<std::string_view> searches, const char* network) {
    add_network_preset(game, name, searches,
                       [network](const AnyGame& /*game*/) { return network; });
  }

  [[nodiscard]] internal::ValueScale value_scale(const std::string& game,
                                                 const std::string& agent) const {
    return agent_entry(agent, game).value_scale.value_or(internal::ValueScale());
  }

  // add_game is these two.
  template <Game G, class Endgames = internal::NoEndgames>
  Registry& add_game_without_solver();
  template <Game G, Rules R = SearchRules<G>>
  Registry& add_search_solver(std::uint64_t default_nodes = SolverLimits().nodes);

  [[nodiscard]] std::vector<std::string> game_names() const;
  [[nodiscard]] std::vector<std::string> agent_names() const;
  [[nodiscard]] const Description& describe_game(const std::string& name) const;
  [[nodiscard]] bool plays(const std::string& agent, const std::string& game) const;
  [[nodiscard]] const Description& describe_agent(const std::string& agent,
                                                  const std::string& game) const;
  // For a Python agent this imports its `class`, and includes the options that the class declares.
  [[nodiscard]] const Description& describe_agent(const Spec& agent, const std::string& game) const;
  // The agent's options: those of its preset, overridden by its own settings.
  [[nodiscard]] Options agent_options(const std::string& game, const Spec& spec) const;
  // Throws InputError if the agent lacks this option in this game, but has it in another.
  void check_offered(const std::string& agent, const std::string& game, std::string_view key) const;

  // make_agent is these two. A run makes agents that need not pass, such as a tune's trials.
  void check_agent(const AnyGame& game, const Spec& spec) const;
  [[nodiscard]] std::unique_ptr<Agent> make_unchecked_agent(const AnyGame& game,
                                                            const Spec& spec) const;
  // The agent's options, with values such as `auto` replaced by what they mean in this rule set.
  [[nodiscard]] Options options_in_effect(const AnyGame& game, const Spec& spec) const;
  // If the agent's setting of `key` can have no effect, says what the option needs.
  [[nodiscard]] std::optional<std::string> why_inactive(const AnyGame& game, const Spec& spec,
                                                        const std::string& key) const;
  // If the agent's network was trained on other rules and it does not say `transfer`, says so.
  [[nodiscard]] std::optional<std::string> why_network_unfit(const AnyGame& game,
                                                             const Spec& spec) const;
  [[nodiscard]] bool same_rules(const AnyGame& game, const std::string& other) const;

  // Loads the network that `network=NAME` asks for. Throws InputError unless it fits the game.
  [[nodiscard]] internal::NetworkPointer network_for(const AnyGame& game,
                                                     const std::string& name) const;

  static constexpr const char* kPythonAgent = "python";
  using ClassDescriber = std::function<const Description&(const std::string& name)>;
  // The Python package calls this to make the agent `python` work. Until then it is refused.
  void enable_python_agents(const ClassDescriber& describe, const AgentFactory& factory);

  // The Python package gives a function that runs a file, and adds the game or rules in it.
  using PythonLoader = std::function<void(Registry&, const internal::PythonFile&)>;
  void enable_python_files(const PythonLoader& load) { load_python_ = load; }
  // Throws InputError if this program cannot run Python. `name` is a file that would need it.
  void require_python(const std::string& name) const;
  // Runs the file's code, unless it has been added already. Nothing else loads a Python file, so a
  // name that is merely read from a stored run or a request can never run any.
  void add_python_file(const internal::PythonFile& file);
  [[nodiscard]] const std::map<std::string, internal::PythonFile>& python_files() const {
    return python_files_;
  }
  // Whether this option of the agent may name a Python file.
  [[nodiscard]] bool takes_python_file(const std::string& agent, std::string_view key) const;

  // All that has been added so far comes with pitlab, and is covered by signatures. The code of
  // what is added later is this program, unless it is given a CodeFunction.
  void mark_as_stock();
  using CodeFunction = std::function<internal::Code(const Options&)>;
  void set_agent_code(const std::string& agent, const CodeFunction& code) {
    agent_code_[agent] = code;
  }
  Registry& add_search_rule(const internal::SearchRule& rule, const CodeFunction& code = {});
  [[nodiscard]] std::vector<Description> search_rules_named(const std::string& name) const;
  [[nodiscard]] bool is_stock_game(const std::string& game) const {
    return stock_games_.contains(game);
  }
  // Both are empty for what comes with pitlab.
  [[nodiscard]] internal::Code code_of_game(const std::string& game) const;
  [[nodiscard]] internal::Code code_of_agent(const std::string& game, const Spec& spec) const;

  std::vector<internal::SignatureAgents>& signature_agents() { return signature_agents_; }
  [[nodiscard]] const std::vector<internal::SignatureAgents>& signature_agents() const {
    return signature_agents_;
  }

  // Registers the game `other` and its agents again, under a new name and with other defaults.
  void add_game_like(const std::string& other, const Description& description);
  // Adds an agent that plays only this game.
  void add_agent_for(const std::string& game, const Description& description,
                     const AgentFactory& factory);
  // What the templates come to.
  void add_game_entry(const internal::GameEntry& entry);
  void add_agent_entry(const std::string& game, internal::AgentEntry entry);
  void set_search_solver(const std::string& game, const internal::SolverFactory& make,
                         std::uint64_t default_nodes, bool cache_quickness = false);

  internal::Knowledge& knowledge(const std::string& game) { return games_.at(game).knowledge; }
  [[nodiscard]] const internal::Knowledge& knowledge(const std::string& game) const {
    return games_.at(game).knowledge;
  }
  // Throws InputError for a game that has no solver.
  [[nodiscard]] std::unique_ptr<internal::Solver> make_solver(const AnyGame& game,
                                                              const SolverLimits& limits) const;

 private:
  using GameEntry = internal::GameEntry;
  using AgentEntry = internal::AgentEntry;

  struct RuleEntry {
    internal::SearchRule rule;
    CodeFunction code;
  };

  void remove_stock_game(const std::string& game);
  void set_solver(const std::string& game, const internal::SolverFactory& make,
                  std::uint64_t default_nodes, const std::function<bool(const AnyGame&)>& is_quick,
                  const std::optional<Description>& perfect);
  [[nodiscard]] const AgentEntry& agent_entry(const std::string& agent,
                                              const std::string& game) const;
  // Adds a choice to one of the agent's options, which is declared here if the agent lacks it.
  static void add_choice(Description& agent, const std::string& option, const std::string& help,
                         const std::string& choice);
  static void offer_rule(AgentEntry& entry, const internal::SearchRule& rule);
  // The rules that these options of an agent name.
  [[nodiscard]] std::vector<const RuleEntry*> chosen_rules(const AgentEntry& entry,
                                                           const Options& options) const;
  [[nodiscard]] internal::SearchParts make_parts(const AgentEntry& entry, const AnyGame& game,
                                                 const Options& options) const;

  std::map<std::string, GameEntry> games_;
  // By agent, then by game.
  std::map<std::string, std::map<std::string, AgentEntry>> agents_;
  std::vector<RuleEntry> rules_;
  std::vector<internal::SignatureAgents> signature_agents_;
  ClassDescriber describe_class_;
  std::set<std::string> stock_games_;
  std::set<std::string> stock_agents_;
  std::set<std::array<std::string, 3>> stock_presets_;  // Each is a game, an agent and a name.
  std::map<std::string, CodeFunction> agent_code_;
  PythonLoader load_python_;
  std::map<std::string, internal::PythonFile> python_files_;
};

// The games and agents that come with pitlab.
Registry stock_registry();

}  // namespace pitlab
