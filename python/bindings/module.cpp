// The entry point of the extension pitlab._core, whose types python/pitlab/_core.pyi declares.
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/version.hpp>
#include <pitlab/core/text/flags.hpp>
#include <pitlab/experiments/command_line.hpp>
#include <pitlab/experiments/store/stored_run.hpp>

#include "python_files.hpp"
#include "python_registry.hpp"

namespace pitlab::python {
namespace {

void raise_as(PyObject* type, std::string_view message) {
  // Invalid bytes are replaced, because a message may quote a file that is not UTF-8.
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

void bind_errors(nb::module_& scope) {
  PyObject* input_error = PyErr_NewExceptionWithDoc(
      "pitlab.InputError", "A game, agent, position, move, config or folder is wrong.",
      PyExc_ValueError, nullptr);
  scope.attr("InputError") = nb::handle(input_error);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* input_error_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const InputError& error) {
          raise_as(static_cast<PyObject*>(input_error_type), error.what());
        } catch (const Interrupted&) {
          PyErr_SetNone(PyExc_KeyboardInterrupt);
        } catch (const Forfeit& forfeit) {
          raise_as(PyExc_RuntimeError, std::string("the agent forfeits: ") + forfeit.what());
        }
      },
      input_error);
}

int command_line(const std::vector<nb::bytes>& arguments, nb::handle plugins) {
  std::vector<const char*> argv{"pitlab"};
  for (const nb::bytes& argument : arguments) argv.push_back(argument.c_str());
  PythonRegistry registry(plugins);
  internal::name_python_keywords(false);
  int status = 0;
  registry.run([&] {
    status = run_command_line(registry.get(), static_cast<int>(argv.size()), argv.data());
  });
  internal::name_python_keywords(true);
  return status;
}

}  // namespace

const Registry& builtin_registry() {
  // The registry is never destroyed, since Python may exit while a thread is using it.
  static const Registry& registry = *[] {
    auto* stock = new Registry(stock_registry());
    stock->enable_python_files(add_games_and_rules);
    return stock;
  }();
  return registry;
}

Registry registry_for_run(const std::filesystem::path& folder, bool trust_code) {
  Registry registry = builtin_registry();
  if (trust_code) internal::trust_code_of(folder, registry);
  return registry;
}

std::int64_t checked_count(const std::string& name, std::int64_t value, double max) {
  const Option count = Option::integer(name, /*default_value=*/1, /*min=*/1, max, /*help=*/"");
  return std::stoll(count.canonical(std::to_string(value)));
}

}  // namespace pitlab::python

NB_MODULE(_core, scope) {  // NOLINT(performance-unnecessary-value-param): the macro's signature.
  using namespace pitlab::python;
  // A state that a user's global or traceback still holds at exit is no leak.
  nb::set_leak_warnings(false);
  scope.attr("version") = pitlab::internal::program_version();
  // Build the registry now, so that no fork can happen during its static initialization.
  builtin_registry();
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(LongCall::stop_all_at_exit));
  pitlab::internal::name_python_keywords(true);
  bind_errors(scope);
  bind_game(scope);
  bind_state(scope);
  bind_searches(scope);
  bind_vector_games(scope);
  bind_runs(scope);
  bind_export(scope);
  scope.def("command_line", command_line, nb::arg("arguments"), nb::arg("plugins"));
}
