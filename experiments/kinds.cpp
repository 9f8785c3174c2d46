#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/json/json.hpp>
#include <pitlab/experiments/kinds.hpp>

namespace pitlab::internal {

// NOLINTBEGIN(readability-redundant-declaration): only so where the library is one unit.
Kind tournament_kind();
Kind sprt_kind();
Kind tune_kind();
Kind analysis_kind();
Kind train_kind();
// NOLINTEND(readability-redundant-declaration)

namespace {

// The games of a joint report have all been played, by other runs.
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

const std::vector<Kind>& all_kinds() {
  static const std::vector<Kind> kinds{tournament_kind(), sprt_kind(), tune_kind(), analysis_kind(),
                                       train_kind()};
  return kinds;
}

}  // namespace

const Kind& kind_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Kind& kind : all_kinds()) {
    if (kind.form.name == lower(name)) return kind;
    names.push_back(kind.form.name);
  }
  throw InputError(unknown_name("kind of experiment", name, names));
}

ConfigForms config_forms() {
  ConfigForms forms;
  for (const Kind& kind : all_kinds()) forms.push_back(&kind.form);
  return forms;
}

OpenRun::OpenRun(const Registry& registry, const std::filesystem::path& folder)
    : run(registry, folder) {
  try {
    kind = &kind_named(run.config().experiment);
    if (run.config().has("joint")) {
      plan = std::make_shared<JointPlan>(run.config());
      return;
    }
    for (const ConfigForm::Key& key : kind->form.keys) {
      if (!key.option.default_value.empty()) static_cast<void>(run.config().text(key.option.name));
    }
    for (const ConfigForm::Part& part : kind->form.parts) {
      if (part.required && !run.config().has(part.name))
        throw std::range_error("it lacks " + part.name);
    }
    plan = kind->plan(run.configs());
    if (plan->games() <= 0) throw std::range_error("it has no games");
  } catch (const std::exception& error) {
    // Only format 1 has no checksum to show that the config is as it was written.
    if (run.store().archive().format() > 1) throw;
    throw Damage(folder / kArchiveName, std::string("its config cannot be read: ") + error.what());
  }
  check_old_games(run.store(), run.config(), run.games(), *plan);
}

}  // namespace pitlab::internal
