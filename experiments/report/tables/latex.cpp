// Formats tables for pdflatex. They need no package, and fit a page of class `article`.
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace pitlab::internal {
namespace {

// Widths are in points, at 10-point type. The text is 345 wide, less a paragraph indent of 15.
constexpr double kTexPageWidth = 328;
constexpr double kSmallTypeScale = 0.86;
constexpr double kMinTexColumnWidth = 80;
constexpr double kMaxTexNumberWidth = 150;
constexpr int kMaxTexLines = 38;
constexpr std::size_t kMaxTexNameLength = 120;

struct Glyph {
  std::string tex;
  double width;  // An upper bound on the glyph's width in Computer Modern.
};

Glyph ascii_glyph(char c) {
  static const std::map<char, std::string> kNamed{{'\\', "backslash"},  {'~', "asciitilde"},
                                                  {'^', "asciicircum"}, {'<', "less"},
                                                  {'>', "greater"},     {'|', "bar"}};
  const auto is_one_of = [c](std::string_view set) {
    return set.find(c) != std::string_view::npos;
  };
  double width = is_one_of("MW") ? 10.3 : 8.4;
  if (c >= 'a' && c <= 'z' && !is_one_of("mw")) width = is_one_of("bdhknpquvxy") ? 5.6 : 5.1;
  if (is_one_of("0123456789")) width = 5.01;
  if (is_one_of("+-=")) width = 7.8;
  if (is_one_of(" ()fjrst")) width = 4;
  if (is_one_of(".,:il")) width = 2.8;
  if (kNamed.contains(c)) return {"\\text" + kNamed.at(c) + "{}", width};
  if (is_one_of("&%$#_{}")) return {{'\\', c}, width};
  // Without braces, LaTeX would read [ or * after a line break as an option of the break.
  return {is_one_of("[*") ? std::string{'{', c, '}'} : std::string(1, c), width};
}

Glyph glyph_of(const std::string& character) {
  // The non-ASCII characters that the default font encoding can typeset.
  constexpr std::string_view kAccented =
      "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻ"
      "żŽž—‘’“”";
  static const auto kSymbols = code_points("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ×±≤≥∞→·…");
  static const auto kCommands = words(
      "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
      "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega times "
      "pm le ge infty to cdot ldots");
  if (character.size() == 1) return ascii_glyph(character[0]);
  if (character == "–") return {"--", 5.01};
  if (kAccented.find(character) != std::string_view::npos) return {character, 10.3};
  if (const auto found = std::ranges::find(kSymbols, character); found != kSymbols.end())
    return {fmt::format("$\\{}$", kCommands[found - kSymbols.begin()]), 12};
  const std::u32string point = boost::locale::conv::utf_to_utf<char32_t>(character);
  return {fmt::format("{{[}}U+{:04X}]", static_cast<std::uint32_t>(point[0])), 60};
}

double glyph_width(const std::string& character) { return glyph_of(character).width; }

double tex_width(const std::string& text) {
  double width = 0;
  for (const std::string& character : code_points(text)) width += glyph_width(character);
  return width;
}

std::string tex_escaped(const std::string& text) {
  const std::vector<std::string> characters = code_points(text);
  std::string escaped;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const bool starts_word = i == 0 || characters[i - 1].find_first_of(" (=") == 0;
    const bool before_digit =
        i + 1 < characters.size() && characters[i + 1].find_first_of("0123456789") == 0;
    escaped +=
        characters[i] == "-" && starts_word && before_digit ? "$-$" : glyph_of(characters[i]).tex;
  }
  return escaped;
}

std::vector<std::string> tex_lines(const std::string& text, double width) {
  std::vector<std::string> lines = wrap_lines(text, width, " :,", glyph_width);
  std::ranges::transform(lines, lines.begin(), tex_escaped);
  return lines;
}

// Fits a table to the page: by small type, then by wrapping text, then by splitting the columns.
class TexLayout {
 public:
  TexLayout(const Table& table, std::size_t rows_per_entry)
      : grid_(cell_texts(table)), widths_(grid_[0].size()), rows_per_entry_(rows_per_entry) {
    for (auto& line : grid_) {
      for (std::size_t i = 0; i < line.size(); ++i) {
        line[i] = ellipsized(line[i], kMaxTexNameLength);
        widths_[i] = std::max(widths_[i], tex_width(line[i]));
      }
    }
    small_ = excess_width() > 0;
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      if (aligns_right(grid_, i)) widths_[i] = std::min(widths_[i], kMaxTexNumberWidth);
    }
    narrow_text_columns();
  }

  [[nodiscard]] std::vector<std::string> tabulars(const std::string& title) const {
    std::vector<std::string> found;
    for (const std::vector<std::size_t>& columns : column_sets()) {
      const std::string head = header_tex(title, columns);
      const std::string end = small_ ? "\\hline\n\\end{tabular}}\n" : "\\hline\n\\end{tabular}\n";
      std::string text = head;
      for (std::size_t row = 1; row < grid_.size(); row += rows_per_entry_) {
        const std::string lines =
            entry_tex(std::span(grid_).subspan(row, rows_per_entry_), columns);
        if (text != head && std::ranges::count(text + lines, '\n') > kMaxTexLines) {
          found.push_back(text + end);
          text = head;
        }
        text += lines;
      }
      found.push_back(text + end);
    }
    return found;
  }

 private:
  [[nodiscard]] double page_width() const { return kTexPageWidth / (small_ ? kSmallTypeScale : 1); }
  [[nodiscard]] double column_gap() const { return small_ ? 6 / kSmallTypeScale : 12; }
  [[nodiscard]] double excess_width() const {
    return std::accumulate(widths_.begin(), widths_.end(),
                           column_gap() * static_cast<double>(widths_.size())) -
           page_width();
  }

  void narrow_text_columns() {
    while (excess_width() > 0) {
      double* widest = nullptr;
      for (std::size_t i = 0; i < widths_.size(); ++i) {
        if (widths_[i] > (widest != nullptr ? *widest : kMinTexColumnWidth) &&
            !aligns_right(grid_, i))
          widest = &widths_[i];
      }
      if (widest == nullptr) return;
      *widest -= 4;
    }
  }

  // Splits the columns into sets that fit the page. Each set repeats the columns that name the row.
  [[nodiscard]] std::vector<std::vector<std::size_t>> column_sets() const {
    const std::size_t name_columns =
        widths_.size() > 1 && aligns_right(grid_, 0) && !aligns_right(grid_, 1) ? 2 : 1;
    std::vector<std::vector<std::size_t>> sets(1);
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      double used = widths_[i] + column_gap();
      for (const std::size_t column : sets.back()) used += widths_[column] + column_gap();
      if (used > page_width() && sets.back().size() > name_columns) {
        sets.push_back(sets.back());
        sets.back().resize(name_columns);
      }
      sets.back().push_back(i);
    }
    return sets;
  }

  [[nodiscard]] std::string header_tex(const std::string& title,
                                       const std::vector<std::size_t>& columns) const {
    std::string text = small_ ? "{\\footnotesize\\setlength{\\tabcolsep}{3pt}%\n" : "";
    text += "\\begin{tabular}{";
    for (const std::size_t column : columns) text += aligns_right(grid_, column) ? 'r' : 'l';
    text += "}\n";
    for (const std::string& line :
         tex_lines(ellipsized(title, kMaxTexNameLength), page_width() - column_gap())) {
      if (!line.empty())
        text += fmt::format("\\multicolumn{{{}}}{{l}}{{{}}} \\\\\n", columns.size(), line);
    }
    return text + "\\hline\n" + entry_tex(std::span(grid_).first(1), columns) + "\\hline\n";
  }

  [[nodiscard]] std::string entry_tex(std::span<const TextGrid::value_type> rows,
                                      const std::vector<std::size_t>& columns) const {
    constexpr std::size_t kMaxCellLines = 12;
    TextGrid lines;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      std::vector<std::string> parts;
      for (const auto& row : rows) {
        const std::string& cell = row[columns[i]];
        if (is_marked_best(cell) && aligns_right(grid_, columns[i])) {
          parts.push_back("\\textbf{" + tex_escaped(cell.substr(kBestMark.size())) + '}');
        } else if (parts.empty() || !cell.empty()) {
          std::ranges::move(tex_lines(cell, widths_[columns[i]]), std::back_inserter(parts));
        }
      }
      const std::size_t count = std::min(parts.size(), kMaxCellLines);
      lines.resize(std::max(lines.size(), count), std::vector<std::string>(columns.size()));
      for (std::size_t line = 0; line < count; ++line) lines[line][i] = parts[line];
      if (count < parts.size()) lines[count - 1][i] = "\\ldots";
    }
    std::string text;
    for (const auto& line : lines) text += fmt::format("{} \\\\\n", fmt::join(line, " & "));
    return text;
  }

  TextGrid grid_;
  std::vector<double> widths_;
  std::size_t rows_per_entry_;
  bool small_ = false;
};

}  // namespace

