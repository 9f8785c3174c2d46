// Folders, environment variables and processes that a test makes and leaves no trace of.
#pragma once

#include <pitlab/core/system/files.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <thread>
#include <utility>

namespace pitlab::test {

using internal::TemporaryFolder;

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> old_;
};

// Makes tables be built anew, so that a file from an earlier build cannot hide a fault.
struct EmptyCache {
  TemporaryFolder folder;
  ScopedVariable variable{"PITLAB_CACHE", folder.path()};
};

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

// Polls for far longer than any working program needs.
template <class Condition>
bool eventually(Condition condition) {
  for (int attempt = 0; attempt < 10000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
}

// A copy of this process that runs `work`, which returns whether it succeeded.
class ForkedProcess {
 public:
  template <class Work>
  explicit ForkedProcess(Work work) : pid_(fork()) {
    if (pid_ < 0) throw std::runtime_error("cannot fork");
    if (pid_ > 0) return;
    try {
      _exit(work() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  ~ForkedProcess() { kill(); }
  ForkedProcess(const ForkedProcess&) = delete;
  ForkedProcess& operator=(const ForkedProcess&) = delete;

  // Waits for it to end.
  bool succeeded() {
    int status = -1;
    if (pid_ > 0) waitpid(std::exchange(pid_, -1), &status, 0);
    return status == 0;
  }

  void kill() {
    if (pid_ > 0) ::kill(pid_, SIGKILL);
    succeeded();
  }

 private:
  pid_t pid_;
};

}  // namespace pitlab::test
