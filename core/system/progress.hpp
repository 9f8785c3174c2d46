// Internal. A progress bar on a terminal, and occasional log lines anywhere else.
#pragma once

#include <pitlab/core/system/stopwatch.hpp>

#include <cstdint>
#include <string>

namespace pitlab::internal {

// A duration for people to read, such as "12 s", "3 min", "5.2 h" or "4.0 days".
std::string duration_text(double seconds);

// Only one thread may use a Progress.
class Progress {
 public:
  // Work that was `already_done` does not count towards the rate.
  Progress(std::string title, std::string unit, std::int64_t total, std::int64_t already_done = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(std::int64_t done);
  // Shows this text instead of the bar and the time left. It suits work with no known end.
  void set_status(std::string status) { status_ = std::move(status); }

 private:
  std::string title_;
  std::string unit_;
  std::string status_;
  std::int64_t total_;
  std::int64_t already_done_;
  bool on_terminal_;
  bool bar_is_shown_ = false;
  double next_report_seconds_;
  Stopwatch clock_;
};

}  // namespace pitlab::internal
