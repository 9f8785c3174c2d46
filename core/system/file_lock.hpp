// Internal. An exclusive lock that holds between hosts, and that no forked child inherits.
//
// On many cluster disks, flock and fcntl give neither. So the lock is a file that identifies its
// holder, and that the holder rewrites every second as a heartbeat. A holder on this host is dead
// when its process is. A holder on another host is dead when its heartbeat has stopped.
#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

namespace pitlab::internal {

class FileLock {
 public:
  explicit FileLock(std::filesystem::path path,
                    std::chrono::milliseconds heartbeat_period = std::chrono::seconds(1))
      : path_(std::move(path)), heartbeat_period_(heartbeat_period) {}
  ~FileLock();

  // Locking throws std::system_error if the file cannot be made, and Interrupted. It takes one
  // heartbeat period to find that a holder on another host is alive, and ten to find it dead.
  [[nodiscard]] bool try_lock();
  void lock();
  // False if the lock was taken over while this process was suspended.
  [[nodiscard]] bool held() const;

 private:
  [[nodiscard]] bool holder_is_alive(const std::string& content) const;
  void start_heartbeat(int descriptor);

  std::filesystem::path path_;
  std::chrono::milliseconds heartbeat_period_;
  std::string identity_;  // How the file identifies this holder; empty until the lock is taken.
  std::jthread heartbeat_;
};

}  // namespace pitlab::internal
