#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/kinds.hpp>

namespace pitlab::internal {

// NOLINTBEGIN(readability-redundant-declaration): the definitions are in the same unit.
Kind tournament_kind();
Kind sprt_kind();
Kind tune_kind();
Kind analysis_kind();
Kind train_kind();
// NOLINTEND(readability-redundant-declaration)

namespace {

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

std::vector<Starter> starters() {
  std::vector<Starter> all;
  for (const Kind& kind : all_kinds())
    all.insert(all.end(), kind.form.starters.begin(), kind.form.starters.end());
  return all;
}

ConfigForms config_forms() {
  ConfigForms forms;
  for (const Kind& kind : all_kinds()) forms.push_back(&kind.form);
  return forms;
}

}  // namespace pitlab::internal
