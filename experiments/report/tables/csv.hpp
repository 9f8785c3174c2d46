// Internal. Writes rows as they come. The first gives the header, and the file appears on commit.
#pragma once

#include <pitlab/core/system/files.hpp>
#include <pitlab/experiments/report/tables/table.hpp>

#include <charconv>

namespace pitlab::internal {

class CsvWriter {
 public:
  explicit CsvWriter(const std::filesystem::path& path) : file_(path) {}

  // Cell by cell, for tables with a row a game.
  CsvWriter& add(std::string_view column, std::string_view text);
  CsvWriter& add(std::string_view column, std::int64_t number) {
    constexpr std::size_t kLongest = 21;
    char* at = room_for(column, kLongest);
    return end_cell(std::to_chars(at, at + kLongest, number).ptr);
  }
  void end_row();

  CsvWriter& add(const Row& row);
  // Ends a row that was only there to give the header, for a table that may stay empty.
  void end_example();
  // The file, with all that was written.
  AtomicFile& file();

 private:
  char* room_for(std::string_view column, std::size_t bytes) {
    if (!headed_ || used_ + bytes >= buffer_.size()) [[unlikely]]
      prepare(column, bytes);
    return &buffer_[used_];
  }

  CsvWriter& end_cell(char* end) {
    *end = ',';
    used_ = end + 1 - buffer_.data();
    return *this;
  }

  void prepare(std::string_view column, std::size_t bytes);

  AtomicFile file_;
  bool headed_ = false;
  std::string header_;
  std::string buffer_;
  std::size_t used_ = 0;
};

}  // namespace pitlab::internal
