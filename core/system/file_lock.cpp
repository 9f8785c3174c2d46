#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/log.hpp>
#include <pitlab/core/text/text.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace pitlab::internal {
namespace {

constexpr int kHeartbeatsToWait = 10;

// The lines of a lock file. The holder's identity is all that comes before the heartbeat's count.
enum LockLine { kSystemLine, kProcessLine, kStartTimeLine, kInodeLine, kHeartbeatLine };

// Identifies the host, its boot and its PID namespace. Processes that agree on all three can see
// each other's ids.
std::string this_system() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::error_code ignored;
  return fmt::format("{}/{}/{}", host.data(), trim(file_bytes("/proc/sys/kernel/random/boot_id")),
                     std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string());
}

// The start time tells a process from a later one that reuses its id. Returns nothing if the
// process cannot be seen.
std::optional<std::string> start_time_of(pid_t process) {
  const std::string status = file_bytes(fmt::format("/proc/{}/stat", process));
  const auto fields = words(std::string_view(status).substr(status.rfind(')') + 1));
  // After the program's name, field 0 is the state (Z for a zombie) and field 19 the start time.
  if (fields.size() < 20) return {};
  return fields[0] == "Z" ? "ended" : std::string(fields[19]);
}

// The inode tells a lock file from a copy that was made with its folder.
std::string inode_of(const std::filesystem::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return std::to_string(status.st_ino);
}

}  // namespace

FileLock::~FileLock() {
  heartbeat_ = {};
  if (held()) unlink(path_.c_str());
}

bool FileLock::held() const {
  return !identity_.empty() && file_bytes(path_).starts_with(identity_);
}

bool FileLock::holder_is_alive(const std::string& content) const {
  const auto lines = split(content, '\n');
  const bool has_identity = lines.size() > kHeartbeatLine;
  if (has_identity && lines[kSystemLine] == this_system()) {
    const pid_t process = std::atoi(lines[kProcessLine].data());
    if (lines[kInodeLine] != inode_of(path_) || (kill(process, 0) != 0 && errno == ESRCH))
      return false;
    if (const auto started = start_time_of(process)) return *started == lines[kStartTimeLine];
  }
  // A holder writes its identity at once, so a file without one gets a single period to change.
  for (int tenth = 0; tenth < 10 * (has_identity ? kHeartbeatsToWait : 1); ++tenth) {
    if (tenth == 20)
      log_info(path_.string() + " was taken on another host; waiting to see if it is still in use");
    throw_if_stopped();
    std::this_thread::sleep_for(heartbeat_period_ / 10);
    if (file_bytes(path_) != content) break;
  }
  return file_bytes(path_) != content;
}

bool FileLock::try_lock() {
  for (;;) {
    const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      start_heartbeat(descriptor);
      return true;
    }
    if (errno != EEXIST) fail_to_write(path_);
    const std::string content = file_bytes(path_);
    // A lock that has gone may be taken again at any moment, so nothing is left to remove.
    if (!std::filesystem::exists(path_)) continue;
    const bool alive = holder_is_alive(content);
    if (!std::filesystem::exists(path_)) continue;
    if (alive) return false;
    if (file_bytes(path_) == content && unlink(path_.c_str()) != 0 && errno != ENOENT)
      fail_to_write(path_);
  }
}

void FileLock::lock() {
  while (!try_lock()) {
    throw_if_stopped();
    std::this_thread::sleep_for(heartbeat_period_ / 50);
  }
}

void FileLock::start_heartbeat(int descriptor) {
  const std::shared_ptr<std::FILE> file(fdopen(descriptor, "w"), std::fclose);
  const std::string identity = fmt::format("{}\n{}\n{}\n{}\n", this_system(), getpid(),
                                           start_time_of(getpid()).value_or(""), inode_of(path_));
  const auto write_heartbeat = [file, identity](int count) {
    const std::string content = identity + std::to_string(count);
    // Closing a copy of the descriptor sends the bytes to a network file system's server.
    return pwrite(fileno(file.get()), content.data(), content.size(), 0) == std::ssize(content) &&
           close(fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0)) == 0;
  };
  errno = ENOSPC;  // A short write means a full disk, but does not set errno.
  if (!write_heartbeat(0)) {
    const int error = errno;
    unlink(path_.c_str());
    errno = error;
    fail_to_write(path_);
  }
  identity_ = identity;
  heartbeat_ =
      std::jthread([write_heartbeat, pause = heartbeat_period_](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any woken_by_stop;
        const auto stopped = [&] { return stop.stop_requested(); };
        for (int count = 1; !woken_by_stop.wait_for(lock, stop, pause, stopped); ++count)
          write_heartbeat(count);
      });
}

}  // namespace pitlab::internal
