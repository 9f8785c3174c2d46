// Internal. Serves the page and its questions, to this machine's browser alone.
#pragma once

#include <pitlab/experiments/board/service.hpp>

namespace pitlab::internal::board {

// Port 0 picks a free one. It goes on until it is stopped, and then throws Interrupted.
[[noreturn]] void serve(Service& service, int port,
                        const std::function<void(const std::string& url)>& announce);

}  // namespace pitlab::internal::board
