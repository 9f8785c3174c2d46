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

constexpr int kBeatsToWait = 10;

// Equal for processes that can see each other's ids.
std::string this_system() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::error_code ignored;
  return fmt::format("{}/{}/{}", host.data(), trim(file_bytes("/proc/sys/kernel/random/boot_id")),
                     std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string());
}

// It tells a process from a later one with its id. Nothing if the process cannot be seen.
std::optional<std::string> start_time_of(pid_t process) {
  const std::string status = file_bytes(fmt::format("/proc/{}/stat", process));
  const auto fields = words(std::string_view(status).substr(status.rfind(')') + 1));
  if (fields.size() < 20) return {};
  return fields[0] == "Z" ? "ended" : std::string(fields[19]);
}

// It tells a lock from one that was copied with its folder.
std::string inode_of(const std::filesystem::path& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return std::to_string(status.st_ino);
}

}  // namespace

FileLock::~FileLock() {
  heart_ = {};
  if (held()) unlink(path_.c_str());
}

bool FileLock::held() const { return !name_.empty() && file_bytes(path_).starts_with(name_); }

bool FileLock::holder_lives(const std::string& content) const {
  const auto fields = split(content, '\n');
  const bool named = fields.size() > 4;
  if (named && fields[0] == this_system()) {
    const pid_t process = std::atoi(fields[1].data());
    if (fields[3] != inode_of(path_) || (kill(process, 0) != 0 && errno == ESRCH)) return false;
    if (const auto started = start_time_of(process)) return *started == fields[2];
  }
  // A holder names itself at once, so a file without a name needs less patience.
  for (int tenth = 0; tenth < 10 * (named ? kBeatsToWait : 1); ++tenth) {
    if (tenth == 20)
      log_info(path_.string() + " was taken on another host; waiting to see if it is still in use");
    throw_if_stopped();
    std::this_thread::sleep_for(beat_ / 10);
    if (file_bytes(path_) != content) break;
  }
  return file_bytes(path_) != content;
}

bool FileLock::try_lock() {
  for (;;) {
    const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      start_beating(descriptor);
      return true;
    }
    if (errno != EEXIST) fail_to_write(path_);
    const std::string content = file_bytes(path_);
    // A lock that has gone may be taken again at any moment, so nothing is left to remove.
    if (!std::filesystem::exists(path_)) continue;
    const bool lives = holder_lives(content);
    if (!std::filesystem::exists(path_)) continue;
    if (lives) return false;
    if (file_bytes(path_) == content && unlink(path_.c_str()) != 0 && errno != ENOENT)
      fail_to_write(path_);
  }
}

void FileLock::lock() {
  for (; !try_lock(); std::this_thread::sleep_for(beat_ / 50)) throw_if_stopped();
}

void FileLock::start_beating(int descriptor) {
  const std::shared_ptr<std::FILE> file(fdopen(descriptor, "w"), std::fclose);
  const std::string name = fmt::format("{}\n{}\n{}\n{}\n", this_system(), getpid(),
                                       start_time_of(getpid()).value_or(""), inode_of(path_));
  const auto beat = [file, name](int count) {
    const std::string content = name + std::to_string(count);
    // Closing a copy of the descriptor sends the bytes to a network file system's server.
    return pwrite(fileno(file.get()), content.data(), content.size(), 0) == std::ssize(content) &&
           close(fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0)) == 0;
  };
  errno = ENOSPC;  // A short write sets none.
  if (!beat(0)) {
    const int error = errno;
    unlink(path_.c_str());
    errno = error;
    fail_to_write(path_);
  }
  name_ = name;
  heart_ = std::jthread([beat, pause = beat_](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    for (int count = 1; !never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });)
      beat(count++);
  });
}

}  // namespace pitlab::internal
