// Internal. A command in the form that POSIX takes.
#pragma once

#include <string>
#include <vector>

namespace pitlab::internal {

// The pointers are into `command`, and the last is null.
inline std::vector<char*> argv_of(std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  return arguments;
}

}  // namespace pitlab::internal
