// Internal. Names an argument in a message as the user would write it: as a flag of the command
// line, or as a keyword of the Python package.
#pragma once

#include <string>

namespace pitlab::internal {

void name_python_keywords(bool python);

// Given "memory_mb", returns "--memory-mb" or "`memory_mb`".
std::string argument_name(std::string keyword);
// Given "overwrite", returns "--overwrite" or "overwrite=True".
std::string switch_name(const std::string& keyword);

}  // namespace pitlab::internal
