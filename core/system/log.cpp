#include <pitlab/core/system/log.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

namespace pitlab::internal {
namespace {

// Not spdlog's default logger, which belongs to whatever program pitlab is part of. Each message
// gets its own, so that there is no lock for a fork to inherit.
spdlog::logger logger() {
  spdlog::logger made("pitlab", std::make_shared<spdlog::sinks::stderr_color_sink_st>());
  made.set_pattern("%^%l%$: %v");
  return made;
}

}  // namespace

void log_info(std::string_view message) { logger().info(message); }
void log_warning(std::string_view message) { logger().warn(message); }
void log_error(std::string_view message) { logger().error(message); }

}  // namespace pitlab::internal
