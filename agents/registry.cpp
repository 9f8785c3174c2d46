#include <pitlab/agents/budget/budget.hpp>
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/agents/random/random.hpp>
#include <pitlab/agents/registry.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/core/variant/variant_game.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pitlab {
namespace {

// In Registry::agents_, the game under which an agent that plays every game is stored.
constexpr const char* kEveryGame = "";

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

// A name with other characters could not be typed: a Spec is lower-cased and split at punctuation.
void check_name(const std::string& name) {
  if (internal::is_python_file(name)) return;
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    throw std::logic_error(internal::quote(name) +
                           " must be of lower-case letters, digits, - and _");
  }
}

void check_names(const Description& description) {
  check_name(description.name);
  for (const Option& option : description.options) check_name(option.name);
}

internal::GameEntry with_variant_options(internal::GameEntry entry) {
  std::vector<Option>& options = entry.description.options;
  entry.own_options = options.size();
  std::ranges::copy(internal::variant_options(entry.description), std::back_inserter(options));
  return entry;
}

// The options of `description` from `first` up to `last`, with their values among those `given`.
Options part_of(const Description& description, std::size_t first, std::size_t last,
                Settings given) {
  const auto part = std::span(description.options).subspan(first, last - first);
  std::erase_if(given, [&](const auto& setting) {
    const Option* option = internal::find_option(description, setting.first).first;
    return std::ranges::count(part, option->name, &Option::name) == 0;
  });
  return {{description.name, "", {part.begin(), part.end()}}, given};
}

// Only the stock searches take rules.
internal::AgentEntry entry_without_rules(const Description& description,
                                         const Registry::AgentFactory& factory) {
  return {description,
          [factory](const AnyGame& game, const Options& options, internal::SearchParts /*parts*/) {
            return factory(game, options);
          }};
}

}  // namespace

void Registry::add_choice(Description& agent, const std::string& option, const std::string& help,
                          const std::string& choice) {
  check_name(choice);
  auto found = std::ranges::find(agent.options, option, &Option::name);
  if (found == agent.options.end())
    found = agent.options.insert(found, Option::choice(option, {"none"}, help).not_tuned());
  if (std::ranges::count(found->choices, choice) > 0)
    throw std::logic_error(fmt::format("the {} {} is added twice", option, choice));
  found->choices.push_back(choice);
}

void Registry::add_game_entry(const GameEntry& entry) {
  check_names(entry.description);
  if (is_stock_game(entry.description.name) && games_.at(entry.description.name).type != entry.type)
    remove_stock_game(entry.description.name);
  if (!games_.emplace(entry.description.name, with_variant_options(entry)).second)
    throw std::logic_error("the game " + entry.description.name + " is added twice");
  add_agent_for(entry.description.name, internal::RandomAgent::describe(),
                [](const AnyGame& game, const Options& /*options*/) {
                  return std::make_unique<internal::RandomAgent>(game);
                });
}

void Registry::remove_stock_game(const std::string& game) {
  games_.erase(game);
  stock_games_.erase(game);
  for (auto& agent : agents_) agent.second.erase(game);
  std::erase_if(stock_presets_, [&](const auto& preset) { return preset[0] == game; });
}

void Registry::add_game_like(const std::string& other, const Description& description) {
  GameEntry entry = games_.at(other);
  entry.description = description;
  games_.emplace(description.name, with_variant_options(entry));
  for (auto& [agent, by_game] : agents_) {
    if (by_game.contains(other)) by_game.emplace(description.name, by_game.at(other));
  }
}

void Registry::add_agent_entry(const std::string& game, AgentEntry entry) {
  for (const RuleEntry& known : rules_) offer_rule(entry, known.rule);
  check_names(entry.description);
  auto& by_game = agents_[entry.description.name];
  if (by_game.contains(game) && by_game.at(game).comes_with_solver) by_game.erase(game);
  if (game == kEveryGame ? !by_game.empty() : by_game.contains(game))
    throw std::logic_error("there is an agent called " + entry.description.name + " already");
  by_game.emplace(game, std::move(entry));
}

Registry& Registry::add_agent(const Description& description, const AgentFactory& factory) {
  add_agent_for(kEveryGame, description, factory);
  return *this;
}

void Registry::add_agent_for(const std::string& game, const Description& description,
                             const AgentFactory& factory) {
  add_agent_entry(game, entry_without_rules(description, factory));
}

Registry& Registry::add_preset(const std::string& game, const std::string& name,
                               const Spec& agent) {
  AgentEntry entry = agent_entry(agent.name, describe_game(game).name);
  entry.presets[name] = Options(entry.description, agent.settings).given();
  add_choice(entry.description, "preset", "settings that other options can override", name);
  agents_[agent.name].insert_or_assign(game, std::move(entry));
  return *this;
}

void Registry::add_network_preset(const std::string& game, const std::string& name,
                                  std::initializer_list<std::string_view> searches,
                                  const std::function<std::string(const AnyGame&)>& network) {
  for (const std::string_view search : searches)
    add_preset(game, name, Spec::parse(fmt::format("{},network={}", search, name)));
  knowledge(game).preset_networks[name] = network;
}

std::vector<std::string> Registry::game_names() const { return keys_of(games_); }
std::vector<std::string> Registry::agent_names() const { return keys_of(agents_); }

const Description& Registry::describe_game(const std::string& name) const {
  const auto found = games_.find(name);
  if (found != games_.end()) return found->second.description;
  if (python_files_.contains(name)) {
    throw InputError(name +
                     " holds no game, which needs the functions start, to_move, legal_moves, play "
                     "and winner");
  }
  throw InputError(internal::unknown_name("game", name, game_names()));
}

