#include <pitlab/core/system/version.hpp>

namespace pitlab::internal {

const char* program_version() { return PITLAB_VERSION; }

}  // namespace pitlab::internal
