#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/board/server.hpp>

#include <fmt/format.h>
#include <httplib.h>

#include <future>

namespace pitlab::internal::board {
namespace {

constexpr const char* kAddress = "127.0.0.1";
constexpr const char* kJsonLines = "application/x-ndjson";
constexpr std::size_t kLongestRequest = 1 << 20;
constexpr std::size_t kConnections = 16;

struct PageFile {
  std::string_view path;
  std::string_view type;
  std::string_view content;
};

constexpr std::array kPageFiles = std::to_array<PageFile>({
#include "page_files.inc"
});

void refuse(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(json_text({{"error", reason}}, -1) + '\n', kJsonLines);
}

// Another site's page can reach this port by a name of its own, or from its own origin.
bool is_from_our_page(const httplib::Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string suffix = port == 80 ? "" : fmt::format(":{}", port);
  return request.get_header_value_count("Host") == 1 &&
         (host == kAddress + suffix || host == "localhost" + suffix) &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

// The page drops the connection when it moves on, and that stops the job.
void run_job(const Job& job, httplib::DataSink& sink, const std::atomic<bool>& closing) {
  const Stopwatch watch;
  double next_look = 0;
  bool abandoned = false;
  const StopCondition stop([&] {
    const double now = watch.seconds();
    if (now >= next_look) {
      abandoned = abandoned || !sink.is_writable();
      next_look = now + 0.002;
    }
    return abandoned || closing || now > job.seconds;
  });
  const Emit emit = [&](const Json& message) {
    const std::string line = json_text(message, -1) + '\n';
    sink.write(line.data(), line.size());
  };
  try {
    job.run(emit);
  } catch (const Interrupted&) {
    if (watch.seconds() > job.seconds) emit({{"out_of_time", job.seconds}});
  } catch (const std::exception& error) {
    emit({{"error", error.what()}});
  }
  sink.done();
}

void add_routes(httplib::Server& server, Service& service, const std::atomic<bool>& closing) {
  server.Get(".*", [](const httplib::Request& request, httplib::Response& response) {
    const std::string path = request.path == "/" ? "/index.html" : request.path;
    const auto* file = std::ranges::find(kPageFiles, path, &PageFile::path);
    if (file == kPageFiles.end()) return refuse(response, 404, "there is no such page");
    response.set_content(std::string(file->content), fmt::format("{}; charset=utf-8", file->type));
  });
  server.Post("/api/([a-z]+)", [&](const httplib::Request& request, httplib::Response& response) {
    try {
      response.set_chunked_content_provider(
          kJsonLines, [&closing, job = service.accept(request.matches[1], request.body)](
                          std::size_t /*offset*/, httplib::DataSink& sink) {
            run_job(job, sink, closing);
            return true;
          });
    } catch (const InputError& error) {
      refuse(response, 400, error.what());
    } catch (const std::exception& error) {
      refuse(response, 500, error.what());
    }
  });
}

void configure(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kConnections); };
  server.set_payload_max_length(kLongestRequest);
  server.set_tcp_nodelay(true);
  // An idle connection would hold a thread.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  // The default lets two servers share a port, and each gets half of the requests.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

}  // namespace

void serve(Service& service, int port, const std::function<void(const std::string&)>& announce) {
  std::atomic<bool> closing = false;
  httplib::Server server;
  configure(server);
  add_routes(server, service, closing);
  if (port == 0 ? (port = server.bind_to_any_port(kAddress)) < 0
                : !server.bind_to_port(kAddress, port)) {
    throw std::runtime_error(fmt::format("cannot listen on port {}: {}; --port 0 picks a free one",
                                         std::max(port, 0),
                                         std::generic_category().message(errno)));
  }
  server.set_pre_routing_handler([port](const httplib::Request& request,
                                        httplib::Response& response) {
    if (is_from_our_page(request, port)) return httplib::Server::HandlerResponse::Unhandled;
    refuse(response, 403, fmt::format("only the page at http://{}:{}/ may ask", kAddress, port));
    return httplib::Server::HandlerResponse::Handled;
  });
  announce(fmt::format("http://{}:{}/", kAddress, port));
  const auto listening = std::async(std::launch::async, [&] { server.listen_after_bind(); });
  while (listening.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
    if (!closing && server.is_running() && stop_requested()) {
      closing = true;
      server.stop();
    }
  }
  if (!closing) throw std::runtime_error("the server could accept no more connections");
  throw Interrupted();
}

}  // namespace pitlab::internal::board
