#include <pitlab/agents/random/random.hpp>
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/config/balance.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/signature.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pitlab::internal {
namespace {

// Plays through a Referee, as a run does, so that a change to the openings or the seeds shows too.
class FixedGames {
 public:
  // `openings` is one member of a config's "openings", as JSON.
  FixedGames(const Registry& registry, const std::string& rules, const std::string& openings)
      : config_(
            fmt::format(R"({{"experiment": "", "game": ["{}"], "seed": 1, "openings": {{{}}}}})",
                        rules, openings)),
        games_(load_games(registry, config_)),
        referee_(registry, config_, games_) {}

  // Plays one game from each of the first `openings` openings, and adds its moves to `digest`.
  void play(const AgentPointer& agent, int openings, std::uint64_t& digest) {
    for (int opening = 0; opening < openings; ++opening) {
      referee_.play({0, opening, agent, agent}, /*id=*/0);
      digest = combine(digest, games_[0]->moves_text(referee_.match().moves()));
    }
  }

 private:
  Config config_;
  GameList games_;
  Referee referee_;
};

bool needs_signature(const Registry& registry, const std::string& game, const Spec& agent,
                     const SignatureAgents& signature) {
  const Options options = registry.agent_options(game, agent);
  return agent.name == signature.name ||
         std::ranges::any_of(options.changed(), [&](const auto& setting) {
           return std::ranges::count(signature.options, setting.first) > 0;
         });
}

std::vector<AgentPointer> agents_for(const Registry& registry, const std::string& game,
                                     const SignatureAgents& signature) {
  const std::optional<int> table_pieces = registry.knowledge(game).signature->table_pieces;
  std::vector<AgentPointer> agents;
  for (const std::string& text : signature.specs) {
    Spec spec = Spec::parse(text);
    try {
      if (!needs_signature(registry, game, spec, signature)) continue;
    } catch (const InputError&) {
      continue;  // The game lacks this agent, or its preset.
    }
    for (const auto& [key, value] : signature.small_memory) spec.set(key, value);
    if (table_pieces && registry.agent_options(game, spec).has(kEndgameTablesOption))
      spec.set(kEndgameTablesOption, std::to_string(*table_pieces));
    agents.push_back(
        std::make_shared<const AgentConfig>(AgentConfig{text, spec, /*short_lived=*/true}));
  }
  return agents;
}

void add_signature(const Registry& registry, const std::string& game,
                   const SignatureAgents& signature, Signatures& signatures) {
  const std::optional<SignatureGames>& games = registry.knowledge(game).signature;
  const std::string name = game + '.' + signature.name;
  if (!games || signatures.contains(name)) return;
  const std::vector<AgentPointer> agents = agents_for(registry, game, signature);
  if (agents.empty()) return;

  // A table in the cache may have been built by another build.
  const CacheBypass bypass;
  const ThreadLimit one_thread(1);  // The tables are too small to be worth starting threads for.
  std::uint64_t digest = 0;
  if (signature.needs_default_rules) {
    FixedGames usual_games(registry, game, R"("random_plies": 6)");
    for (const AgentPointer& agent : agents) usual_games.play(agent, /*openings=*/1, digest);
  } else if (signature.is_solver && !games->solvable_rules.empty()) {
    FixedGames small_games(registry, games->solvable_rules, R"("random_plies": 2)");
    for (const AgentPointer& agent : agents) small_games.play(agent, /*openings=*/8, digest);
  } else {
    FixedGames whole_games(registry, games->rules, R"("random_plies": 6)");
    FixedGames endings(registry, games->rules, fmt::format(R"("list": {})", games->endings));
    for (const AgentPointer& agent : agents) {
      if (!signature.is_solver) whole_games.play(agent, /*openings=*/1, digest);
      endings.play(agent, 2 * static_cast<int>(games->endings.size()), digest);
    }
  }
  signatures[name] = fmt::format("{:016x}", digest);
}

}  // namespace

Signatures all_signatures(const Registry& registry) {
  Signatures signatures;
  for (const std::string& game : registry.game_names()) {
    for (const SignatureAgents& signature : registry.signature_agents())
      add_signature(registry, game, signature, signatures);
  }
  return signatures;
}

Signatures signatures_of(const Experiment& experiment) {
  const Registry& registry = experiment.registry;
  Signatures signatures;
  for (std::size_t i = 0; i < experiment.games.size(); ++i) {
    const auto& game = experiment.games[i];
    // Every run needs the signature of random play, which covers the rules, openings and seeds.
    std::vector<Spec> used{{RandomAgent::describe().name, {}}};
    for (const AgentPointer& agent : experiment.plan->agents_to_check())
      used.push_back(experiment.config().spec_of(*agent, i));
    if (experiment.config().balanced) used.push_back(judge_spec(registry, *game));
    for (const Spec& agent : used) {
      for (const SignatureAgents& signature : registry.signature_agents()) {
        if (needs_signature(registry, game->name(), agent, signature))
          add_signature(registry, game->name(), signature, signatures);
      }
    }
  }
  return signatures;
}

std::uint64_t combined_signature(const Signatures& signatures) {
  std::uint64_t digest = 0;
  for (const auto& signature : signatures) digest = combine(digest, signature.second);
  return digest % 1'000'000'000;
}

}  // namespace pitlab::internal
