#include <pitlab/core/errors.hpp>
#include <pitlab/core/kernels/highway_targets.hpp>
#include <pitlab/core/kernels/isa.hpp>
#include <pitlab/core/text/text.hpp>

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace pitlab::internal {
namespace {

struct VectorIsa {
  const char* name;
  std::int64_t target;
};

constexpr std::array<VectorIsa, 3> kVectorIsas{
    {{"avx512", HWY_AVX3}, {"avx2", HWY_AVX2}, {"neon", HWY_NEON}}};

std::string activate_isa(const std::string& name) {
  const auto& available = available_isas();
  if (std::ranges::find(available, name) == available.end()) {
    throw InputError("PITLAB_ISA: " +
                     unknown_name("instruction set for this processor", name, available));
  }
  for (const auto& isa : kVectorIsas) {
    if (name == isa.name) hwy::SetSupportedTargetsForTest(isa.target);
  }
  return name;
}

std::string& selected_isa() {
  static std::string name = [] {
    const char* requested = std::getenv("PITLAB_ISA");
    return activate_isa(requested != nullptr && *requested != '\0' ? lower(requested)
                                                                   : available_isas().front());
  }();
  return name;
}

}  // namespace

const std::vector<std::string>& available_isas() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> found;
    const std::int64_t supported = hwy::SupportedTargets() & HWY_TARGETS;
    for (const auto& isa : kVectorIsas) {
      if ((supported & isa.target) != 0) found.emplace_back(isa.name);
    }
    found.emplace_back("scalar");
    return found;
  }();
  return names;
}

const std::string& current_isa() { return selected_isa(); }

void use_isa(const std::string& name) {
  std::string& selected = selected_isa();  // Applies the default before `name` overrides it.
  selected = activate_isa(name);
}

}  // namespace pitlab::internal
