// Internal. Reads and writes the file of a solved Choko table. The file holds a checksummed zstd
// frame for each stream of each block, then the offsets at which the frames end, then a footer with
// the table's rules, key and summary and a checksum of the offsets and the footer.
#pragma once

#include <pitlab/agents/games/choko/tables/bitmap.hpp>
#include <pitlab/agents/games/choko/tables/table_key.hpp>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace pitlab::internal::choko {

// The three parts of a block. kWon is a bitmap with the attacker to move, and kLost one with the
// defender to move. kDistances is a bitmap of the wins that take more than one ply, followed by the
// distance minus one of each: all low bytes, then all high bytes if the table needs them. The
// distance of a loss is not stored, since it follows from the wins that its moves lead to.
enum class Stream : std::uint8_t { kWon, kLost, kDistances };
inline constexpr std::size_t kStreams = 3;

constexpr std::size_t frame_index(std::size_t block, Stream stream) {
  return kStreams * block + static_cast<std::size_t>(stream);
}

// A table's statistics, as stored in its footer. Counts are not reduced by symmetry.
struct TableSummary {
  std::int64_t wins = 0;    // With the attacker to move.
  std::int64_t losses = 0;  // With the defender to move.
  // Draws that would be decided, except that the next capture or placement is past the quiet limit.
  std::int64_t late_wins = 0;
  std::int64_t late_losses = 0;
  std::int32_t longest_win = 0;  // In plies to the next capture or placement.
  std::int32_t longest_loss = 0;
  std::int64_t longest_late_win = 0;
  Sticks longest_example{};  // A position with the longest win, late or not.
};

class DamagedTable : public std::runtime_error {
 public:
  explicit DamagedTable(const std::string& file)
      : std::runtime_error(file + " is damaged; delete it, and build it again with `pitlab solve`"),
        file_(file) {}

  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  std::string file_;
};

class TableWriter {
 public:
  explicit TableWriter(std::size_t blocks, int zstd_level = 1)
      : zstd_level_(zstd_level), frames_(kStreams * blocks) {}

  // Threads may set different blocks at once.
  void set(std::size_t block, Stream stream, std::string_view content);
  // Sets a block's three streams. bit_planes[i] holds bit i of each win's distance minus one.
  void encode(std::size_t block, const Bitmap& not_won, const Bitmap& lost,
              const std::vector<Bitmap>& bit_planes);
  std::string finish(const TableRules& rules, const TableKey& key, const TableSummary& summary);

 private:
  int zstd_level_;
  std::vector<std::string> frames_;
};

// Random access to bytes on disk or in memory. `name` is for error messages.
struct ByteSource {
  std::string name;
  std::size_t size = 0;
  std::function<std::string(std::size_t offset, std::size_t size)> read;

  // Does not copy `bytes`. They must outlive the source, or be kept alive by `owner`.
  static ByteSource in_memory(std::string name, std::string_view bytes,
                              const std::shared_ptr<const void>& owner = {});
};

// A thread-safe reader. Any method throws DamagedTable if the data that it reads fails a check.
class TableFile {
 public:
  TableFile(ByteSource bytes, const TableRules& rules, const TableKey& key);

  [[nodiscard]] const TableKey& key() const { return key_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const TableSummary& summary() const { return summary_; }
  [[nodiscard]] std::string content(std::size_t block, Stream stream) const;
  // Decompresses every stream of every block, and passes each to `visit`, on several threads.
  void for_each_content(const std::function<void(std::size_t, Stream, std::string)>& visit) const;
  void check_blocks() const {
    for_each_content([](std::size_t, Stream, const std::string&) {});
  }
  // The file without its frames. These bytes still open as a TableFile that has a summary.
  [[nodiscard]] std::string tail() const;

 private:
  ByteSource bytes_;
  TableKey key_;
  Layout layout_;
  TableSummary summary_;
  std::vector<std::uint32_t> frame_ends_;  // Byte offsets in the file, by frame_index.
};

}  // namespace pitlab::internal::choko
