#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/tables/section.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace pitlab::internal {
namespace {

using ScreenLines = std::vector<std::string>;

constexpr int kScreenColumns = 80;
constexpr int kScreenLines = 22;
constexpr int kMostWarningLines = 8;
constexpr int kMostSentenceLines = 4;
// Below this width a name says too little, so the last columns go instead.
constexpr std::size_t kNarrowestName = 24;

ScreenLines sentence_lines(const std::string& text, const std::string& indent) {
  const auto room = static_cast<double>(kScreenColumns - indent.size());
  ScreenLines lines = broken_lines(text, room, " ", [](const std::string& character) {
    return static_cast<double>(display_width(character));
  });
  if (lines.size() > kMostSentenceLines) {
    lines.resize(kMostSentenceLines);
    lines.back() = elided(lines.back(), kScreenColumns - indent.size() - 2) + " …";
  }
  for (std::string& line : lines) line.insert(0, indent);
  return lines;
}

// Of the header and the first rows.
ScreenLines table_lines(const Table& table, std::size_t rows) {
  TextGrid grid =
      cell_texts({table.begin(), table.begin() + static_cast<int>(std::min(rows, table.size()))});
  std::vector<std::size_t> widths(grid[0].size());
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], display_width(line[i]));
  }
  while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > kScreenColumns) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::size_t least = widest != nullptr ? *widest : kNarrowestName;
      if (widths[i] > least && (!aligns_right(grid, i) || widths[i] > 2 * kNarrowestName))
        widest = &widths[i];
    }
    widest != nullptr ? static_cast<void>(--*widest) : widths.pop_back();
  }
  for (auto& line : grid) {
    line.resize(widths.size());
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = elided(line[i], widths[i]);
  }
  return aligned_lines(grid);
}

class Screen {
 public:
  explicit Screen(int room) : room_(room) {}

  // Returns false if not even its answer fits.
  bool show(const Section& section) {
    ScreenLines head{elided(section.title, kScreenColumns)};
    if (!lines_.empty()) head.insert(head.begin(), "");
    std::vector<ScreenLines> sentences;
    for (const Finding& finding : section.findings) {
      if (!finding.detail) sentences.push_back(sentence_lines(finding.text, "  "));
    }
    if (!sentences.empty()) head.insert(head.end(), sentences[0].begin(), sentences[0].end());
    if (!add(head)) return false;
    if (!section.displays.empty()) show(section.displays[0], true);
    bool apart = section.displays.empty();
    for (std::size_t i = 1; i < sentences.size(); ++i) {
      if (!apart) sentences[i].insert(sentences[i].begin(), "");
      apart = add(sentences[i]) || apart;
    }
    for (std::size_t i = 1; i < section.displays.size(); ++i) {
      cut_ = cut_ || section.displays[i].detail;
      if (!section.displays[i].detail) show(section.displays[i], false);
    }
    return true;
  }

  [[nodiscard]] ScreenLines finish(const ScreenLines& warnings) {
    lines_.insert(lines_.end(), warnings.begin(), warnings.end());
    if (cut_) lines_.emplace_back("summary.md has the rest.");
    return lines_;
  }

 private:
  bool add(const ScreenLines& more) {
    const bool fits = std::ssize(lines_) + std::ssize(more) <= room_;
    if (fits) lines_.insert(lines_.end(), more.begin(), more.end());
    cut_ = cut_ || !fits;
    return fits;
  }

  void show(const Display& display, bool is_main) {
    const auto room =
        static_cast<std::size_t>(std::max<std::int64_t>(room_ - std::ssize(lines_) - 2, 3));
    const bool shortened = is_main && display.table.size() > room;
    ScreenLines lines = table_lines(display.table, shortened ? room - 1 : kScreenLines);
    lines.insert(lines.begin(), display.caption.empty()
                                    ? ""
                                    : "  " + elided(display.caption, kScreenColumns - 3) + ':');
    if (!is_main && !display.caption.empty()) lines.insert(lines.begin(), "");
    if (shortened) lines.push_back(fmt::format("  and {} more", display.table.size() - room + 1));
    add(lines);
    cut_ = cut_ || shortened;
  }

  int room_;
  ScreenLines lines_;
  bool cut_ = false;
};

ScreenLines warning_lines(const std::vector<std::string>& warnings) {
  ScreenLines lines(warnings.empty() ? 0 : 1);
  for (std::size_t i = 0; i < warnings.size(); ++i) {
    const ScreenLines more = sentence_lines("Warning: " + warnings[i], "");
    if (lines.size() + more.size() > kMostWarningLines) {
      lines.push_back(fmt::format("Warning: summary.md has {} more.", warnings.size() - i));
      break;
    }
    lines.insert(lines.end(), more.begin(), more.end());
  }
  return lines;
}

}  // namespace

std::string screen_summary(const Sections& sections, const std::vector<std::string>& warnings) {
  const ScreenLines last = warning_lines(warnings);
  Screen screen(kScreenLines - 1 - static_cast<int>(last.size()));
  for (const Section& section : sections) {
    if (!screen.show(section)) break;
  }
  return fmt::to_string(fmt::join(screen.finish(last), "\n")) + '\n';
}

}  // namespace pitlab::internal
