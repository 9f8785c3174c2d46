// Internal. Runs a program and exchanges lines of text with it. The child cannot outlive pitlab.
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

  // The child misbehaved. what() is one word, such as "timeout", which becomes a forfeit's reason.
  struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  struct Crash : Failure {
    Crash() : Failure("crash") {}
  };

  // No shell is involved. Throws std::system_error if the program cannot be started.
  explicit ChildProcess(const std::vector<std::string>& command);
  // Closes the pipes, gives the child 200 ms to exit, then kills it with its process group.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Writing and reading throw Failure or Interrupted. Time spent suspended extends the deadline.
  void write_line(const std::string& line, Deadline deadline);
  // Fails with "flood" if the child has written more than kMaxOutput since the last write_line.
  std::string read_line(Deadline& deadline);

  // Returns whether this process is a fork of the child's parent. A fork never kills the child.
  [[nodiscard]] bool inherited() const { return parent_ != getpid(); }

 private:
  static constexpr std::size_t kMaxOutput = 16 << 20;

  void stop();
  [[nodiscard]] bool has_exited() const;
  void wait_until_ready(int descriptor, short event, Deadline& deadline) const;

  pid_t parent_ = getpid();
  pid_t child_ = -1;
  pid_t watchdog_ = -1;
  int input_ = -1;   // The pipe to the child's standard input.
  int output_ = -1;  // The pipe from the child's standard output.
  int watchdog_input_ = -1;
  std::string buffer_;
  std::size_t line_start_ = 0;  // Where the next line starts in `buffer_`.
  std::size_t output_since_write_ = 0;
};

}  // namespace pitlab::internal
