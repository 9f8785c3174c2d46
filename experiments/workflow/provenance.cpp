#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/workflow/provenance.hpp>

namespace pitlab::internal {
namespace {

void warn_once(const std::string& warning, Report& report) {
  if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
}

void report_stages(const std::vector<Stage>& stages, bool joins_changed_runs, Report& report) {
  bool changed = joins_changed_runs;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    for (const std::string& warning : stage_warnings(stages, i)) warn_once(warning, report);
    changed = changed || is_change_of_build(stages, i);
  }
  const Stage& last = stages.back();
  report.add_json_fields({{"changed_build", changed}, {"version", last.version}});
  report.add_json_field("signature", last.signature);
  report.add_json_field("signatures", last.signatures.value_or(Signatures()));
  Json code = Json::object();
  for (const auto& [owner, part, digest] : last.provenance.code) {
    if (!digest.empty()) code[owner][part] = digest;
  }
  report.add_json_field("code", code);
}

// Lists the games and agents that do not come with pitlab, which anyone who repeats the run needs.
void report_plug_ins(const OpenRun& open, Report& report) {
  const Registry stock = stock_registry();
  std::set<std::string> games;
  std::set<std::string> agents;
  for (const std::string& text : open.run.config().games) {
    if (const std::string name = Spec::parse(text).name; !open.run.played_stock(name))
      games.insert(name);
  }
  for (const AgentPointer& agent : open.plan->agents_to_check()) agents.insert(agent->spec.name);
  for (const std::string& name : stock.agent_names()) agents.erase(name);
  report.add_json_field("added_games", games);
  report.add_json_field("added_agents", agents);
}

// Says where an agent's network played under other rules than it was trained on.
void report_network(const Registry& registry, const AnyGame& game, const AgentConfig& agent,
                    const std::string& network, const std::filesystem::path& folder,
                    Report& report) try {
  const bool is_copy = network.starts_with("networks/");
  if (is_copy && !exists(folder / network)) return;
  const std::string trained_on =
      (is_copy ? read_network(folder / network) : registry.network_for(game, network))
          ->weights()
          .game;
  if (registry.same_rules(game, trained_on)) return;
  warn_once(fmt::format("{} played {} by transfer, with a network that was trained on {}.",
                        agent.label, game.text(), trained_on),
            report);
} catch (const InputError& error) {
  warn_once(error.what() + std::string(". `pitlab run` copies it again."), report);
}

// In a joint report, an agent may have played only some of the rule sets.
bool played_no_game(const Tally& tally, std::size_t rule_set, const std::string& label) {
  const auto found = std::ranges::find(tally.labels(), label);
  return tally.config().has("joint") && found != tally.labels().end() &&
         rule_set >= tally.first_rule_set() && rule_set < tally.end_rule_set() &&
         tally.agent(rule_set, static_cast<int>(found - tally.labels().begin())).games == 0;
}

void report_networks(const Registry& registry, const OpenRun& open, const Tally& tally,
                     const std::filesystem::path& folder, Report& report) {
  for (const AgentPointer& agent : open.plan->agents_to_check()) {
    for (std::size_t rule_set = 0; rule_set < open.run.games().size(); ++rule_set) {
      const AnyGame* game = open.run.games()[rule_set].get();
      const Spec spec = open.run.config().spec_of(*agent, rule_set);
      const auto options = known_options(registry, game, spec);
      if (options && options->has("network") &&
          takes_network(registry.describe_agent(spec, game->name())) &&
          !registry.why_inactive(*game, spec, "network") &&
          !played_no_game(tally, rule_set, agent->label))
        report_network(registry, *game, *agent, options->text("network"), folder, report);
    }
  }
}

// Earlier releases accepted options that had no effect. `config` is that of one stage.
void report_inactive_options(const Registry& registry, const OpenRun& open, const Config& config,
                             Report& report) {
  for (const AgentPointer& agent : config.agents("agents")) {
    if (!agent->per_game.empty()) continue;
    for (const auto& setting : agent->spec.settings) {
      std::optional<std::string> reason;
      const auto is_inactive = [&](const auto& game) {
        if (!known_options(registry, game.get(), agent->spec)) return false;
        reason = registry.why_inactive(*game, agent->spec, setting.first);
        return reason.has_value();
      };
      if (std::ranges::all_of(open.run.games(), is_inactive))
        warn_once(fmt::format("{}: {}.", agent->label, *reason), report);
    }
  }
}

}  // namespace

bool is_change_of_build(const std::vector<Stage>& stages, std::size_t index) {
  return !stages[index].provenance.changes.empty() ||
         (index > 0 && stages[index - 1].signature_mismatch(stages[index]));
}

std::vector<std::string> stage_warnings(const std::vector<Stage>& stages, std::size_t index) {
  std::vector<std::string> warnings = stages[index].provenance.warnings;
  if (const auto change =
          index > 0 ? stages[index - 1].signature_mismatch(stages[index]) : std::nullopt)
    warnings.push_back(fmt::format(
        "the run was continued by a build whose agents play differently ({}).", *change));
  for (const std::string& change : stages[index].provenance.changes)
    warnings.push_back(
        fmt::format("the run was continued although {}. Its results pool both versions.", change));
  return warnings;
}

void report_provenance(const Registry& registry, const OpenRun& open, const Tally& tally,
                       const std::filesystem::path& folder, Report& report) {
  const Config& config = open.run.config();
  report_stages(open.run.stages(),
                config.has("joint") && config.json()["joint"].value("changed_build", false),
                report);
  report_plug_ins(open, report);
  report_networks(registry, open, tally, folder, report);
  for (const Config& stage : open.run.configs())
    report_inactive_options(registry, open, stage, report);
}

}  // namespace pitlab::internal
