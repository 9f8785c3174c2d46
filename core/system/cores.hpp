// Internal. How many threads and how much memory this process may use by default.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace pitlab::internal {

struct Cores {
  int count;
  std::string_view limited_by{};  // What made `count` less than the cores available, or empty.
};

// The cores that the process may run on, or OMP_NUM_THREADS, but no more than its CPU quota.
Cores usable_cores();

// The machine's memory in bytes, or less if the process or its container has a limit.
std::size_t usable_memory();

// The smallest CPU quota of a control group and its ancestors, in cores, rounded up. `membership`
// is a file like /proc/self/cgroup, and `groups` is the folder where the groups are mounted.
std::optional<int> cpu_quota(const std::filesystem::path& membership,
                             const std::filesystem::path& groups);

// The smallest memory limit of the same groups, in bytes.
std::optional<std::size_t> memory_quota(const std::filesystem::path& membership,
                                        const std::filesystem::path& groups);

}  // namespace pitlab::internal
