#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/text/text.hpp>

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <functional>

namespace pitlab::internal {

namespace {

// Calls visit(folder, is_version_2) for the process's control group and for each of its ancestors.
// Version 1 of control groups has a tree for each `controller`.
void for_each_control_group(const std::filesystem::path& membership,
                            const std::filesystem::path& groups, const std::string& controller,
                            const std::function<void(const std::filesystem::path&, bool)>& visit) {
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    const auto fields = split(line, ':');  // A line is ID:CONTROLLERS:PATH.
    if (fields.size() < 3) continue;
    const bool is_version_2 = fields[1].empty();
    if (!is_version_2 && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    std::filesystem::path folder = is_version_2 ? groups : groups / controller;
    for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= part.relative_path();
      visit(folder, is_version_2);
    }
  }
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& membership,
                             const std::filesystem::path& groups) {
  std::optional<int> smallest;
  for_each_control_group(membership, groups, "cpu", [&](const auto& folder, bool is_version_2) {
    double quota = 0;
    double period = 0;
    std::ifstream(folder / (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us")) >> quota >> period;
    if (!is_version_2) std::ifstream(folder / "cpu.cfs_period_us") >> period;
    if (quota <= 0 || period <= 0) return;
    const auto cores = static_cast<int>(std::ceil(quota / period));
    smallest = std::min(cores, smallest.value_or(cores));
  });
  return smallest;
}

std::optional<std::size_t> memory_quota(const std::filesystem::path& membership,
                                        const std::filesystem::path& groups) {
  std::optional<std::size_t> smallest;
  for_each_control_group(membership, groups, "memory", [&](const auto& folder, bool is_version_2) {
    std::size_t limit = 0;
    if (std::ifstream(folder / (is_version_2 ? "memory.max" : "memory.limit_in_bytes")) >> limit)
      smallest = std::min(limit, smallest.value_or(limit));
  });
  return smallest;
}

std::size_t usable_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  return std::min(bytes, memory_quota("/proc/self/cgroup", "/sys/fs/cgroup").value_or(bytes));
}

Cores usable_cores() {
  static const auto kQuota = cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  const int available = omp_get_num_procs();
  Cores cores{available};
  const char* variable = std::getenv("OMP_NUM_THREADS");
  if (const int asked = variable != nullptr ? std::atoi(variable) : 0; asked > 0)
    cores = {std::min(asked, 4096), asked < available ? "OMP_NUM_THREADS" : ""};
  if (kQuota && *kQuota < cores.count) cores = {*kQuota, "the CPU quota"};
  return cores;
}

}  // namespace pitlab::internal