std::shared_ptr<const AnyGame> Registry::load_game(const Spec& spec) const {
  const Description& description = describe_game(spec.name);
  const GameEntry& entry = games_.at(spec.name);
  const Settings given = Options(description, spec.settings).given();
  const Options own = part_of(description, 0, entry.own_options, given);
  return internal::with_variant_rules(
      entry.make({spec.name, own.changed()}, own),
      part_of(description, entry.own_options, description.options.size(), given));
}

bool Registry::plays(const std::string& agent, const std::string& game) const {
  const auto found = agents_.find(agent);
  return found != agents_.end() &&
         (found->second.contains(game) || found->second.contains(kEveryGame));
}

const Registry::AgentEntry& Registry::agent_entry(const std::string& agent,
                                                  const std::string& game) const {
  const auto found = agents_.find(agent);
  if (found == agents_.end())
    throw InputError(internal::unknown_name("agent", agent, agent_names()));
  const auto& by_game = found->second;
  if (!plays(agent, game)) {
    // Every game has the stock searches, unless it has chance.
    if (agent == "alphabeta" && plays("mcts", game))
      throw InputError("the agent alphabeta cannot play " + game + ", which has chance; mcts can");
    throw InputError(fmt::format("the agent {} cannot play {}; it plays {}", agent, game,
                                 fmt::join(keys_of(by_game), ", ")));
  }
  return by_game.at(by_game.contains(game) ? game : kEveryGame);
}

const Description& Registry::describe_agent(const std::string& agent,
                                            const std::string& game) const {
  return agent_entry(agent, game).description;
}

const Description& Registry::describe_agent(const Spec& agent, const std::string& game) const {
  if (agent.name != kPythonAgent) return describe_agent(agent.name, game);
  if (!describe_class_) {
    throw InputError(
        "this program cannot run Python agents; use the pitlab command of the Python package");
  }
  for (const auto& [key, value] : agent.settings) {
    if (internal::lower(key) == "class") return describe_class_(std::string(internal::trim(value)));
  }
  throw InputError(R"(a Python agent needs a class, as in "class": "module:Name")");
}

void Registry::enable_python_agents(const ClassDescriber& describe, const AgentFactory& factory) {
  describe_class_ = describe;
  AgentEntry& entry = agents_.at(kPythonAgent).at(kEveryGame);
  entry = entry_without_rules(entry.description, factory);
}

Options Registry::agent_options(const std::string& game, const Spec& spec) const {
  const AgentEntry& entry = agent_entry(spec.name, game);
  for (const auto& setting : spec.settings) check_offered(spec.name, game, setting.first);
  Options own(describe_agent(spec, game), spec.settings);
  if (entry.presets.empty() || own.text("preset") == "none") return own;
  Spec merged{spec.name, entry.presets.at(own.text("preset"))};
  for (const auto& [key, value] : own.given()) merged.set(key, value);
  return {entry.description, merged.settings};
}

internal::NetworkPointer Registry::network_for(const AnyGame& game, const std::string& name) const {
  std::string word = internal::lower(name);
  if (word == internal::kUntrainedNetwork) {
    const auto weights =
        internal::Weights::untrained(game, internal::UnitBlock::kUnits, /*seed=*/0);
    return internal::load_network(write_safetensors(weights), name);
  }
  if (internal::names_presets_network(word)) {
    const auto& networks = knowledge(game.name()).preset_networks;
    if (!networks.contains(word)) throw InputError(word + " has no network for " + game.name());
    word = networks.at(word)(game);
  }
  internal::NetworkPointer network = internal::find_cached_network(name);
  if (!network) network = internal::shipped_network(word);
  if (!network) network = internal::read_network(name);
  network->check_compatible(game, name);
  return network;
}

std::unique_ptr<Agent> Registry::make_agent(const AnyGame& game, const Spec& spec) const {
  check_agent(game, spec);
  return make_unchecked_agent(game, spec);
}

std::unique_ptr<Agent> Registry::make_unchecked_agent(const AnyGame& game, const Spec& spec) const {
  const AgentEntry& entry = agent_entry(spec.name, game.name());
  Options options = agent_options(game.name(), spec);
  internal::NetworkPointer network;  // Keeps the network in the cache until the agent has it.
  if (options.has("network") && internal::takes_network(entry.description)) {
    network = network_for(game, options.text("network"));
    Spec resolved{spec.name, options.given()};
    resolved.set("network", network->reference());
    options = Options(entry.description, resolved.settings);
  }
  const auto make = [&]() -> std::unique_ptr<Agent> {
    const AnyGame& seen = entry.is_compiled ? game.plain() : game;
    auto agent = entry.make(seen, options, make_parts(entry, seen, options));
    if (&seen == &game) return agent;
    if (entry.value_scale || !game.swap_move())
      return internal::for_variant(game, std::move(agent),
                                   entry.value_scale.value_or(internal::ValueScale()));
    // Nothing says what this agent's values mean, so plain MCTS weighs the pie for it.
    return internal::for_variant(game, std::move(agent), value_scale(game.name(), "mcts"),
                                 make_unchecked_agent(seen, {"mcts", {}}));
  };
  // Random play spends nothing, and Match::finish must be able to recognise it.
  if (spec.name == internal::RandomAgent::describe().name) return make();
  return internal::with_budget(game, entry.description, options, make);
}

std::unique_ptr<internal::Solver> Registry::make_solver(const AnyGame& game,
                                                        const SolverLimits& limits) const {
  const auto& factory = knowledge(game.name()).make_solver;
  if (!factory) throw InputError("there is no solver for " + game.name() + ", since it has chance");
  SolverLimits resolved = limits;
  if (limits.nodes == internal::kDefaultNodes) resolved.nodes = knowledge(game.name()).solver_nodes;
  return factory(game, resolved);
}

}  // namespace pitlab
