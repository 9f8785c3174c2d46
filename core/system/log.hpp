// Internal. Messages on standard error. spdlog stays behind this header, because it compiles
// slowly.
#pragma once

#include <string_view>

namespace pitlab::internal {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace pitlab::internal
