// Experiments.
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/experiments/kinds.hpp>
#include <pitlab/experiments/workflow/report.hpp>
#include <pitlab/experiments/workflow/run.hpp>

#include "host.hpp"

namespace pitlab::python {
namespace {

int checked_threads(std::optional<std::int64_t> threads) {
  return threads ? static_cast<int>(checked_count("threads", *threads, 4096)) : 0;
}

// Without `text`, the config is read from `source`. With it, `source` only names it in messages.
void play(const std::filesystem::path& source, const std::optional<std::string>& text,
          const std::filesystem::path& folder, nb::handle guests,
          std::optional<std::int64_t> threads, bool allow_changed_build) {
  Host host(guests);
  const Registry& registry = host.registry();
  const internal::ThreadLimit limit(checked_threads(threads));
  host.run([&] {
    const internal::ConfigForms forms = internal::config_forms();
    const internal::Config config = text
                                        ? internal::parse_config(registry, forms, *text, source, {})
                                        : internal::read_config(registry, forms, source);
    internal::play_experiment(registry, config, {folder, allow_changed_build});
  });
}

std::optional<std::string> current_report(const std::filesystem::path& folder) {
  std::optional<std::string> text;
  LongCall().run([&] { text = internal::current_report(folder); });
  return text;
}

// The summary, the folder that holds the tables, and what keeps a temporary one from being removed.
nb::tuple write_report(const std::filesystem::path& folder, std::optional<std::int64_t> threads) {
  const internal::ThreadLimit limit(checked_threads(threads));
  internal::Reported reported;
  LongCall().run([&] { reported = internal::write_report(stock(), folder); });
  return nb::make_tuple(reported.text, reported.tables->path(), reported);
}

}  // namespace

void bind_runs(nb::module_& scope) {
  scope.def("play", play, nb::arg("source"), nb::arg("text").none(), nb::arg("folder"),
            nb::arg("guests"), nb::arg("threads").none(), nb::arg("allow_changed_build"));
  const nb::class_<internal::Reported> keeper(scope, "Reported");
  scope.def("current_report", current_report, nb::arg("folder"));
  scope.def("write_report", write_report, nb::arg("folder"), nb::arg("threads").none());
}

}  // namespace pitlab::python
