// Fits a report's summary to one screen. Room is kept for the warnings, and the sections fill the
// rest in order. summary.md has whatever is left out.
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
constexpr int kMaxWarningLines = 8;
constexpr int kMaxSentenceLines = 5;
// A name narrower than this is unreadable, so the last columns are dropped instead.
constexpr std::size_t kMinNameWidth = 24;
// But names are narrowed to this if no column need then be dropped.
constexpr std::size_t kSqueezedNameWidth = 18;
constexpr std::size_t kMaxNumberWidth = 48;
constexpr std::size_t kMinHeadingWidth = 20;

ScreenLines sentence_lines(const std::string& text, const std::string& indent) {
  const auto room = static_cast<double>(kScreenColumns - indent.size());
  ScreenLines lines = wrap_lines(text, room, " ", [](const std::string& character) {
    return static_cast<double>(display_width(character));
  });
  if (lines.size() > kMaxSentenceLines) {
    lines.resize(kMaxSentenceLines);
    lines.back() = ellipsized(lines.back(), kScreenColumns - indent.size() - 2) + " …";
  }
  for (std::string& line : lines) line.insert(0, indent);
  return lines;
}

// Formats the header and the first `rows` rows, narrowed to fit the screen.
ScreenLines table_lines(const Table& table, std::size_t rows) {
  TextGrid grid =
      cell_texts({table.begin(), table.begin() + static_cast<int>(std::min(rows, table.size()))});
  std::vector<std::size_t> widths = column_widths(grid);
  std::vector<std::size_t> least = column_widths({grid.begin() + 1, grid.end()});
  for (std::size_t i = 0; i < least.size(); ++i) {
    least[i] = aligns_right(grid, i) ? std::clamp(least[i], kMinHeadingWidth, kMaxNumberWidth)
                                     : kMinNameWidth;
  }
  std::size_t squeezed = 0;
  for (std::size_t i = 0; i < least.size(); ++i)
    squeezed += 2 + std::min(widths[i], aligns_right(grid, i) ? least[i] : kSqueezedNameWidth);
  for (std::size_t i = 0; i < least.size(); ++i) {
    if (squeezed <= kScreenColumns && !aligns_right(grid, i)) least[i] = kSqueezedNameWidth;
  }
  const auto is_cut = [&] { return widths.size() < least.size(); };
  while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size() + (is_cut() ? 2 : 0)) >
         kScreenColumns) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > least[i] && (widest == nullptr || widths[i] > *widest)) widest = &widths[i];
    }
    if (widest != nullptr) {
      --*widest;
    } else {
      widths.pop_back();
    }
  }
  for (auto& line : grid) {
    line.resize(widths.size());
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = ellipsized(line[i], widths[i]);
  }
  ScreenLines lines = aligned_lines(grid);
  if (is_cut()) lines[0] += " …";
  return lines;
}

class Screen {
 public:
  explicit Screen(int max_lines) : max_lines_(max_lines) {}

  // Adds as much of the section as fits. Returns false if its title and first finding do not.
  bool show(const Section& section) {
    ScreenLines head{ellipsized(section.title, kScreenColumns)};
    if (!lines_.empty()) head.insert(head.begin(), "");
    std::vector<ScreenLines> sentences;
    for (const Finding& finding : section.findings) {
      if (!finding.detail) sentences.push_back(sentence_lines(finding.text, "  "));
    }
    if (!sentences.empty()) head.insert(head.end(), sentences[0].begin(), sentences[0].end());
    if (!add_if_fits(head)) return false;
    if (!section.tables.empty()) show_table(section.tables[0], /*is_main=*/true);
    bool separated = section.tables.empty();
    for (std::size_t i = 1; i < sentences.size(); ++i) {
      if (!separated) sentences[i].insert(sentences[i].begin(), "");
      if (add_if_fits(sentences[i])) separated = true;
    }
    for (std::size_t i = 1; i < section.tables.size(); ++i) {
      if (section.tables[i].detail) {
        truncated_ = true;
      } else {
        show_table(section.tables[i], /*is_main=*/false);
      }
    }
    return true;
  }

  [[nodiscard]] ScreenLines finish(const ScreenLines& warnings) {
    lines_.insert(lines_.end(), warnings.begin(), warnings.end());
    if (truncated_) lines_.emplace_back("summary.md has the rest.");
    return lines_;
  }

 private:
  bool add_if_fits(const ScreenLines& more) {
    const bool fits = std::ssize(lines_) + std::ssize(more) <= max_lines_;
    if (fits) lines_.insert(lines_.end(), more.begin(), more.end());
    truncated_ = truncated_ || !fits;
    return fits;
  }

  // A section's main table is shortened to fit. Any other table is shown whole or not at all.
  void show_table(const CaptionedTable& captioned, bool is_main) {
    const auto room =
        static_cast<std::size_t>(std::max<std::int64_t>(max_lines_ - std::ssize(lines_) - 2, 3));
    const bool shortened = is_main && captioned.table.size() > room;
    const std::size_t rows = (room - 1) / captioned.rows_per_entry * captioned.rows_per_entry;
    ScreenLines lines = table_lines(captioned.table, shortened ? rows : kScreenLines);
    lines.insert(lines.begin(),
                 captioned.caption.empty()
                     ? ""
                     : "  " + ellipsized(captioned.caption, kScreenColumns - 3) + ':');
    if (!is_main && !captioned.caption.empty()) lines.insert(lines.begin(), "");
    if (shortened) {
      lines.push_back(
          fmt::format("  and {} more", (captioned.table.size() - rows) / captioned.rows_per_entry));
    }
    add_if_fits(lines);
    truncated_ = truncated_ || shortened;
  }

  int max_lines_;
  ScreenLines lines_;
  bool truncated_ = false;
};

ScreenLines warning_lines(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return {};
  ScreenLines lines{""};  // A blank line sets the warnings apart.
  for (std::size_t i = 0; i < warnings.size(); ++i) {
    const ScreenLines more = sentence_lines("Warning: " + warnings[i], "");
    if (lines.size() + more.size() > kMaxWarningLines) {
      lines.push_back(fmt::format("Warning: summary.md has {} more.", warnings.size() - i));
      break;
    }
    lines.insert(lines.end(), more.begin(), more.end());
  }
  return lines;
}

}  // namespace

std::string screen_summary(const Sections& sections, const std::vector<std::string>& warnings) {
  const ScreenLines footer = warning_lines(warnings);
  Screen screen(kScreenLines - 1 - static_cast<int>(footer.size()));
  for (const Section& section : sections) {
    if (!screen.show(section)) break;
  }
  return fmt::format("{}\n", fmt::join(screen.finish(footer), "\n"));
}

}  // namespace pitlab::internal
