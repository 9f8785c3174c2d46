// Internal. A buffered CSV writer. The column names of the first row become the header.
#pragma once

#include <pitlab/core/system/files.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <charconv>

namespace pitlab::internal {

class CsvWriter {
 public:
  explicit CsvWriter(const std::filesystem::path& path) : file_(path) {}

  // Adds one cell. This is faster than building a Row, for tables with a row for every game.
  CsvWriter& add(std::string_view column, std::string_view text);
  CsvWriter& add(std::string_view column, std::int64_t number) {
    constexpr std::size_t kMaxBytes = 21;
    char* out = reserve_cell(column, kMaxBytes);
    return end_cell(std::to_chars(out, out + kMaxBytes, number).ptr);
  }
  // A margin is whole or a half, and an empty one leaves the cell empty.
  CsvWriter& add_margin(std::string_view column, std::optional<double> margin);
  CsvWriter& add(const Row& row);

  void end_row();
  // Like end_row, but writes only the row's column names, so that an empty table has a header.
  void end_header_only();
  // Empties the buffer into the file, and returns the file for the caller to commit.
  AtomicFile& flush();

 private:
  char* reserve_cell(std::string_view column, std::size_t bytes) {
    if (!header_written_ || used_ + bytes >= buffer_.size()) [[unlikely]]
      grow_and_add_column(column, bytes);
    return &buffer_[used_];
  }

  CsvWriter& end_cell(char* end) {
    *end = ',';
    used_ = end + 1 - buffer_.data();
    return *this;
  }

  void grow_and_add_column(std::string_view column, std::size_t bytes);

  AtomicFile file_;
  bool header_written_ = false;
  std::string header_;
  std::string buffer_;
  std::size_t used_ = 0;  // The bytes of `buffer_` that are filled.
};

}  // namespace pitlab::internal
