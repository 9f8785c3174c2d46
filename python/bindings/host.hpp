// The stock registry, with Python's agents and evaluators added.
#pragma once

#include "long_call.hpp"

namespace pitlab::python {

class Host {
 public:
  // It borrows `guests`, a pitlab._players.Guests. The caller holds the GIL.
  explicit Host(nb::handle guests);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  [[nodiscard]] const Registry& registry() const { return registry_; }
  // Its agents may be used only while this is set.
  LongCall* call = nullptr;

  void run(const std::function<void()>& work) {
    LongCall own;
    call = &own;
    own.run(work);
  }

 private:
  struct Recruit {
    Description description;
    nb::handle object;
  };

  static Recruit recruit_of(const std::string& name, nb::handle object);
  const Recruit& load_class(const std::string& name);

  nb::handle guests_;
  Registry registry_ = stock();
  std::map<std::string, Recruit> classes_;  // The GIL guards it.
};

}  // namespace pitlab::python
