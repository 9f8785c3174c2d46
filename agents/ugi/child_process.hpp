// Internal. A program that is spoken to in lines, and that cannot outlive its parent.
#pragma once

#include <unistd.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

namespace pitlab::internal {

class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // what() is the one word that a forfeit gives as its reason.
  class Failure : public std::runtime_error {
   public:
    using std::runtime_error::runtime_error;
  };

  struct Crash : Failure {
    Crash() : Failure("crash") {}
  };

  // No shell is involved. Throws std::system_error if the program cannot be started.
  explicit ChildProcess(const std::vector<std::string>& command);
  // Closes its input, waits a moment, then kills it with its process group.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Both throw Failure, or Interrupted. Time spent suspended puts the deadline back.
  void write_line(const std::string& line, Deadline deadline);
  // A child that writes more than kMostOutput without being written to is flooding.
  std::string read_line(Deadline& deadline);

  // Whether this process is a fork of the one that started it. It is then left alone.
  [[nodiscard]] bool inherited() const { return parent_ != getpid(); }

  static constexpr std::size_t kMostOutput = 16 << 20;

 private:
  void stop();
  [[nodiscard]] bool has_exited() const;
  void wait_until_ready(int descriptor, short event, Deadline& deadline) const;

  pid_t parent_ = getpid();
  pid_t child_ = -1;
  pid_t watchdog_ = -1;
  int input_ = -1;
  int output_ = -1;
  int lifeline_ = -1;
  std::string unread_;
  std::size_t read_from_ = 0;
  std::size_t output_since_write_ = 0;
};

}  // namespace pitlab::internal
