#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/signature.hpp>

namespace pitlab::internal {
namespace {

// Runs store the signature, so a change to these lists would stop every run from resuming.
constexpr std::array kSignatureGames{"jimafesosh:max_rounds=2",
                                     "choko:double_capture=true,quiet_limit=20", "kalah:seeds=3"};

constexpr std::array<std::array<const char*, 2>, 5> kSignaturePairings{{
    {"alphabeta", "random"},
    {"alphabeta:nodes=300", "mcts:iterations=70"},
    {"alphabeta:nodes=200,preset=strong-1", "mcts:iterations=20,preset=strong-1"},
    {"alphabeta:nodes=200,aspiration=1,pvs=true,killers=true,history=true,quiescence=true,lmr=true",
     "mcts:iterations=20,reuse=true,solver=true,grave=true,grave_visits=4,mast=true,cutoff=true"},
    {"alphabeta:depth=2", "mcts:iterations=8,batch_leaves=4,batch_playouts=2"},
}};

// Small memories are quick to set up, and no endgame table should be built just for this.
std::shared_ptr<const AgentConfig> frugal_agent(const char* text) {
  Spec spec = Spec::parse(text);
  if (spec.name != "random") spec.set(spec.name == "alphabeta" ? "table_mb" : "memory_mb", "1");
  if (spec.name == "alphabeta" || spec.name == "mcts") spec.set("endgame_tables", "0");
  return std::make_shared<const AgentConfig>(AgentConfig{text, spec});
}

}  // namespace

std::uint64_t behaviour_signature(const Registry& registry) {
  if (!registry.plays("perfect", "jimafesosh")) return 0;  // It is not built on the stock registry.
  // The games are made as a tournament's are, so that openings and seeds count too.
  Config config{Experiment::kTournament, Options(experiment_keys(Experiment::kTournament), {})};
  config.random_plies = 6;
  Referee referee(registry);
  const auto play = [&](const char* rule_set, const std::array<const char*, 2>& agents) {
    const auto game = registry.load_game(Spec::parse(rule_set));
    return referee
        .play(make_job(config, *game, 0, 0, frugal_agent(agents[0]), frugal_agent(agents[1])))
        .effort;
  };
  // A solver's own nodes are left out: they fall as it improves, while its moves stay the same.
  std::uint64_t nodes =
      play("jimafesosh:max_rounds=1", {"perfect:error_rate=0.2", "alphabeta"})[1].nodes;
  for (const char* rule_set : kSignatureGames) {
    for (const auto& agents : kSignaturePairings) {
      for (const Effort& effort : play(rule_set, agents)) nodes += effort.nodes;
    }
  }
  return nodes;
}

}  // namespace pitlab::internal
