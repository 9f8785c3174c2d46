// Makes agents and evaluators that are written in Python available to the C++ library.
#pragma once

#include "long_call.hpp"

namespace pitlab::python {

// A copy of the built-in registry, with the user's Python agents and evaluators added.
class PythonRegistry {
 public:
  // `plugins` is a pitlab._players.Plugins, which must outlive this. The caller holds the GIL.
  explicit PythonRegistry(nb::handle plugins);
  PythonRegistry(const PythonRegistry&) = delete;
  PythonRegistry& operator=(const PythonRegistry&) = delete;

  [[nodiscard]] const Registry& get() const { return registry_; }

  // Adds the Python files that an agent of this game needs.
  void add_files(const AnyGame& game, const Spec& agent);

  // Runs `work` without the GIL, as a LongCall in which the Python agents can be used.
  void run(const std::function<void()>& work) {
    LongCall call;
    current_call = &call;
    call.run(work);
  }

  // Python agents and evaluators call back through this, so it must be running when they are used.
  LongCall* current_call = nullptr;

 private:
  struct AgentClass {
    Description description;
    nb::handle factory;  // A pitlab._players.PlayerFactory.
  };

  // Imports the class that a config names as "module:Name", once. Any thread may call this.
  const AgentClass& load_class(const std::string& name);

  nb::handle plugins_;
  Registry registry_ = builtin_registry();
  std::map<std::string, AgentClass> classes_;  // Guarded by the GIL.
};

}  // namespace pitlab::python
