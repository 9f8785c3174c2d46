// The HTTP server for the web page and its API. It accepts only local connections, with its token.
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/board/service.hpp>

#include <fmt/format.h>
#include <httplib.h>

#include <random>

// httplib brings in this macro of <resolv.h>, and Eigen, in the same unit, uses the name.
#undef _res

#include <future>

namespace pitlab::internal::board {
namespace {

constexpr const char* kAddress = "127.0.0.1";
constexpr const char* kJsonLines = "application/x-ndjson";
constexpr std::size_t kMaxRequestBytes = 1 << 20;
constexpr std::size_t kMaxConnections = 16;

struct PageFile {
  std::string_view path;
  std::string_view type;
  std::string_view content;
};

constexpr std::array kPageFiles = std::to_array<PageFile>({
#include "page_files.inc"
});

void send_error(httplib::Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(json_text({{"error", reason}}, kJsonOnOneLine) + '\n', kJsonLines);
}

// Checks Host against DNS rebinding, and Origin against cross-site requests from other pages.
bool is_from_our_page(const httplib::Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string suffix = port == 80 ? "" : fmt::format(":{}", port);
  return request.get_header_value_count("Host") == 1 &&
         (host == kAddress + suffix || host == "localhost" + suffix) &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

std::string new_token() {
  std::random_device random;
  std::string token;
  for (int word = 0; word < 6; ++word) token += fmt::format("{:08x}", random());
  return token;
}

// Browsers send a host's cookies to all its ports, so each server has a cookie of its own.
std::string token_cookie(int port, const std::string& token) {
  return fmt::format("pitlab-{}={}", port, token);
}

// The token comes in the URL that was printed, and from then on in a cookie. Comparing digests
// keeps the time taken from showing how much of a guess was right.
bool has_token(const httplib::Request& request, int port, const std::string& token) {
  const auto equal = [](std::string_view given, const std::string& wanted) {
    return digest_of(given) == digest_of(wanted) && given == wanted;
  };
  const std::string cookies = request.get_header_value("Cookie");
  return equal(request.get_param_value("token"), token) ||
         std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
           return equal(trim(cookie), token_cookie(port, token));
         });
}

// httplib limits only a body that declares its length, and only before it is decompressed.
bool has_bounded_body(const httplib::Request& request) {
  return !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding") &&
         (request.method == "GET" || request.method == "HEAD" ||
          request.has_header("Content-Length"));
}

// Returns false, having answered it, for a request that must go no further.
bool admit(const httplib::Request& request, httplib::Response& response, int port,
           const std::string& token) {
  if (!is_from_our_page(request, port)) {
    send_error(response, 403,
               fmt::format("only the page at http://{}:{}/ may ask", kAddress, port));
  } else if (!has_token(request, port, token)) {
    const char* advice = "open the whole address that `pitlab serve` printed, with its token";
    send_error(response, 403, advice);
    if (request.method == "GET") response.set_content(advice, "text/plain");
  } else if (!has_bounded_body(request)) {
    send_error(response, 411, "a request must give its length, and may not be compressed");
  } else {
    if (request.has_param("token"))
      response.set_header("Set-Cookie",
                          token_cookie(port, token) + "; HttpOnly; SameSite=Strict; Path=/");
    return true;
  }
  return false;
}

// Streams a job's messages until it ends or times out, the page disconnects or the server closes.
void run_job(const Job& job, httplib::DataSink& sink, const std::atomic<bool>& closing) {
  const Stopwatch watch;
  double next_poll = 0;
  bool disconnected = false;
  const StopCondition stop([&] {
    const double now = watch.seconds();
    if (now >= next_poll) {
      disconnected = disconnected || !sink.is_writable();
      next_poll = now + 0.002;
    }
    return disconnected || closing || now > job.timeout_seconds;
  });
  const Emit emit = [&](const Json& message) {
    const std::string line = json_text(message, kJsonOnOneLine) + '\n';
    sink.write(line.data(), line.size());
  };
  try {
    job.run(emit);
  } catch (const Interrupted&) {
    if (watch.seconds() > job.timeout_seconds) emit({{"out_of_time", job.timeout_seconds}});
  } catch (const std::exception& error) {
    emit({{"error", error.what()}});
  }
  sink.done();
}

void add_routes(httplib::Server& server, Service& service, const std::atomic<bool>& closing) {
  server.Get(".*", [](const httplib::Request& request, httplib::Response& response) {
    const std::string path = request.path == "/" ? "/index.html" : request.path;
    const auto* file = std::ranges::find(kPageFiles, path, &PageFile::path);
    if (file == kPageFiles.end()) return send_error(response, 404, "there is no such page");
    response.set_content(std::string(file->content), fmt::format("{}; charset=utf-8", file->type));
  });
  server.Post("/api/([a-z]+)", [&](const httplib::Request& request, httplib::Response& response) {
    try {
      response.set_chunked_content_provider(
          kJsonLines, [&closing, job = service.make_job(request.matches[1], request.body)](
                          std::size_t /*offset*/, httplib::DataSink& sink) {
            run_job(job, sink, closing);
            return true;
          });
    } catch (const InputError& error) {
      send_error(response, 400, error.what());
    } catch (const std::exception& error) {
      send_error(response, 500, error.what());
    }
  });
}

void configure(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kMaxConnections); };
  server.set_payload_max_length(kMaxRequestBytes);
  server.set_tcp_nodelay(true);
  // Keep-alive is off, since each idle connection would occupy a thread.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  // httplib's default, SO_REUSEPORT, would let two servers share a port and split its requests.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

// Returns the port that was bound, which the system chooses if `port` is 0.
int bind_port(httplib::Server& server, int port) {
  if (port == 0) {
    if (const int chosen = server.bind_to_any_port(kAddress); chosen >= 0) return chosen;
  } else if (server.bind_to_port(kAddress, port)) {
    return port;
  }
  throw std::runtime_error(fmt::format("cannot listen on port {}: {}; --port 0 picks a free one",
                                       port, std::generic_category().message(errno)));
}

}  // namespace

void serve(Service& service, int port,
           const std::function<void(const std::string&)>& on_listening) {
  std::atomic<bool> closing = false;
  httplib::Server server;
  configure(server);
  add_routes(server, service, closing);
  port = bind_port(server, port);
  const std::string token = new_token();
  server.set_pre_routing_handler(
      [port, token](const httplib::Request& request, httplib::Response& response) {
        using Result = httplib::Server::HandlerResponse;
        return admit(request, response, port, token) ? Result::Unhandled : Result::Handled;
      });
  on_listening(fmt::format("http://{}:{}/?token={}", kAddress, port, token));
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
