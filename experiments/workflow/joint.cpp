// Copies the games of several runs into one archive, under a config that merges theirs.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/workflow/joint.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include <fmt/format.h>

#include <list>
#include <set>
#include <unordered_set>

namespace pitlab::internal {
namespace {

// Equal for two agents that play alike, whether or not their defaults were spelt out.
std::string agent_identity(const Registry& registry, const Config& config, const Spec& spec) {
  const std::string game = Spec::parse(config.games[0]).name;
  std::map<std::string, std::string> settings(spec.settings.begin(), spec.settings.end());
  bool uses_clock = true;
  if (std::ranges::count(registry.game_names(), game) > 0 && registry.plays(spec.name, game) &&
      spec.name != Registry::kPythonAgent) {
    const std::vector<Option>& declared = registry.describe_agent(spec.name, game).options;
    const Settings changed = registry.agent_options(game, spec).changed();
    settings = {changed.begin(), changed.end()};
    uses_clock = std::ranges::any_of(declared, &Option::is_budget);
  }
  std::string text = Spec{spec.name, {settings.begin(), settings.end()}}.text();
  if (!config.clock || !uses_clock) return text;
  return fmt::format("{} on the clock {}", text, json_text(config.json()["clock"], /*indent=*/-1));
}

Json agent_json(const Config& config, const AgentConfig& agent) {
  for (const Json& given : config.json().value("agents", Json::array())) {
    if (given["name"] == agent.label) return given;
  }
  Json json{{"name", agent.label}, {"type", agent.spec.name}};
  for (const auto& [name, value] : agent.spec.settings) json[name] = value;
  return json;
}

class RunJoiner {
 public:
  explicit RunJoiner(const Registry& registry) : registry_(registry) {}

  void add_run(const std::string& folder) {
    OpenRun& open = runs_.emplace_back(registry_, folder);
    const Config& config = open.run.config();
    if (config.has("joint"))
      throw InputError(folder + " is a joint report; name the runs that it joins instead");
    folders_.push_back(folder);
    if (config.experiment != "analysis") config_["experiment"] = "tournament";
    for (const AgentPointer& agent : open.plan->rated_agents(open.run.store()))
      add_agent(config, *agent);
    for (std::size_t i = 0; i < config.games.size(); ++i) add_rule_set(config, i);
    for (const Family& family : config.families()) add_family(family);
    if (config.has("anchor") && !config_.contains("anchor"))
      config_["anchor"] = config.text("anchor");
    const Json openings = Json::parse(config.resolved())["openings"];
    if (runs_.size() == 1) openings_ = openings;
    if (openings_ != openings) openings_ = {{"mixed", true}};
    const Stage& first_stage = runs_.front().run.stages().front();
    if (const auto change = first_stage.signature_mismatch(open.run.stages().back()))
      warnings_.push_back(fmt::format(
          "{} was played by a build whose agents play differently ({}).", folder, *change));
    if (open.plan->may_stop_early())
      warnings_.push_back(
          folder +
          " stopped when its results looked extreme, so its games lean towards its verdict.");
  }

  void set_anchor(const std::string& anchor) {
    config_["anchor"] = labels_[index_of_label(labels_, anchor)];
  }

  void write(const std::filesystem::path& out) {
    ArchiveDraft draft(out / kArchiveName, /*base=*/nullptr);
    auto next_folder = folders_.begin();
    for (OpenRun& open : runs_) copy_games(open, *next_folder++, draft);
    if (games_ == 0) throw InputError("these runs have no games to report yet");
    if (openings_.contains("mixed"))
      warnings_.emplace_back(
          "the runs began from different kinds of opening, which this report pools.");
    config_["seed"] = runs_.front().run.config().seed;
    std::size_t pairings = 0;
    for (const auto& entry : pairings_by_rule_set_)
      pairings = std::max(pairings, entry.second.size());
    config_["joint"] = {{"runs", folders_},
                        {"games", games_},
                        {"repeats", repeated_games_},
                        {"pairings", pairings},
                        {"warnings", warnings_}};
    config_["openings"] = openings_;
    Stage stage = runs_.front().run.stages().back();
    stage.config = json_text(config_);
    for (OpenRun& open : runs_) {
      auto more = open.run.stages().back().signatures;
      if (!more) continue;
      if (!stage.signatures) stage.signatures.emplace();
      stage.signatures->merge(*more);
    }
    draft.add(stage);
    draft.seal(games_, /*notes=*/0);
    // Grades go by the games' ids, which are new.
    for (const char* name : kGradeFiles) remove(out / name);
    for (const std::filesystem::path folder : folders_) {
      using std::filesystem::copy_options;
      if (exists(folder / "networks"))
        copy(folder / "networks", out / "networks",
             copy_options::recursive | copy_options::skip_existing);
    }
    draft.commit();
  }

