// The experiment "sprt": a sequential probability ratio test of a candidate against a baseline.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/schedule.hpp>

#include <fmt/format.h>

#include <numeric>

namespace pitlab::internal {
namespace {

std::string sprt_starter(const StarterGame& game) {
  const std::string agents = game.preset()
                                 ? game.preset_and_rival()
                                 : R"(    {"name": "greedier", "type": "mcts", "exploration": 0.7},
    {"name": "uct", "type": "mcts"})";
  return fmt::format(R"({{
  // Is the first agent stronger than the second? The test stops as soon as it can tell.
  "experiment": "sprt",
  "game": {},  // Or a list, for a claim about several games.
  "agents": [
{}
  ],
  // Equal iterations are fair if they cost both agents the same. If not, use {{"cpu_ms": 1}}.
  "budget": {{"iterations": {}}},
  "elo0": 0,   // H0: the first agent is no stronger.
  "elo1": 20,  // H1: it is this much stronger.
  "max_games": 10000,  // The test then ends undecided.
  "openings": {{"random_plies": {}}},
  "seed": 1
}}
)",
                     game.quoted(), agents, game.iterations_for(1500), game.random_plies());
}

SprtSettings sprt_settings(const Config& config) {
  return {config.real("elo0"), config.real("elo1"), config.text("elo_model") == "normalized",
          config.real("alpha"), config.real("beta")};
}

void check_sprt(const ConfigReader& reader, const Config& config) {
  const SprtSettings settings = sprt_settings(config);
  if (settings.elo0 >= settings.elo1)
    reader.node_for("elo1").fail(
        fmt::format("elo1 ({}) must be greater than elo0 ({})", settings.elo1, settings.elo0));
  if (settings.normalized && std::max(-settings.elo0, settings.elo1) > kMaxNormalizedElo)
    reader.node_for("elo1").fail(
        fmt::format("normalized elo0 and elo1 must be from -{0} to {0}", kMaxNormalizedElo));
  if (config.pairs("max_games") < std::ssize(config.games))
    reader.node_for("max_games").fail("this is too few for a pair under each rule set");
}

Schedule::Lineup sprt_stage(const Config& config) {
  std::int64_t pairs = config.pairs("max_games") / std::ssize(config.games);
  // The test assumes independent pairs, so a listed opening is played only once.
  if (config.opening_line_count() > 0) pairs = std::min(pairs, config.opening_line_count());
  return {config.agents("agents"), {{0, 1}}, pairs};
}

struct SprtPlan final : Schedule {
  explicit SprtPlan(const std::vector<Config>& configs)
      : Schedule(configs, sprt_stage), settings(sprt_settings(configs.back())) {}

  [[nodiscard]] bool may_stop_early() const override { return true; }

  [[nodiscard]] std::int64_t likely_games(const PairCounts& so_far) const override {
    const double pairs = std::accumulate(so_far.begin(), so_far.end(), 0.0) +
                         std::ceil(likely_pairs_left(so_far, settings));
    return std::llround(std::min(2 * pairs, static_cast<double>(games())));
  }

  void play(Executor& executor) const override {
    const Config& config = executor.experiment().config();
    SequentialTest test(settings, config.games.size());
    executor.play(0, games(), [&](const GamePair& pair) {
      test.add(pair.half_points(), pair.fingerprint());
      executor.progress().set_status(test.gauge());
      return !test.finished();
    });
  }

  SprtSettings settings;
};

class SprtReporter final : public Reporter {
 public:
  explicit SprtReporter(const Context& context)
      : Reporter(context),
        settings_(sprt_settings(config_)),
        test_(settings_, config_.games.size()) {
    report_.declare("sprt", llr_row());
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    openings_ = std::max(openings_, static_cast<std::int64_t>(opening) + 1);
    test_.add(pair.half_points(), pair.fingerprint());
    report_.add("sprt", llr_row());
    add_to_path();
    return !test_.finished();
  }

  void conclude(bool complete) override {
    const char* verdict = std::array{"undecided", "H0", "H1"}[static_cast<int>(test_.verdict())];
    report_.add_json_fields({{"verdict", verdict},
                             {"llr", test_.llr()},
                             {"llr_lower", settings_.lower_bound()},
                             {"llr_upper", settings_.upper_bound()}});
    if (test_.verdict() != SequentialTest::Verdict::kUndecided &&
        2 * openings_ * std::ssize(config_.games) < test_.pairs()) {
      report_.warnings.push_back(
          fmt::format("the verdict rests on {} starting position{}, played again and again, and "
                      "its error rates hold for no others. Raise random_plies.",
                      openings_, openings_ == 1 ? "" : "s"));
    }
    Section& section = report_.section("SPRT", Section::Order::kAnswer);
    const bool is_decided = test_.verdict() != SequentialTest::Verdict::kUndecided;
    section.findings = {
        {is_decided ? verdict_finding()
                    : fmt::format("The test is undecided after {} games: {}.", 2 * test_.pairs(),
                                  why_undecided(complete))},
        {fmt::format("The log-likelihood ratio is {:.2f}, against bounds of {:.2f} and {:.2f}.",
                     test_.llr(), settings_.lower_bound(), settings_.upper_bound())}};
    path_.push_back(latest_point());
    section.chart = {"Games",
                     "Log-likelihood ratio",
                     {{"", path_}},
                     {{settings_.upper_bound(), "H1"}, {settings_.lower_bound(), "H0"}}};
    if (!is_decided) return;
    section.findings.push_back(
        {"The test does not measure the lead. It stops when the results look extreme, so the Elo "
         "below leans towards the verdict, and its interval does not test it."});
  }

