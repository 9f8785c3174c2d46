#include <pitlab/experiments/report/tables/csv.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace pitlab::internal {
namespace {

constexpr auto kNeedsQuotes = [] {
  std::array<std::uint8_t, 256> table{};
  for (const unsigned char c : {',', '"', '\n', '\r'}) table[c] = 1;
  return table;
}();

// Returns the end of what it wrote. `out` needs room for twice the text's length, and two quotes.
char* write_quoted_if_needed(std::string_view text, char* out) {
  // A loop without branches is quicker than a library's search for cells that are so short.
  std::uint8_t needs_quotes = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    out[i] = text[i];
    needs_quotes |= kNeedsQuotes[static_cast<unsigned char>(text[i])];
  }
  if (needs_quotes == 0) return out + text.size();
  *out++ = '"';
  for (const char c : text) out = std::fill_n(out, c == '"' ? 2 : 1, c);
  *out++ = '"';
  return out;
}

}  // namespace

void CsvWriter::grow_and_add_column(std::string_view column, std::size_t bytes) {
  buffer_.resize(std::max(buffer_.size(), 2 * (used_ + bytes)));
  if (header_written_) return;
  std::string name(2 * column.size() + 2, '\0');
  header_.append(name.data(), write_quoted_if_needed(column, name.data())) += ',';
}

CsvWriter& CsvWriter::add(std::string_view column, std::string_view text) {
  return end_cell(write_quoted_if_needed(text, reserve_cell(column, 2 * text.size() + 3)));
}

CsvWriter& CsvWriter::add_margin(std::string_view column, std::optional<double> margin) {
  if (!margin) return add(column, "");
  const auto whole = static_cast<std::int64_t>(*margin);
  return static_cast<double>(whole) == *margin ? add(column, whole)
                                               : add(Row(std::string(column), *margin));
}

CsvWriter& CsvWriter::add(const Row& row) {
  for (const auto& [column, cell] : row) add(column, cell_text(cell));
  return *this;
}

void CsvWriter::end_row() {
  constexpr std::size_t kChunkBytes = 64 << 10;
  buffer_[used_ - 1] = '\n';
  if (!header_written_) {
    header_written_ = true;
    header_.back() = '\n';
    file_.write(header_);
  }
  if (used_ >= kChunkBytes) flush();
}

void CsvWriter::end_header_only() {
  end_row();
  used_ = 0;
}

AtomicFile& CsvWriter::flush() {
  file_.write({buffer_.data(), std::exchange(used_, 0)});
  return file_;
}

}  // namespace pitlab::internal