 private:
  void add_agent(const Config& config, const AgentConfig& agent) {
    const std::pair entry(agent_identity(registry_, config, agent.spec), folders_.back());
    const auto [found, is_new] = identities_.try_emplace(agent.label, entry);
    if (found->second.first != entry.first) {
      throw InputError(
          fmt::format("the name {} stands for two different agents:\n  in {}: {}\n  in {}: "
                      "{}\nGive each its own \"name\". Tuned or trained agents can meet in a "
                      "tournament, as {{\"file\": PATH, \"name\": NAME}}.",
                      quote(agent.label), found->second.second, found->second.first, entry.second,
                      entry.first));
    }
    if (!is_new) return;
    labels_.push_back(agent.label);
    config_["agents"].push_back(agent_json(config, agent));
  }

  void add_rule_set(const Config& config, std::size_t rule_set) {
    const std::string& text = config.games[rule_set];
    const std::string title = config.title(rule_set);
    if (std::ranges::count(config_["game"], Json(text)) > 0) return;
    config_["game"].push_back(text);
    // A name that two rule sets share would tell them apart less well than their texts do.
    if (title != text && titles_.insert(title).second) config_["game_names"][text] = title;
  }

  void add_family(const Family& family) {
    Json& known = config_["families"][family.name];
    if (known.is_null()) known = {{"budget", family.budget}, {"agents", Json::array()}};
    for (const std::string& label : family.agents) {
      if (known["budget"] == family.budget && std::ranges::count(known["agents"], Json(label)) == 0)
        known["agents"].push_back(label);
    }
  }

  void copy_games(OpenRun& open, const std::string& folder, ArchiveDraft& draft) {
    // Only a reporter knows at which pair the experiment ended. Its report is discarded.
    const TemporaryFolder unused;
    Report scratch(unused.path());
    const auto reporter = open.kind->reporter({registry_, open.run, scratch});
    bool wants_more = true;
    const std::int64_t count = open.run.scan_pairs(open.plan->games(), [&](const GamePair& pair) {
      if (pair.number() >= open.plan->trials()) copy_pair(open, pair, draft);
      wants_more = reporter->add(pair, /*opening=*/0);
      return wants_more;
    });
    if (wants_more && count < open.plan->games())
      warnings_.push_back(fmt::format("{} is not finished: it has {} games of {}.", folder, count,
                                      open.plan->games()));
  }

  void copy_pair(OpenRun& open, const GamePair& pair, ArchiveDraft& draft) {
    std::array<GameRecord, 2> records{pair[0], pair[1]};
    std::array<std::size_t, 2> indices{};
    for (int seat = 0; seat < 2; ++seat)
      indices[seat] = std::ranges::find(labels_, pair[0].players[seat]) - labels_.begin();
    // In every pair of a pairing, the same agent must start the first game.
    if (indices[0] > indices[1]) std::swap(records[0], records[1]);
    const std::int64_t opening = open.plan->stored_pairing(pair.number(), open.run.store()).opening;
    // Two runs with the same seed and players play the same pair, which must count once. Equal
    // moves alone do not show that, since they may be a coincidence.
    std::uint64_t identity = combine(combine(open.run.config().seed, opening), pair[0].game);
    for (const GameRecord& record : records)
      identity = combine(combine(identity, record.players[0]), record.fingerprint());
    if (!copied_pairs_.insert(identity).second) {
      repeated_games_ += 2;
      return;
    }
    pairings_by_rule_set_[std::string(pair[0].game)].insert(std::minmax(indices[0], indices[1]));
    std::string bytes;
    for (const GameRecord& record : records) {
      record.write(bytes);
      draft.add(Series::kGames, Entry::make(games_, bytes, record.half_points));
      ++games_;
    }
  }

  const Registry& registry_;
  std::list<OpenRun> runs_;
  std::vector<std::string> folders_;
  Json config_{{"experiment", "analysis"}, {"game", Json::array()}, {"agents", Json::array()}};
  Json openings_;
  std::vector<std::string> labels_;
  // For each label: the agent's identity, and the first folder that had it.
  std::map<std::string, std::pair<std::string, std::string>> identities_;
  std::set<std::string> titles_;
  std::vector<std::string> warnings_;
  std::unordered_set<std::uint64_t> copied_pairs_;
  std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>> pairings_by_rule_set_;
  std::int64_t games_ = 0;
  std::int64_t repeated_games_ = 0;
};

}  // namespace

void join_runs(const Registry& registry, const std::vector<std::string>& folders,
               const std::filesystem::path& out, const std::optional<std::string>& anchor) {
  RunJoiner joint(registry);
  for (const std::string& folder : folders) joint.add_run(folder);
  if (anchor) joint.set_anchor(*anchor);
  if (std::error_code ignored;
      exists(out / kArchiveName, ignored) && !StoredRun(registry, out).config().has("joint"))
    throw InputError(out.string() +
                     " holds a run, which is never overwritten; choose another folder with --out");
  prepare_folder(out);
  FileLock lock(out / ".tables.lock");
  lock.lock();
  joint.write(out);
}

}  // namespace pitlab::internal
