#include <pitlab/core/system/log.hpp>
#include <pitlab/core/system/progress.hpp>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace pitlab::internal {
namespace {

constexpr int kBarWidth = 20;
constexpr double kRedrawSeconds = 0.1;
constexpr double kFirstLogSeconds = 2;
constexpr double kLongestLogGapSeconds = 60;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  if (seconds < 172800) return fmt::format("{:.1f} h", seconds / 3600);
  return fmt::format("{:.1f} days", seconds / 86400);
}

Progress::Progress(std::string title, std::string unit, std::int64_t total,
                   std::int64_t already_done)
    : title_(std::move(title)),
      unit_(std::move(unit)),
      total_(std::max<std::int64_t>(total, 1)),
      already_done_(already_done),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_report_seconds_(on_terminal_ ? kRedrawSeconds : kFirstLogSeconds) {}

Progress::~Progress() {
  if (bar_is_shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::update(std::int64_t done) {
  const double now = clock_.seconds();
  if (now < next_report_seconds_) return;
  // The gaps between log lines double, up to a limit.
  next_report_seconds_ =
      now + (on_terminal_ ? kRedrawSeconds : std::min(now, kLongestLogGapSeconds));

  const double rate = static_cast<double>(done - already_done_) / now;
  const std::string speed = fmt::format("{:.{}f}/s", rate, rate < 10 ? 2 : 0);
  std::string line = fmt::format("{} {} {} {}, {}", title_, status_, done, unit_, speed);
  if (status_.empty()) {
    const auto filled = static_cast<std::size_t>(kBarWidth * std::min(done, total_) / total_);
    const std::string bar = fmt::format(" [{:.<{}}]", std::string(filled, '#'), kBarWidth);
    line = fmt::format("{}{} {}/{} {}, {}", title_, on_terminal_ ? bar : "", done, total_, unit_,
                       speed);
    if (rate > 0) line += ", " + duration_text(static_cast<double>(total_ - done) / rate) + " left";
  }
  if (!on_terminal_) return log_info(line);
  // A line that wrapped could not be redrawn.
  std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, terminal_width() - 1).c_str());
  bar_is_shown_ = true;
}

}  // namespace pitlab::internal
