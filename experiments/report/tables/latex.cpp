#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/tables/latex.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace pitlab::internal {
namespace {

// Lengths are in points of 10-point type. The text is 345 wide, less a paragraph's indent of 15.
constexpr double kTexPageWidth = 328;
constexpr double kSmallTypeScale = 0.86;
constexpr double kNarrowestTexColumn = 80;
constexpr double kWidestTexNumber = 150;
constexpr std::size_t kMostTexLines = 38;
constexpr std::size_t kLongestTexName = 120;

struct Glyph {
  std::string tex;
  double width;  // No less than it has in Computer Modern.
};

Glyph ascii_glyph(char c) {
  static const std::map<char, std::string> kNamed{{'\\', "backslash"},  {'~', "asciitilde"},
                                                  {'^', "asciicircum"}, {'<', "less"},
                                                  {'>', "greater"},     {'|', "bar"}};
  const auto among = [c](std::string_view set) { return set.find(c) != std::string_view::npos; };
  double width = among("MW") ? 10.3 : 8.4;
  if (c >= 'a' && c <= 'z' && !among("mw")) width = among("bdhknpquvxy") ? 5.6 : 5.1;
  if (among("0123456789")) width = 5.01;
  if (among("+-=")) width = 7.8;
  if (among(" ()fjrst")) width = 4;
  if (among(".,:il")) width = 2.8;
  if (kNamed.contains(c)) return {"\\text" + kNamed.at(c) + "{}", width};
  if (among("&%$#_{}")) return {{'\\', c}, width};
  // After a line's end these would be read as its options.
  return {among("[*") ? std::string{'{', c, '}'} : std::string(1, c), width};
}

Glyph glyph_of(const std::string& character) {
  // What the default font encoding can set.
  constexpr std::string_view kAccented =
      "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻ"
      "żŽž–—‘’“”";
  static const auto kSymbols = characters_of("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ×±≤≥∞→·…");
  static const auto kCommands = words(
      "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
      "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega times "
      "pm le ge infty to cdot ldots");
  if (character.size() == 1) return ascii_glyph(character[0]);
  if (kAccented.find(character) != std::string_view::npos) return {character, 10.3};
  if (const auto found = std::ranges::find(kSymbols, character); found != kSymbols.end())
    return {fmt::format("$\\{}$", kCommands[found - kSymbols.begin()]), 12};
  const std::u32string point = boost::locale::conv::utf_to_utf<char32_t>(character);
  return {fmt::format("{{[}}U+{:04X}]", static_cast<std::uint32_t>(point[0])), 60};
}

double glyph_width(const std::string& character) { return glyph_of(character).width; }

double tex_width(const std::string& text) {
  double width = 0;
  for (const std::string& character : characters_of(text)) width += glyph_width(character);
  return width;
}

std::string tex_escaped(const std::string& text) {
  const std::vector<std::string> characters = characters_of(text);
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
  std::vector<std::string> lines = broken_lines(text, width, " :,", glyph_width);
  std::ranges::transform(lines, lines.begin(), tex_escaped);
  return lines;
}

// Small type comes first, then names on several lines, and last the columns in several tabulars.
class TexLayout {
 public:
  explicit TexLayout(const Table& table) : grid_(cell_texts(table)), widths_(grid_[0].size()) {
    for (auto& line : grid_) {
      for (std::size_t i = 0; i < line.size(); ++i) {
        line[i] = elided(line[i], kLongestTexName);
        widths_[i] = std::max(widths_[i], tex_width(line[i]));
      }
    }
    small_ = excess() > 0;
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      if (aligns_right(grid_, i)) widths_[i] = std::min(widths_[i], kWidestTexNumber);
    }
    while (excess() > 0 && narrow_widest_text()) {
    }
  }

  [[nodiscard]] std::vector<std::string> tabulars(const std::string& title) const {
    std::vector<std::string> found;
    for (const std::vector<std::size_t>& columns : column_sets()) {
      const std::string head = head_of(title, columns);
      const std::string end = small_ ? "\\hline\n\\end{tabular}}\n" : "\\hline\n\\end{tabular}\n";
      std::string text = head;
      for (std::size_t row = 1; row < grid_.size(); ++row) {
        const std::string lines = row_of(row, columns);
        if (text != head &&
            static_cast<std::size_t>(std::ranges::count(text + lines, '\n')) > kMostTexLines)
          found.push_back(std::exchange(text, head) + end);
        text += lines;
      }
      found.push_back(text + end);
    }
    return found;
  }

