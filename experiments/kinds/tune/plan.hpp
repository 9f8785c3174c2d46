// Internal. The schedule of a tuning run: the trials, each a pair of games that tries out one set
// of values, and then the validation. Beside its games a run stores numbered strings, called notes.
// Note N has trial N's values, one on a line, and the last note has the recommended values.
#pragma once

#include <pitlab/experiments/kind.hpp>
#include <pitlab/experiments/kinds/tune/tuner.hpp>
#include <pitlab/experiments/runner/plan.hpp>

namespace pitlab::internal {

enum class TuningMethod { kModel, kSpsa, kGrid };

Option method_option();
TuningMethod method_of(const Config& config);
// `config` is the JSON of a resolved config.
std::vector<Parameter> parameters_of(const Json& config);
// How many openings, at the end of the config's list, are reserved for validation.
std::int64_t validation_openings(const Config& config);
// `origin` is the untuned agent's point, where SPSA starts. Without one, it starts in the middle.
std::unique_ptr<Tuner> make_tuner(const Config& config, Point origin = {});
std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context);

class TunePlan final : public Plan {
 public:
  static constexpr const char* kTunedLabel = "tuned";
  static constexpr const char* kUntunedLabel = "untuned";

  explicit TunePlan(const Config& config);

  [[nodiscard]] std::int64_t games() const override {
    return 2 * trials_ + config_.integer("validation_games");
  }
  [[nodiscard]] std::int64_t trials() const override { return trials_; }
  [[nodiscard]] std::optional<std::int64_t> note_of(std::int64_t pair) const override {
    return std::min(pair, trials_);
  }
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  void play(Executor& executor) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override;
  [[nodiscard]] std::vector<AgentPointer> rated_agents(Store& store) const override;
  [[nodiscard]] std::size_t pairings_per_rule_set() const override { return 2 * opponents_.size(); }

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] std::vector<std::string> middle_values() const {
    return values_at(parameters_, Point(parameters_.size()));
  }
  // Returns a value for each parameter. An empty note stands for middle_values().
  [[nodiscard]] std::vector<std::string> values_in(const std::string& note) const;
  // The agent with these values, labelled as a trial's if `trial` is given and otherwise as tuned.
  [[nodiscard]] AgentPointer agent_with(const std::vector<std::string>& values,
                                        std::optional<std::int64_t> trial = {}) const;

 private:
  Config config_;
  std::vector<Parameter> parameters_;
  AgentPointer untuned_;
  std::vector<AgentPointer> opponents_;
  std::int64_t trials_per_opening_;
  std::int64_t trials_;
  std::int64_t trial_openings_;  // How many of the listed openings the trials use.
};

}  // namespace pitlab::internal
