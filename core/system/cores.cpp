#include <pitlab/core/system/cores.hpp>

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

namespace pitlab::internal {

std::optional<int> cpu_quota(const std::filesystem::path& membership,
                             const std::filesystem::path& groups) {
  std::optional<int> smallest;
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    // A line is ID:CONTROLLERS:PATH. Version 1 of control groups has one for the controller "cpu".
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":cpu,") == std::string::npos &&
        line.find(":cpu:") == std::string::npos && line.find(",cpu:") == std::string::npos)
      continue;
    std::filesystem::path folder = is_version_2 ? groups : groups / "cpu";
    for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= part.relative_path();
      double quota = 0;
      double period = 0;
      std::ifstream(folder / (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us")) >> quota >> period;
      if (!is_version_2) std::ifstream(folder / "cpu.cfs_period_us") >> period;
      if (quota <= 0 || period <= 0) continue;
      const auto cores = static_cast<int>(std::ceil(quota / period));
      smallest = std::min(cores, smallest.value_or(cores));
    }
  }
  return smallest;
}

std::size_t usable_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    bytes = std::min(bytes, limit);
  return bytes;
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
