// Internal. Starts a program. No shell is involved.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

namespace pitlab::internal {

// A `group` of 0 starts a new process group. Throws std::system_error.
pid_t spawn(std::vector<std::string> command, int input = STDIN_FILENO, int output = STDOUT_FILENO,
            std::optional<pid_t> group = {});

}  // namespace pitlab::internal
