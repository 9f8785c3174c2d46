// Copies the games of several runs into one archive, under a config that merges theirs.
#include <pitlab/experiments/config/python_files.hpp>
#include <pitlab/experiments/folder/written_files.hpp>
#include <pitlab/experiments/report/measures/solved_positions.hpp>

#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/report/grading/grade_files.hpp>
#include <pitlab/experiments/runner/user_code.hpp>
#include <pitlab/experiments/workflow/joint.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>
#include <pitlab/experiments/workflow/provenance.hpp>
#include <pitlab/experiments/workflow/run_folder.hpp>

#include <fmt/format.h>

#include <list>
#include <set>
#include <unordered_set>

namespace pitlab::internal {
namespace {

// Equal for two agents that play a rule set alike, whether or not their defaults were spelt out.
std::string agent_identity(const Registry& registry, const Config& config, const AnyGame* game,
                           const Spec& spec) {
  std::map<std::string, std::string> settings(spec.settings.begin(), spec.settings.end());
  bool uses_clock = true;
  if (const auto options = known_options(registry, game, spec)) {
    settings = {options->changed().begin(), options->changed().end()};
    std::erase_if(settings, [&](const auto& setting) {
      return registry.why_inactive(*game, spec, setting.first).has_value();
    });
    settings.erase("transfer");
    uses_clock = std::ranges::any_of(registry.describe_agent(spec, game->name()).options,
                                     &Option::is_budget);
  }
  std::string text = Spec{spec.name, {settings.begin(), settings.end()}}.text();
  if (!config.clock || !uses_clock) return text;
  return fmt::format("{} on the clock {}", text, json_text(config.json()["clock"], /*indent=*/-1));
}

// Tells a run from any other, wherever its folder has been moved.
std::string run_identity(const StoredRun& run) {
  return digest_of(run.stages().front().started + run.stages().front().config);
}

Json agent_json(const Config& config, const AgentConfig& agent, const std::string& label) {
  for (const Json& given : config.json().value("agents", Json::array())) {
    if (given["name"] == agent.label) return given;
  }
  Json json{{"name", label}, {"type", agent.spec.name}};
  for (const auto& [name, value] : agent.spec.settings) json[name] = value;
  for (const auto& [game, settings] : agent.per_game) {
    for (const auto& [name, value] : settings) json[kPerGameKey][game][name] = value;
  }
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
    if (config.has("budget"))
      throw InputError(folder + " has a list of budgets, so it cannot be joined with other runs");
    folders_.push_back(folder);
    if (config.experiment != "analysis") config_["experiment"] = "tournament";
    run_identities_.push_back(run_identity(open.run));
    if (config.repetition_ends != runs_.front().run.config().repetition_ends)
      throw InputError(
          fmt::format("{} and {} differ in \"repetition\", so their games have other rules",
                      folders_[0], folder));
    if (config.repetition_ends) config_["repetition"] = "ends";
    const std::vector<Stage>& stages = open.run.stages();
    for (std::size_t i = 0; i < stages.size(); ++i) {
      for (const std::string& warning : stage_warnings(stages, i))
        warnings_.push_back(fmt::format("{}: {}", folder, warning));
      changed_build_ = changed_build_ || is_change_of_build(stages, i);
    }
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
      warnings_.push_back(folder +
                          " is a sequential test. Such a test stops when its results look extreme, "
                          "so its games lean towards any verdict that it reached.");
  }

  // Call this once all the runs have been added.
  void name_agents() {
    std::vector<Entrant> entrants;
    for (std::size_t run = 0; OpenRun & open : runs_) {
      const std::vector<AgentPointer> agents = open.plan->rated_agents(open.run.store());
      const auto subject = open.run.config().agents("agent");
      for (const AgentPointer& agent : agents) {
        // A tune or a training names its first two agents itself: the result, and the original.
        const bool is_generated = !subject.empty() && (agent == agents[0] || agent == agents[1]);
        const auto given =
            is_generated && agent == agents[0] ? subject[0]->given_name() : std::nullopt;
        entrants.push_back({run, &open, agent, given.value_or(agent->label), is_generated});
      }
      ++run;
    }
    renamed_.resize(runs_.size());
    for (const Entrant& entrant : entrants) {
      std::string label = entrant.label;
      for (const Entrant& other : entrants) {
        const auto difference =
            other.label == entrant.label ? difference_between(entrant, other) : std::nullopt;
        if (!difference) continue;
        if (entrant.is_generated)
          label = fmt::format("{} ({})", entrant.label, folders_[entrant.run]);
        if (entrant.is_generated || other.is_generated) continue;
        throw InputError(fmt::format(
            "the name {} stands for two different agents:\n{}\nGive each its own \"name\".",
            quote(label), *difference));
      }
      renamed_[entrant.run][entrant.agent->label] = label;
      if (std::ranges::count(labels_, label) > 0) continue;
      labels_.push_back(label);
      config_["agents"].push_back(agent_json(entrant.open->run.config(), *entrant.agent, label));
    }
  }

