// The experiment "sprt": a sequential probability ratio test of a candidate against a baseline.
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/runner/executor.hpp>
#include <pitlab/experiments/runner/schedule.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

constexpr const char* kSprtStarter = R"({
  // Is the candidate stronger than the baseline? The test stops as soon as it can tell.
  "experiment": "sprt",
  "game": "jimafesosh:max_rounds=1",  // Or a list, for a claim across games.
  "agents": ["alphabeta:depth=5", "alphabeta:depth=4"],  // The candidate, then the baseline.
  "elo0": 0,   // H0: it is no stronger.
  "elo1": 20,  // H1: it is this much stronger.
  "alpha": 0.05,
  "beta": 0.05,
  "max_games": 20000,  // Then it ends undecided.
  "seed": 1
}
)";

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
  explicit SprtPlan(const std::vector<Config>& configs) : Schedule(configs, sprt_stage) {}

  [[nodiscard]] bool may_stop_early() const override { return true; }

  void play(Executor& executor) const override {
    const Config& config = executor.experiment().config();
    SequentialTest test(sprt_settings(config), config.games.size());
    executor.play(0, games(), [&](const GamePair& pair) {
      test.add(pair.half_points(), pair.fingerprint());
      executor.progress().set_status(test.gauge());
      return !test.finished();
    });
  }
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
    auto& findings = report_.section("SPRT", Section::Order::kAnswer).findings;
    findings = {
        {fmt::format("Verdict after {} games: {}{}.", 2 * test_.pairs(), verdict,
                     verdict_explanation(complete))},
        {fmt::format("The log-likelihood ratio is {:.2f}, against bounds of {:.2f} and {:.2f}.",
                     test_.llr(), settings_.lower_bound(), settings_.upper_bound())}};
    if (test_.verdict() == SequentialTest::Verdict::kUndecided) return;
    findings.push_back(
        {"A verdict does not say how large the lead is. The test stops when the results look "
         "extreme, so its Elo estimate leans towards the verdict."});
  }

  // Agent 1, the baseline, is rated 0.
  [[nodiscard]] RatingOptions rating_options() const override { return {1}; }

 private:
  [[nodiscard]] Row llr_row() const { return {{"games", 2 * test_.pairs()}, {"llr", test_.llr()}}; }

  [[nodiscard]] std::string verdict_explanation(bool complete) const {
    if (test_.verdict() != SequentialTest::Verdict::kUndecided) {
      const bool h1 = test_.verdict() == SequentialTest::Verdict::kH1;
      const auto agents = config_.agents("agents");
      return fmt::format(
          " accepted, so the lead of {} over {} is taken to be {} than {} {} Elo{} {}. The risk of "
          "that verdict, were it false, is at most about {:g}%",
          agents[0]->label, agents[1]->label, h1 ? "more" : "less",
          h1 ? settings_.elo0 : settings_.elo1, config_.text("elo_model"),
          config_.games.size() > 1
              ? fmt::format(", in the mean score over the {} rule sets,", config_.games.size())
              : "",
          report_.conditions, 100 * (h1 ? settings_.alpha : settings_.beta));
    }
    if (test_.only_repeats())
      return "; every pair was the same move for move, which is no evidence. Use random or varied "
             "openings";
    if (!complete) return "; the test is still going";
    return test_.pairs() + std::ssize(config_.games) > config_.pairs("max_games")
               ? "; max_games was reached"
               : "; the openings ran out";
  }

  SprtSettings settings_;
  SequentialTest test_;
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
       .starter = kSprtStarter,
       .keys =
           {{Option::real("elo0", 0, -1500, 1500, "the candidate's lead under H0")},
            {Option::real("elo1", 10, -1500, 1500, "the candidate's lead under H1")},
            {Option::choice("elo_model", {"logistic", "normalized"}, "the scale of elo0 and elo1")},
            {Option::real("alpha", 0.05, 1e-9, 0.49, "the chance of accepting H1 when H0 holds")},
            {Option::real("beta", 0.05, 1e-9, 0.49, "the chance of accepting H0 when H1 holds")},
            ConfigForm::Key::games("max_games", 100000, 2,
                                   "the test ends undecided after so many games")},
       .parts = {{"agents", ConfigForm::Part::Holds::kAgents}},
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
