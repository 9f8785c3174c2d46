// Internal. How many threads and how much memory this process should use, unless it is told.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace pitlab::internal {

struct Cores {
  int count;
  std::string_view limited_by;  // Empty unless that is fewer than the process may run on.
};

// The cores that it may run on, or OMP_NUM_THREADS, but no more than its CPU quota.
Cores usable_cores();

// In bytes: the machine's, or less if the process or its container has a limit.
std::size_t usable_memory();

// In cores, rounded up: the least of a control group and its ancestors. `membership` is in the form
// of /proc/self/cgroup.
std::optional<int> cpu_quota(const std::filesystem::path& membership,
                             const std::filesystem::path& groups);

}  // namespace pitlab::internal
