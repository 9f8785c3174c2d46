// Internal. The release's number, from the top CMakeLists.txt.
#pragma once

namespace pitlab::internal {

const char* program_version();

}  // namespace pitlab::internal
