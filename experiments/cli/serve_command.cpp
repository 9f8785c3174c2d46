#include <pitlab/experiments/board/server.hpp>
#include <pitlab/experiments/cli/commands.hpp>

namespace pitlab::internal {

void serve_command(const Invocation& call) {
  board::Service service(call.registry, call.arguments.folder, call.arguments.limits);
  board::serve(service, call.arguments.port, [](const std::string& url) {
    print("The board is at " + url + "\nCtrl-C stops it.\n");
  });
}

}  // namespace pitlab::internal
