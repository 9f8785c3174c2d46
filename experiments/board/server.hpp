// Internal. The HTTP server for the web page and its API. It accepts only local connections.
#pragma once

#include <pitlab/experiments/board/service.hpp>

namespace pitlab::internal::board {

// Serves until a stop is requested, and then throws Interrupted. Port 0 picks any free port.
[[noreturn]] void serve(Service& service, int port,
                        const std::function<void(const std::string& url)>& on_listening);

}  // namespace pitlab::internal::board
