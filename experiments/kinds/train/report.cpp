#include <pitlab/core/system/progress.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds/train/plan.hpp>
#include <pitlab/experiments/kinds/train/report.hpp>
#include <pitlab/experiments/kinds/validation/validation.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

class TrainReporter final : public Reporter {
  using Phase = TrainPlan::Phase;

 public:
  explicit TrainReporter(const Context& context) : Reporter(context), plan_(config_) {
    report_.declare("learning", row_of(0, {}, "", kNoInterval), true);
  }

  bool add(const GamePair& pair, std::size_t opening) override {
    const Phase& phase = plan_.phase_of(pair.number());
    if (phase.kind == Phase::Kind::kValidation) {
      validation_.add(pair, opening);
    } else if (phase.kind == Phase::Kind::kSelfPlay) {
      for (const GameRecord& record : pair)
        playing_nanoseconds_ += record.effort[0].nanoseconds + record.effort[1].nanoseconds;
    } else {
      results_.resize(plan_.opponents().size(), PairingResults());
      add_pair(results_[(pair.number() - phase.first_pair) % results_.size()], pair, opening);
      if (pair.number() + 1 == phase.end_pair) add_checkpoint(phase.generation);
    }
    return true;
  }

  void conclude(bool complete) override {
    Json agent;
    if (latest_) {
      agent = config_.json()["agent"];
      agent["name"] = TrainPlan::kTrainedLabel;
      agent["network"] = "network.safetensors";
      report_.file("network.safetensors").write(latest_->network);
      report_.file("trained_agent.json").write(json_text(agent) + '\n');
      Section& section = report_.section("Training", Section::Place::kAnswer);
      section.findings.push_back(
          {fmt::format("network.safetensors has learnt from {} games, in {} of processor time (see "
                       "trained_agent.json).",
                       games_learnt_, duration_text(seconds_learnt_))});
      section.displays.push_back({curve_, "The learning curve"});
    }
    validation_.report(run_, complete, "Training", report_);
    report_.fact("trained_agent", agent);
  }

  [[nodiscard]] RatingView rating_view() const override { return {1, false}; }

 private:
  static Interval mistake_rate(const Generation& made) {
    return share_of(static_cast<double>(made.mistakes), static_cast<double>(made.positions));
  }

  [[nodiscard]] Row row_of(int generation, const Generation& made, const std::string& opponent,
                           const Interval& score) const {
    return {{"game", config_.games[0]},    {"generation", generation},
            {"games", games_learnt_},      {"cpu_s", seconds_learnt_},
            {"opponent", opponent},        {"score", score},
            {"positions", made.positions}, {"mistake_rate", mistake_rate(made)}};
  }

  void add_checkpoint(int generation) {
    const Generation& made = latest_.emplace(Generation::read(run_.store(), generation));
    games_learnt_ = plan_.games_before(generation);
    seconds_learnt_ = static_cast<double>(playing_nanoseconds_ + made.learning_nanoseconds) / 1e9;
    for (std::size_t i = 0; i < results_.size(); ++i) {
      const Interval score = share_interval(results_[i].agent_score());
      report_.add("learning", row_of(generation, made, plan_.opponents()[i]->label, score));
      if (i > 0) continue;
      Row& shown =
          curve_.emplace_back(Row{{"games", games_learnt_},
                                  {"time", duration_text(seconds_learnt_)},
                                  {"against " + plan_.opponents()[0]->label, percent_text(score)}});
      if (made.positions > 0) shown.add("mistakes", percent_text(mistake_rate(made)));
    }
    results_.clear();
  }

  TrainPlan plan_;
  Validation validation_{{TrainPlan::kTrainedLabel, TrainPlan::kUntrainedLabel}};
  std::int64_t playing_nanoseconds_ = 0;
  std::vector<PairingResults> results_;  // Of the checkpoint under way, by opponent.
  // Of the last whole checkpoint.
  std::optional<Generation> latest_;
  std::int64_t games_learnt_ = 0;
  double seconds_learnt_ = 0;
  Table curve_;
};

}  // namespace

std::unique_ptr<Reporter> make_train_reporter(const Reporter::Context& context) {
  return std::make_unique<TrainReporter>(context);
}

}  // namespace pitlab::internal
