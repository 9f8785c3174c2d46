// Internal. Starts a program. No shell is involved.
#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

namespace pitlab::internal {

// Returns the new process's id. `input` and `output` become its standard input and output. It joins
// the process `group`, or starts a new one if that is 0. Throws std::system_error.
pid_t spawn(std::vector<std::string> command, int input = STDIN_FILENO, int output = STDOUT_FILENO,
            std::optional<pid_t> group = {});

}  // namespace pitlab::internal
