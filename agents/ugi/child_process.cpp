#include <pitlab/agents/ugi/child_process.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/process.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace pitlab::internal {
namespace {

using namespace std::chrono_literals;

constexpr int kReadEnd = 0;
constexpr int kWriteEnd = 1;

// Owns both ends of a pipe. `release` makes an end non-blocking and hands it to the caller.
struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
  }
  ~Pipe() {
    for (const int end : ends) close(end);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int release(int end) {
    fcntl(ends[end], F_SETFL, O_NONBLOCK);
    return std::exchange(ends[end], -1);
  }

  std::array<int, 2> ends{-1, -1};
};

// Writing to a closed pipe raises SIGPIPE, which would end this process. The signal's handler
// belongs to the host program, so the signal is blocked on this thread only, and then discarded.
ssize_t write_without_sigpipe(int descriptor, std::string_view bytes) {
  sigset_t sigpipe;
  sigset_t before;
  sigemptyset(&sigpipe);
  sigaddset(&sigpipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &sigpipe, &before);
  const ssize_t written = write(descriptor, bytes.data(), bytes.size());
  const int error = errno;
  const timespec no_wait{};
  if (written < std::ssize(bytes)) sigtimedwait(&sigpipe, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return written;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command) {
  Pipe to_watchdog;
  Pipe to_child;
  Pipe from_child;
  // The watchdog is a shell that leads the child's process group. When this process dies, even of
  // SIGKILL, the watchdog's pipe closes and it kills that group and any group that the child leads.
  // None of the user's text reaches the shell.
  watchdog_ =
      spawn({"/bin/sh", "-c",
             R"(read -r child && read -r end; kill -s KILL -- ${child:+"-$child"} 0 2>/dev/null)"},
            to_watchdog.ends[kReadEnd], STDERR_FILENO, /*group=*/0);
  watchdog_input_ = to_watchdog.release(kWriteEnd);
  try {
    child_ = spawn(command, to_child.ends[kReadEnd], from_child.ends[kWriteEnd], watchdog_);
  } catch (...) {
    stop();
    throw;
  }
  write_without_sigpipe(watchdog_input_, std::to_string(child_) + '\n');
  input_ = to_child.release(kWriteEnd);
  output_ = from_child.release(kReadEnd);
}

ChildProcess::~ChildProcess() { stop(); }

void ChildProcess::stop() {
  close(input_);
  close(output_);
  for (int waited_ms = 0; waited_ms < 200; ++waited_ms) {
    if (child_ <= 0 || has_exited()) break;
    std::this_thread::sleep_for(1ms);
  }
  for (const pid_t pid : {child_, watchdog_}) {
    if (pid <= 0 || inherited()) continue;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  }
  close(watchdog_input_);
}

// Leaves the child unreaped, so that its process id cannot pass to another process.
bool ChildProcess::has_exited() const {
  siginfo_t status{};
  return waitid(P_PID, child_, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0;
}

void ChildProcess::wait_until_ready(int descriptor, short event, Deadline& deadline) const {
  for (;;) {
    throw_if_stopped();
    const auto before = std::chrono::steady_clock::now();
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - before);
    // A dead child's pipes may stay open in a process that it started, so poll alone cannot tell.
    const bool exited = has_exited();
    pollfd waiting{descriptor, event, 0};
    const bool ready =
        poll(&waiting, 1, static_cast<int>(std::clamp(left, 0ms, exited ? 0ms : 50ms).count())) > 0;
    // A poll of over a second means that the job was suspended, which is not the child's fault.
    if (const auto taken = std::chrono::steady_clock::now() - before; taken > 1s) deadline += taken;
    // A ready pipe counts even after the deadline, because this thread may have been the slow one.
    if (ready) return;
    if (exited) throw Crash();
    if (left <= 0ms) throw Failure("timeout");
  }
}

void ChildProcess::write_line(const std::string& line, Deadline deadline) {
  output_since_write_ = 0;
  const std::string text = line + '\n';
  for (std::string_view rest = text; !rest.empty();) {
    wait_until_ready(input_, POLLOUT, deadline);
    const ssize_t written = write_without_sigpipe(input_, rest);
    if (written < 0 && errno != EAGAIN && errno != EINTR) throw Crash();
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

std::string ChildProcess::read_line(Deadline& deadline) {
  std::size_t end = buffer_.find('\n', line_start_);
  while (end == std::string::npos) {
    buffer_.erase(0, line_start_);
    line_start_ = 0;
    wait_until_ready(output_, POLLIN, deadline);
    std::array<char, 16384> chunk;
    const ssize_t count = read(output_, chunk.data(), chunk.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count <= 0) throw Crash();
    output_since_write_ += count;
    if (output_since_write_ > kMaxOutput) throw Failure("flood");
    buffer_.append(chunk.data(), count);
    end = buffer_.find('\n', buffer_.size() - count);
  }
  const std::size_t begin = std::exchange(line_start_, end + 1);
  return buffer_.substr(begin, end - begin);
}

}  // namespace pitlab::internal
