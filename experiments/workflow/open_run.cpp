#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/workflow/open_run.hpp>

namespace pitlab::internal {
namespace {

// The plan of a joint report, which plays nothing: its games are copied from other runs.
class JointPlan final : public Plan {
 public:
  explicit JointPlan(Config config) : config_(std::move(config)) {}

  [[nodiscard]] std::int64_t games() const override {
    return config_.json().at("joint").at("games");
  }
  [[nodiscard]] Pairing pairing(std::int64_t /*pair*/, const std::string& /*note*/) const override {
    throw std::logic_error("a joint report plays no games");
  }
  [[nodiscard]] std::vector<AgentPointer> agents_to_check() const override {
    return config_.agents("agents");
  }
  [[nodiscard]] std::size_t pairings_per_rule_set() const override {
    return config_.json().at("joint").at("pairings");
  }

 private:
  Config config_;
};

}  // namespace

OpenRun::OpenRun(const Registry& registry, const std::filesystem::path& folder)
    : run(registry, folder) {
  try {
    kind = &kind_named(run.config().experiment);
    if (run.config().has("joint")) {
      plan = std::make_shared<JointPlan>(run.config());
      return;
    }
    // Reading each key that must be there throws if damage has removed it. A later format has a
    // checksum for that, and its run may be older than a key.
    for (const ConfigForm::Key& key : kind->form.keys) {
      if (run.store().archive().is_format_1() && !key.option.default_value.empty())
        static_cast<void>(run.config().text(key.option.name));
    }
    for (const ConfigForm::Part& part : kind->form.parts) {
      if (part.required && !run.config().has(part.name))
        throw std::range_error("it lacks " + part.name);
    }
    plan = kind->plan(run.configs());
    if (plan->games() <= 0) throw std::range_error("it has no games");
  } catch (const std::exception& error) {
    // Only format 1 has no checksum to show that the config is as it was written.
    if (!run.store().archive().is_format_1()) throw;
    throw Damage(folder / kArchiveName, std::string("its config cannot be read: ") + error.what());
  }
  install_format_1_check(run.store(), run.config(), run.games(), *plan);
}

}  // namespace pitlab::internal
