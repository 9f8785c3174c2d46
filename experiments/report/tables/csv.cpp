#include <pitlab/experiments/report/tables/csv.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace pitlab::internal {
namespace {

char* write_quoted_if_needed(std::string_view text, char* at) {
  *std::copy(text.begin(), text.end(), at) = '\0';
  if (std::strcspn(at, ",\"\n\r") == text.size()) return at + text.size();
  *at++ = '"';
  for (const char c : text) at = std::fill_n(at, c == '"' ? 2 : 1, c);
  *at++ = '"';
  return at;
}

}  // namespace

void CsvWriter::prepare(std::string_view column, std::size_t bytes) {
  buffer_.resize(std::max(buffer_.size(), 2 * (used_ + bytes)));
  if (headed_) return;
  std::string name(2 * column.size() + 2, '\0');
  header_.append(name.data(), write_quoted_if_needed(column, name.data())) += ',';
}

CsvWriter& CsvWriter::add(std::string_view column, std::string_view text) {
  return end_cell(write_quoted_if_needed(text, room_for(column, 2 * text.size() + 3)));
}

CsvWriter& CsvWriter::add(const Row& row) {
  for (const auto& [column, cell] : row) add(column, cell_text(cell));
  return *this;
}

void CsvWriter::end_row() {
  constexpr std::size_t kChunkBytes = 64 << 10;
  buffer_[used_ - 1] = '\n';
  if (!std::exchange(headed_, true)) {
    header_.back() = '\n';
    file_.write(header_);
  }
  if (used_ >= kChunkBytes) file();
}

void CsvWriter::end_example() {
  end_row();
  used_ = 0;
}

AtomicFile& CsvWriter::file() {
  file_.write({buffer_.data(), std::exchange(used_, 0)});
  return file_;
}

}  // namespace pitlab::internal