std::vector<std::string> latex_tabulars(const Table& table, const std::string& title,
                                        std::size_t rows_per_entry) {
  return TexLayout(table, rows_per_entry).tabulars(title);
}

std::string latex_floats(const Table& table, const std::string& caption, int& count,
                         std::size_t rows_per_entry) {
  // TeX can queue only a limited number of floats, so a \clearpage flushes them.
  constexpr int kMaxQueuedFloats = 10;
  constexpr double kCaptionWidth = 270;
  // The caption is wrapped here, because an agent's name has no spaces at which TeX could break it.
  const std::string lines = fmt::to_string(fmt::join(
      tex_lines(ellipsized(caption, kMaxTexNameLength), kCaptionWidth), R"(\protect\\{})"));
  std::string text;
  for (const std::string& tabular : latex_tabulars(table, /*title=*/"", rows_per_entry)) {
    ++count;
    text += fmt::format(
        "\\begin{{table}}[htbp]\n\\centering\n\\caption[]{{\\protect\\begin{{tabular}}[t]{{@{{}}l@{"
        "{}}}}{}\\protect\\end{{tabular}}}}\n"
        "\\label{{tab:pitlab-{}}}\n\\smallskip\n{}\\end{{table}}\n",
        lines, count, tabular);
    text += count % kMaxQueuedFloats == 0 ? "\\clearpage\n" : "\n";
  }
  return text;
}

}  // namespace pitlab::internal
