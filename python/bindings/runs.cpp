// The functions behind pitlab.run, pitlab.open_run and Run.grade.
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/workflow/grading.hpp>
#include <pitlab/experiments/workflow/report.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include "python_registry.hpp"

namespace pitlab::python {
namespace {

int checked_threads(std::optional<std::int64_t> threads) {
  constexpr int kNoLimit = 0;
  return threads ? static_cast<int>(checked_count("threads", *threads, 4096)) : kNoLimit;
}

// Runs an experiment. The config is the JSON `text` if that is given, and `source` then only names
// it in error messages. Otherwise the config is read from the file `source`.
void play(const std::filesystem::path& source, const std::optional<std::string>& text,
          const std::filesystem::path& folder, nb::handle plugins,
          std::optional<std::int64_t> threads, bool allow_changed_build, bool overwrite) {
  PythonRegistry registry(plugins);
  const internal::ThreadLimit limit(checked_threads(threads));
  registry.run([&] {
    const internal::ConfigForms forms = internal::config_forms();
    const internal::Config config =
        text ? internal::parse_config(registry.get(), forms, *text, source, {})
             : internal::read_config(registry.get(), forms, source);
    internal::play_experiment(registry.get(), config, {folder, allow_changed_build, overwrite});
  });
}

std::optional<std::string> current_report(const std::filesystem::path& folder) {
  std::optional<std::string> text;
  LongCall().run([&] { text = internal::current_report(folder); });
  return text;
}

// Rebuilds a run's tables. Returns the summary's text, the folder of the tables, and an object that
// keeps that folder alive if it is a temporary one.
nb::tuple write_report(const std::filesystem::path& folder, std::optional<std::int64_t> threads,
                       bool trust_code) {
  const internal::ThreadLimit limit(checked_threads(threads));
  internal::Reported reported;
  LongCall().run(
      [&] { reported = internal::write_report(registry_for_run(folder, trust_code), folder); });
  return nb::make_tuple(reported.text, reported.tables->path(), reported);
}

std::string grade_json(const std::filesystem::path& folder, std::optional<std::int64_t> max_games,
                       std::optional<std::int64_t> nodes, std::optional<std::int64_t> threads,
                       bool trust_code) {
  const internal::ThreadLimit limit(checked_threads(threads));
  const std::int64_t games = checked_count("max_games", max_games.value_or(1e15), 1e15);
  SolverLimits limits;
  limits.nodes = nodes ? checked_count("nodes", *nodes, 1e15) : internal::kDefaultNodes;
  std::string json;
  LongCall().run([&] {
    json = internal::grade_folder(registry_for_run(folder, trust_code), folder, limits, games).json;
  });
  return json;
}

}  // namespace

void bind_runs(nb::module_& scope) {
  scope.def("play", play, nb::arg("source"), nb::arg("text").none(), nb::arg("folder"),
            nb::arg("plugins"), nb::arg("threads").none(), nb::arg("allow_changed_build"),
            nb::arg("overwrite"));
  const nb::class_<internal::Reported> opaque_type(scope, "Reported");
  scope.def("current_report", current_report, nb::arg("folder"));
  scope.def("write_report", write_report, nb::arg("folder"), nb::arg("threads").none(),
            nb::arg("trust_code"));
  scope.def("grade_json", grade_json, nb::arg("folder"), nb::arg("max_games").none(),
            nb::arg("nodes").none(), nb::arg("threads").none(), nb::arg("trust_code"));
}

}  // namespace pitlab::python