  // Agent 1, the baseline, is rated 0.
  [[nodiscard]] RatingOptions rating_options() const override {
    return {.anchor = 1, .introduction = "These are the games that the test played."};
  }

 private:
  [[nodiscard]] Row llr_row() const { return {{"games", 2 * test_.pairs()}, {"llr", test_.llr()}}; }

  [[nodiscard]] Chart::Point latest_point() const {
    return {2.0 * static_cast<double>(test_.pairs()), {test_.llr(), NAN, NAN}};
  }

  // A long test keeps every second point whenever it has too many.
  void add_to_path() {
    constexpr std::size_t kMaxPoints = 400;
    if (test_.pairs() % stride_ == 0) path_.push_back(latest_point());
    if (path_.size() <= kMaxPoints) return;
    for (std::size_t i = 0; 2 * i < path_.size(); ++i) path_[i] = path_[2 * i];
    path_.resize(kMaxPoints / 2 + 1);
    stride_ *= 2;
  }

  [[nodiscard]] std::string verdict_finding() const {
    const bool h1 = test_.verdict() == SequentialTest::Verdict::kH1;
    const auto agents = config_.agents("agents");
    const double bound = h1 ? settings_.elo0 : settings_.elo1;
    std::string claim = fmt::format("The lead of {} over {} is {} than {} {}Elo", agents[0]->label,
                                    agents[1]->label, h1 ? "more" : "less", bound,
                                    settings_.normalized ? "normalized " : "");
    if (bound == 0) {
      claim = fmt::format("{} is {} than {}", agents[0]->label, h1 ? "stronger" : "weaker",
                          agents[1]->label);
    }
    if (config_.games.size() > 1)
      claim += fmt::format(", in the mean score over the {} rule sets,", config_.games.size());
    return fmt::format(
        "{} {}: {} accepted after {} games. If that were false, the test would say so at most "
        "about {:g}% of the time.",
        claim, report_.conditions, h1 ? "H1" : "H0", 2 * test_.pairs(),
        100 * (h1 ? settings_.alpha : settings_.beta));
  }

  [[nodiscard]] std::string why_undecided(bool complete) const {
    if (test_.only_repeats())
      return "every pair was the same move for move, which is no evidence. Use random or varied "
             "openings";
    if (!complete) return "it has more games to play";
    return test_.pairs() + std::ssize(config_.games) > config_.pairs("max_games")
               ? "max_games was reached"
               : "the openings ran out";
  }

  SprtSettings settings_;
  SequentialTest test_;
  std::vector<Chart::Point> path_{{0, {0, NAN, NAN}}};  // The ratio after every `stride_` pairs.
  std::int64_t stride_ = 1;
  std::int64_t openings_ = 0;  // The number of distinct openings so far.
};

}  // namespace

Kind sprt_kind() {
  const auto read = [](ConfigReader& reader) {
    if (reader.read_agents().size() != 2)
      reader.node_for("agents").fail("sprt takes two agents: the candidate, then the baseline");
  };
  return {
      {.name = "sprt",
       .summary = "A candidate plays a baseline until the evidence suffices.",
       .starters = {{"sprt", "jimafesosh:max_rounds=1", sprt_starter}},
       .keys =
           {{Option::real("elo0", 0, -1500, 1500, "the candidate's lead in Elo under H0")},
            {Option::real("elo1", 10, -1500, 1500, "the candidate's lead in Elo under H1")},
            {Option::choice("elo_model", {"logistic", "normalized"}, "the scale of elo0 and elo1")},
            {Option::real("alpha", 0.05, 1e-9, 0.49, "the chance of accepting H1 when H0 holds")},
            {Option::real("beta", 0.05, 1e-9, 0.49, "the chance of accepting H0 when H1 holds")},
            ConfigForm::Key::games("max_games", 100000, 2,
                                   "the test ends undecided after so many games")},
       .parts = {{"agents", ConfigForm::Part::Holds::kAgents,
                  "a list of two agents: the candidate, and then the baseline"}},
       .rule_sets = ConfigForm::RuleSets::kFixed,
       .distinct_openings = true,
       .read = read,
       .check = check_sprt},
      "Sequential test",
      [](const auto& configs) { return std::make_shared<SprtPlan>(configs); },
      make_reporter<SprtReporter>,
      {"sprt.csv"}};
}

}  // namespace pitlab::internal