 private:
  [[nodiscard]] double room() const { return kTexPageWidth / (small_ ? kSmallTypeScale : 1); }
  [[nodiscard]] double gap() const { return small_ ? 6 / kSmallTypeScale : 12; }
  [[nodiscard]] double excess() const {
    return std::accumulate(widths_.begin(), widths_.end(),
                           gap() * static_cast<double>(widths_.size())) -
           room();
  }

  bool narrow_widest_text() {
    double* widest = nullptr;
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      if (widths_[i] > (widest != nullptr ? *widest : kNarrowestTexColumn) &&
          !aligns_right(grid_, i))
        widest = &widths_[i];
    }
    if (widest != nullptr) *widest -= 4;
    return widest != nullptr;
  }

  // Each starts with the columns that name the row.
  [[nodiscard]] std::vector<std::vector<std::size_t>> column_sets() const {
    const std::size_t keys =
        widths_.size() > 1 && aligns_right(grid_, 0) && !aligns_right(grid_, 1) ? 2 : 1;
    std::vector<std::vector<std::size_t>> sets(1);
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      double used = widths_[i] + gap();
      for (const std::size_t column : sets.back()) used += widths_[column] + gap();
      if (used > room() && sets.back().size() > keys) {
        sets.push_back(sets.back());
        sets.back().resize(keys);
      }
      sets.back().push_back(i);
    }
    return sets;
  }

  [[nodiscard]] std::string head_of(const std::string& title,
                                    const std::vector<std::size_t>& columns) const {
    std::string text = small_ ? "{\\footnotesize\\setlength{\\tabcolsep}{3pt}%\n" : "";
    text += "\\begin{tabular}{";
    for (const std::size_t column : columns) text += aligns_right(grid_, column) ? 'r' : 'l';
    text += "}\n";
    for (const std::string& line : tex_lines(elided(title, kLongestTexName), room() - gap())) {
      if (!line.empty())
        text += fmt::format("\\multicolumn{{{}}}{{l}}{{{}}} \\\\\n", columns.size(), line);
    }
    return text + "\\hline\n" + row_of(0, columns) + "\\hline\n";
  }

  [[nodiscard]] std::string row_of(std::size_t row, const std::vector<std::size_t>& columns) const {
    constexpr std::size_t kMostCellLines = 12;
    TextGrid lines;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto parts = tex_lines(grid_[row][columns[i]], widths_[columns[i]]);
      const std::size_t count = std::min(parts.size(), kMostCellLines);
      lines.resize(std::max(lines.size(), count), std::vector<std::string>(columns.size()));
      for (std::size_t line = 0; line < count; ++line) lines[line][i] = parts[line];
      if (count < parts.size()) lines[count - 1][i] = "\\ldots";
    }
    std::string text;
    for (const auto& line : lines) text += fmt::to_string(fmt::join(line, " & ")) + " \\\\\n";
    return text;
  }

  TextGrid grid_;
  std::vector<double> widths_;
  bool small_ = false;
};

}  // namespace

std::vector<std::string> latex_tabulars(const Table& table, const std::string& title) {
  return TexLayout(table).tabulars(title);
}

std::string latex_floats(const Table& table, const std::string& caption, int& count) {
  // TeX can hold back only so many floats.
  constexpr int kFloatsAtOnce = 10;
  // Lines that were broken beforehand, since a name has no spaces to break at.
  const std::string lines = fmt::to_string(
      fmt::join(tex_lines(elided(caption, kLongestTexName), 270), R"(\protect\\{})"));
  std::string text;
  for (const std::string& tabular : latex_tabulars(table)) {
    text += fmt::format(
        "\\begin{{table}}[htbp]\n\\centering\n\\caption[]{{\\protect\\begin{{tabular}}[t]{{@{{}}l@{"
        "{}}}}{}\\protect\\end{{tabular}}}}\n"
        "\\label{{tab:pitlab-{}}}\n\\smallskip\n{}\\end{{table}}\n",
        lines, ++count, tabular);
    text += count % kFloatsAtOnce == 0 ? "\\clearpage\n" : "\n";
  }
  return text;
}

}  // namespace pitlab::internal