  // Whether this report has every run that the `stored` joint report has.
  [[nodiscard]] bool includes(const Config& stored) const {
    const Json& joint = stored.json()["joint"];
    // Release 1.1.0 knew its runs only by their folders.
    const bool by_identity = joint.contains("run_identities");
    const Json& runs = joint[by_identity ? "run_identities" : "runs"];
    return std::all_of(runs.begin(), runs.end(), [&](const Json& run) {
      return std::ranges::count(by_identity ? run_identities_ : folders_, run.get<std::string>()) >
             0;
    });
  }

  void set_anchor(const std::string& anchor) {
    config_["anchor"] = labels_[index_of_label(labels_, anchor)];
  }

  // Until the commit, `out` gains nothing but a draft.
  void write(const std::filesystem::path& out, bool overwrite) {
    config_["openings"] = openings_;
    config_["seed"] = runs_.front().run.config().seed;
    prepare_folder(out, Config(json_text(config_)), overwrite);
    FileLock lock(out / ".tables.lock");
    lock.lock();
    ArchiveDraft draft(out / kArchiveName, /*base=*/nullptr);
    for (std::size_t run = 0; OpenRun & open : runs_) copy_games(open, run++, draft);
    if (games() == 0) throw InputError("these runs have no games to report yet");
    store_batch(draft);
    if (openings_.contains("mixed"))
      warnings_.emplace_back(
          "the runs began from different kinds of opening, which this report pools.");
    std::size_t pairings = 0;
    for (const auto& entry : pairings_by_rule_set_)
      pairings = std::max(pairings, entry.second.size());
    config_["joint"] = {{"runs", folders_},
                        {"games", games()},
                        {"repeats", repeated_games_},
                        {"pairings", pairings},
                        {"warnings", warnings_},
                        {"run_identities", run_identities_},
                        {"changed_build", changed_build_}};
    Stage stage = runs_.front().run.stages().back();
    stage.config = json_text(config_);
    stage.provenance = {};
    for (OpenRun& open : runs_) {
      auto more = open.run.stages().back().signatures;
      if (!more) continue;
      if (!stage.signatures) stage.signatures.emplace();
      stage.signatures->merge(*more);
    }
    draft.add(stage);
    draft.seal(games(), /*notes=*/0);
    if (overwrite) {
      clear_folder(out);
    } else {
      WrittenFiles::remove(out, {Author::kGrade});  // Grades go by the games' ids, which are new.
    }
    copy_run_files(out);
    draft.commit();
  }

 private:
  // An agent of one of the runs.
  struct Entrant {
    std::size_t run;
    const OpenRun* open;
    AgentPointer agent;
    std::string label;
    bool is_generated;  // If its label is taken, another can be made up.
  };

  // Describes both agents if they differ in a game that they share, or in their code.
  [[nodiscard]] std::optional<std::string> difference_between(const Entrant& one,
                                                              const Entrant& other) const {
    if (one.run == other.run)
      return one.agent == other.agent ? std::nullopt : std::optional<std::string>("");
    const auto identities = [&](const Entrant& entrant) {
      std::map<std::string, std::string> by_game;
      const StoredRun& run = entrant.open->run;
      for (std::size_t i = 0; i < run.games().size(); ++i) {
        const std::string game = Spec::parse(run.config().games[i]).name;
        if (!by_game.contains(game))
          by_game[game] = agent_identity(registry_, run.config(), run.games()[i].get(),
                                         run.config().spec_of(*entrant.agent, i));
      }
      return by_game;
    };
    const auto both = [&](const std::string& first, const std::string& second) {
      return fmt::format("  in {}: {}\n  in {}: {}", folders_[one.run], first, folders_[other.run],
                         second);
    };
    const auto theirs = identities(other);
    for (const auto& [game, identity] : identities(one)) {
      if (!theirs.contains(game)) continue;
      if (theirs.at(game) != identity) return both(identity, theirs.at(game));
      if (const auto part = changed_part(one, other))
        return both(identity, "the same, but " + *part + " is different");
    }
    return {};
  }

  static std::optional<std::string> changed_part(const Entrant& one, const Entrant& other) {
    for (const CodeDigest& mine : one.open->run.stages().back().provenance.code) {
      for (const CodeDigest& theirs : other.open->run.stages().back().provenance.code) {
        if (mine.owner == agent_as_owner(one.agent->label) &&
            theirs.owner == agent_as_owner(other.agent->label) && mine.part == theirs.part &&
            !mine.digest.empty() && !theirs.digest.empty() && mine.digest != theirs.digest)
          return mine.part;
      }
    }
    return {};
  }

