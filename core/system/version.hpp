// Internal.
#pragma once

namespace pitlab::internal {

const char* program_version();

}  // namespace pitlab::internal
