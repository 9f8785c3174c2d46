// Internal. The schedule of a tuning run: the trials, each a pair of games that tries out one set
// of values, and then the validation. Raising max_games appends more trials and a new validation.
//
// Beside its games a run stores numbered strings, called notes. A trial's note has its values, one
// on a line, followed by those of any rival. A validation's note has the recommended values.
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
// SPSA plans for so many `trials`, from the parameters' untuned values.
std::unique_ptr<Tuner> make_tuner(const Config& config, const std::vector<Parameter>& parameters,
                                  std::int64_t trials = 0);
std::unique_ptr<Reporter> make_tune_reporter(const Reporter::Context& context);

class TunePlan final : public Plan {
 public:
  static constexpr const char* kTunedLabel = "tuned";
  static constexpr const char* kUntunedLabel = "untuned";
  static constexpr const char* kRivalLabel = "rival";

  // Takes the config of each of the run's stages, oldest first.
  explicit TunePlan(const std::vector<Config>& configs);

  [[nodiscard]] std::int64_t games() const override { return 2 * legs_.back().end_pair(); }
  // This includes the validations that an extension has replaced.
  [[nodiscard]] std::int64_t trials() const override { return legs_.back().validation_pair(); }
  [[nodiscard]] std::optional<std::int64_t> note_of(std::int64_t pair) const override;
  [[nodiscard]] Pairing pairing(std::int64_t pair, const std::string& note) const override;
  void play(Executor& executor) const override;
  [[nodiscard]] double fitting_seconds(const Experiment& experiment) const override;
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override;
  [[nodiscard]] std::vector<AgentPointer> rated_agents(Store& store) const override;
  [[nodiscard]] std::size_t pairings_per_rule_set() const override { return 2 * opponents_.size(); }

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] bool was_extended() const { return legs_.size() > 1; }
  [[nodiscard]] std::int64_t trial_count() const { return legs_.back().end_trial(); }
  // The number of the trial that a pair plays, or nothing for a pair of a validation.
  [[nodiscard]] std::optional<std::int64_t> trial_number(std::int64_t pair) const;
  [[nodiscard]] Trial trial_of(const GamePair& pair, const std::string& note) const;
  // Returns a value for each parameter, and then any rival's. An empty note has middling values.
  [[nodiscard]] std::vector<std::string> values_in(const std::string& note) const;

 private:
  // Some trials, and the validation that follows them.
  struct Leg {
    std::int64_t first_pair = 0;
    std::int64_t first_trial = 0;
    std::int64_t first_note = 0;
    std::int64_t trials = 0;
    std::int64_t validation_pairs = 0;

    [[nodiscard]] std::int64_t end_trial() const { return first_trial + trials; }
    [[nodiscard]] std::int64_t validation_pair() const { return first_pair + trials; }
    [[nodiscard]] std::int64_t end_pair() const { return validation_pair() + validation_pairs; }
  };

  // Consecutive groups of pairs take the rule sets in turn, and then the opponents.
  struct Turn {
    std::size_t rule_set;
    std::size_t opponent;
    std::int64_t opening;  // Counts the turns that the rule set has had.
  };

  [[nodiscard]] const Leg& leg_of(std::int64_t pair) const;
  [[nodiscard]] Turn turn_of(std::int64_t group) const;
  // The agent with those of the values that are active.
  [[nodiscard]] AgentPointer agent_with(std::span<const std::string> values, std::string label,
                                        bool short_lived = false) const;
  // Plays a leg's trials, and stores its recommendation.
  void play_trials(Executor& executor, const Leg& leg, Tuner& tuner) const;

  Config config_;
  std::vector<Parameter> parameters_;
  AgentPointer untuned_;
  std::vector<AgentPointer> opponents_;
  std::int64_t trials_per_opening_;
  std::int64_t trial_openings_;  // How many of the listed openings the trials use.
  std::vector<Leg> legs_;
};

}  // namespace pitlab::internal
