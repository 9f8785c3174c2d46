// Internal. A kind of experiment. Each is a folder with one function that returns this, and a line
// in kinds.cpp.
#pragma once

#include <pitlab/experiments/config/reader.hpp>
#include <pitlab/experiments/report/measures/measures.hpp>

namespace pitlab::internal {

// What a kind adds to the tables that every run has. The methods are called in this order.
class Reporter {
 public:
  struct Context {
    const Registry& registry;
    StoredRun& run;
    const Plan& plan;
    Report& report;
  };

  explicit Reporter(const Context& context)
      : registry_(context.registry),
        run_(context.run),
        config_(run_.config()),
        report_(context.report) {}
  virtual ~Reporter() = default;

  // Returns false if the experiment ended with this pair.
  virtual bool add(const GamePair& /*pair*/, std::size_t /*opening*/) { return true; }
  virtual void conclude(bool /*complete*/) {}
  [[nodiscard]] virtual RatingView rating_view() const { return {}; }
  [[nodiscard]] virtual bool wants_exact_values() const { return config_.first_moves > 0; }
  // By default, it only says where the standings' first-player figures would mislead.
  virtual void present(const Tally& tally, const Measures& measures);

 protected:
  const Registry& registry_;
  StoredRun& run_;
  const Config& config_;
  Report& report_;
};

struct Kind {
  ConfigForm form;
  std::string title;
  // From the config of each stage of a run, oldest first.
  std::function<std::shared_ptr<const Plan>(const std::vector<Config>&)> plan;
  std::function<std::unique_ptr<Reporter>(const Reporter::Context&)> reporter;
};

template <class R>
std::unique_ptr<Reporter> make_reporter(const Reporter::Context& context) {
  return std::make_unique<R>(context);
}

}  // namespace pitlab::internal
