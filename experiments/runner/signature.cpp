// Runs store the signatures, so a change to these lists would stop every run from resuming.
#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/experiments/json.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/signature.hpp>

#include <fmt/format.h>

#include <set>

namespace pitlab::internal {
namespace {

constexpr std::array<std::array<const char*, 2>, 5> kSignaturePairings{{
    {"alphabeta", "random"},
    {"alphabeta:nodes=300", "mcts:iterations=70"},
    {"alphabeta:nodes=200,preset=strong-1", "mcts:iterations=20,preset=strong-1"},
    {"alphabeta:nodes=200,aspiration=1,pvs=true,killers=true,history=true,quiescence=true,lmr=true",
     "mcts:iterations=20,reuse=true,solver=true,grave=true,grave_visits=4,mast=true,cutoff=true"},
    {"alphabeta:depth=2", "mcts:iterations=8,batch_leaves=4,batch_playouts=2"},
}};

constexpr const char* kSignedSolver = "perfect:error_rate=0.2";

// Signed as GAME.network, and only for runs that use a network.
constexpr const char* kSignedNetwork = "alphabeta:nodes=200,preset=strong-2";

// Plays as a run does, so that openings and seeds count too.
class Probe {
 public:
  Probe(const Registry& registry, const std::string& rules, const Json& openings,
        std::optional<int> table_pieces)
      : config_(json_text(
            {{"experiment", ""}, {"game", {rules}}, {"seed", 1}, {"openings", openings}})),
        games_(load_games(registry, config_)),
        referee_(registry, config_, games_),
        table_pieces_(table_pieces) {}

  GameRecord play(const char* first, const char* second, int opening = 0) {
    pairing_ = {0, opening, frugal_agent(first), frugal_agent(second)};
    return referee_.play(pairing_, 0);
  }

 private:
  // Small memories and tables are quick to set up.
  [[nodiscard]] AgentPointer frugal_agent(const char* text) const {
    Spec spec = Spec::parse(text);
    if (spec.name != "random") spec.set(spec.name == "alphabeta" ? "table_mb" : "memory_mb", "1");
    if (table_pieces_ && (spec.name == "alphabeta" || spec.name == "mcts"))
      spec.set("endgame_tables", std::to_string(*table_pieces_));
    return std::make_shared<const AgentConfig>(AgentConfig{text, spec, true});
  }

  Config config_;
  GameList games_;
  Referee referee_;
  std::optional<int> table_pieces_;
  Pairing pairing_{};
};

void sign(const Registry& registry, const std::string& game, const std::string& agent,
          Signatures& signatures) {
  const auto& known = registry.knowledge(game).signature;
  std::vector<const char*> variants;
  for (const auto& pairing : kSignaturePairings) {
    std::ranges::copy_if(pairing, std::back_inserter(variants),
                         [&](const char* text) { return Spec::parse(text).name == agent; });
  }
  const bool solver = Spec::parse(kSignedSolver).name == agent;
  if (solver) variants.push_back(kSignedSolver);
  if (agent == "network" && registry.knowledge(game).strong_network) variants = {kSignedNetwork};
  if (!known || variants.empty() || !registry.plays(Spec::parse(variants[0]).name, game)) return;
  if (!known->table_pieces)
    std::erase_if(variants, [](std::string_view text) {
      return text.find("preset") != std::string_view::npos;
    });

  const CacheBypass this_builds_own_tables;
  std::uint64_t sum = 0;
  const auto add = [&](Probe& probe, const char* variant, int openings) {
    for (int opening = 0; opening < openings; ++opening)
      sum = combine(sum, probe.play(variant, variant, opening).moves);
  };
  if (solver && !known->perfect_rules.empty()) {
    Probe small(registry, known->perfect_rules, {{"random_plies", 2}}, 0);
    add(small, kSignedSolver, 8);
  } else {
    Probe whole(registry, known->rules, {{"random_plies", 6}}, known->table_pieces);
    Probe endings(registry, known->rules, {{"list", known->endings}}, known->table_pieces);
    for (const char* variant : variants) {
      add(whole, variant, solver ? 0 : 1);
      add(endings, variant, 2 * static_cast<int>(known->endings.size()));
    }
  }
  signatures[game + '.' + agent] = fmt::format("{:016x}", sum);
}

}  // namespace

Signatures all_signatures(const Registry& registry) {
  Signatures signatures;
  for (const std::string& game : registry.game_names()) {
    for (const std::string& agent : registry.agent_names()) sign(registry, game, agent, signatures);
    sign(registry, game, "network", signatures);
  }
  return signatures;
}

Signatures signatures_of(const Experiment& experiment) {
  std::set<std::pair<std::string, std::string>> used;
  for (const AgentPointer& agent : experiment.plan->agents_to_check()) {
    for (const auto& game : experiment.games) {
      used.emplace(game->name(), agent->spec.name);
      used.emplace(game->name(), "random");  // It stands for the rules, the openings and the seeds.
      if (experiment.registry.agent_options(game->name(), agent->spec).has("network"))
        used.emplace(game->name(), "network");
      if (experiment.config().balanced) used.emplace(game->name(), "alphabeta");
    }
  }
  Signatures signatures;
  for (const auto& [game, agent] : used) sign(experiment.registry, game, agent, signatures);
  return signatures;
}

std::uint64_t overall_signature(const Registry& registry) {
  const PageRecycler recycler;
  const Json openings{{"random_plies", 6}};
  std::uint64_t nodes = 0;
  for (const std::string& game : registry.game_names()) {
    const auto& known = registry.knowledge(game).signature;
    if (!known || !known->in_format_1) continue;
    // A solver's own nodes are left out: they fall as it improves, while its moves stay the same.
    if (const std::string& rules = known->perfect_rules_in_format_1; !rules.empty())
      nodes += Probe(registry, rules, openings, 0).play(kSignedSolver, "alphabeta").effort[1].nodes;
    Probe probe(registry, known->rules, openings, 0);
    for (const auto& [first, second] : kSignaturePairings) {
      for (const Effort& effort : probe.play(first, second).effort) nodes += effort.nodes;
    }
  }
  return nodes;
}

}  // namespace pitlab::internal
