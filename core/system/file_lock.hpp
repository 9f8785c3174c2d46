// Internal. An exclusive lock that holds between hosts, and that no forked child inherits.
//
// The system's locks are neither on many cluster disks. So the lock is a file that names its
// holder, who changes it every second. A holder on this system is gone when its process is; any
// other, when the file has stood still for a while.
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
                    std::chrono::milliseconds beat = std::chrono::seconds(1))
      : path_(std::move(path)), beat_(beat) {}
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // Both throw std::system_error if the file cannot be made, and Interrupted. It takes a beat to
  // find that a holder elsewhere lives, and ten to find that it does not.
  [[nodiscard]] bool try_lock();
  void lock();
  // False if the lock was taken over while this process was suspended.
  [[nodiscard]] bool held() const;

 private:
  [[nodiscard]] bool holder_lives(const std::string& content) const;
  void start_beating(int descriptor);

  std::filesystem::path path_;
  std::chrono::milliseconds beat_;
  std::string name_;  // How the file names this holder; empty until it is one.
  std::jthread heart_;
};

}  // namespace pitlab::internal