  // Copies the runs' networks and Python games, and the exact values that they have kept.
  void copy_run_files(const std::filesystem::path& out) const {
    const auto copies = python_copies(Config(json_text(config_)));
    std::map<std::string, std::string> files;
    SolvedPositions solved;
    for (const std::filesystem::path folder : folders_) {
      solved.load(folder);
      std::error_code none;
      for (const auto& entry : std::filesystem::directory_iterator(folder / "networks", none)) {
        const std::string bytes = file_bytes(entry.path());
        const std::string name = Network::reference_to(bytes);
        if (entry.path() == folder / name && file_bytes(out / name) != bytes) files[name] = bytes;
      }
      for (const auto& [name, copy] : copies) {
        if (exists(folder / copy)) files[copy] = file_bytes(folder / copy);
      }
    }
    WrittenFiles::commit_contents(out, Author::kRun, files);
    solved.save(out);
  }

  void add_rule_set(const Config& config, std::size_t rule_set) {
    const std::string& text = config.games[rule_set];
    const std::string title = config.title(rule_set);
    if (const std::string name = Spec::parse(text).name; python_copies(config).contains(name)) {
      const Json& digest = config.json()[kPythonFilesKey][name];
      Json& known = config_[kPythonFilesKey][name];
      if (!known.is_null() && known != digest)
        throw InputError("these runs played different versions of the game " + name);
      known = digest;
    }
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

  void copy_games(OpenRun& open, std::size_t run, ArchiveDraft& draft) {
    // Only a reporter knows at which pair the experiment ended. Its report is discarded.
    const TemporaryFolder unused;
    Report scratch(unused.path());
    const auto reporter = open.kind->reporter({registry_, open.run, scratch});
    bool wants_more = true;
    const std::int64_t count = open.run.scan_pairs(open.plan->games(), [&](const GamePair& pair) {
      if (pair.number() >= open.plan->trials()) copy_pair(open, renamed_[run], pair, draft);
      wants_more = reporter->add(pair, /*opening=*/0);
      return wants_more;
    });
    if (wants_more && count < open.plan->games())
      warnings_.push_back(fmt::format("{} is not finished: it has {} games of {}.", folders_[run],
                                      count, open.plan->games()));
  }

  void copy_pair(OpenRun& open, const std::map<std::string, std::string>& renamed,
                 const GamePair& pair, ArchiveDraft& draft) {
    std::array<GameRecord, 2> records{pair[0], pair[1]};
    for (GameRecord& record : records) {
      for (std::string_view& player : record.players) player = renamed.at(std::string(player));
    }
    std::array<std::size_t, 2> indices{};
    for (int seat = 0; seat < 2; ++seat)
      indices[seat] = std::ranges::find(labels_, records[0].players[seat]) - labels_.begin();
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
    if (unstored_.size() == kMaxGamesInBatch) store_batch(draft);
    for (const GameRecord& record : records) unstored_.add(record);
  }

  [[nodiscard]] std::int64_t games() const { return unstored_.end(); }

  void store_batch(ArchiveDraft& draft) {
    draft.add(Series::kGames, std::exchange(unstored_, GamePacker(games())).batch());
  }

  const Registry& registry_;
  std::list<OpenRun> runs_;
  std::vector<std::string> folders_;
  Json config_{{"experiment", "analysis"}, {"game", Json::array()}, {"agents", Json::array()}};
  Json openings_;
  std::vector<std::string> labels_;
  std::vector<std::string> run_identities_;
  std::vector<std::map<std::string, std::string>> renamed_;  // Each run's labels, and theirs here.
  bool changed_build_ = false;
  std::set<std::string> titles_;
  std::vector<std::string> warnings_;
  GamePacker unstored_{0};
  std::unordered_set<std::uint64_t> copied_pairs_;
  std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>> pairings_by_rule_set_;
  std::int64_t repeated_games_ = 0;
};

}  // namespace

void join_runs(const Registry& registry, const std::vector<std::string>& folders,
               const std::filesystem::path& out, const std::optional<std::string>& anchor,
               bool overwrite) {
  RunJoiner joint(registry);
  for (const std::string& folder : folders) joint.add_run(folder);
  joint.name_agents();
  if (anchor) joint.set_anchor(*anchor);
  if (std::error_code ignored; exists(out / kArchiveName, ignored)) {
    const StoredRun stored(registry, out);
    if (!stored.config().has("joint"))
      throw InputError(
          out.string() +
          " holds a run, which is never overwritten by a report; choose another folder with --out");
    if (!overwrite && !joint.includes(stored.config())) {
      throw InputError(fmt::format(
          "{} is the joint report of other runs ({}). Choose another folder with --out, or pass "
          "--overwrite",
          out.string(),
          fmt::join(stored.config().json()["joint"]["runs"].get<std::vector<std::string>>(),
                    ", ")));
    }
  }
  joint.write(out, overwrite);
}

}  // namespace pitlab::internal
