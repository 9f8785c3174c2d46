// Internal. A kind of experiment. Each is a folder under kinds/, with a function that returns its
// Kind, and a line in kinds.cpp.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>

namespace pitlab::internal {

// Writes what a kind of experiment adds to the tables that every run has. Its methods are called in
// the order in which they are declared.
class Reporter {
 public:
  struct Context {
    const Registry& registry;
    StoredRun& run;
    Report& report;
  };

  explicit Reporter(const Context& context)
      : registry_(context.registry),
        run_(context.run),
        config_(run_.config()),
        report_(context.report) {}
  virtual ~Reporter() = default;

  // Takes each pair of games in order, with the number of its opening. Returns false if the
  // experiment ended with this pair, as an SPRT may.
  virtual bool add(const GamePair& /*pair*/, std::size_t /*opening*/) { return true; }
  // Reports what follows from the pairs alone. A run that is not `complete` has more to play.
  virtual void conclude(bool /*complete*/) {}
  [[nodiscard]] virtual RatingOptions rating_options() const { return {}; }
  [[nodiscard]] virtual bool wants_exact_values() const { return config_.first_moves_plies > 0; }
  // Whether the answer to the experiment's question comes from `present`.
  [[nodiscard]] virtual bool answers_from_replays() const { return false; }
  // Reports what needs the replayed games. By default it only warns where the standings'
  // first-player figures would mislead.
  virtual void present(const Tally& tally, const Measures& measures);

 protected:
  const Registry& registry_;
  StoredRun& run_;
  const Config& config_;
  Report& report_;
};

struct Kind {
  ConfigForm form;  // The kind's name, and the keys that its configs may have.
  std::string title;
  // Makes a run's plan from the config of each of its stages, oldest first.
  std::function<std::shared_ptr<const Plan>(const std::vector<Config>&)> plan;
  std::function<std::unique_ptr<Reporter>(const Reporter::Context&)> reporter;
  std::vector<std::string> files{};  // Those that its reporter may add to a folder.
};

template <class R>
std::unique_ptr<Reporter> make_reporter(const Reporter::Context& context) {
  return std::make_unique<R>(context);
}

}  // namespace pitlab::internal
