// Internal. A solved Choko table as bytes: zstd frames with checksums, three for each block, then
// the frames' ends, then a footer with the table's name, its summary and a checksum of those.
#pragma once

#include <pitlab/agents/games/choko/tables/plane.hpp>
#include <pitlab/agents/games/choko/tables/table_key.hpp>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace pitlab::internal::choko {

// kWon has the attacker to move and kLost the defender. kDistances has a bit for each win that
// takes more than one ply, then for each of those the plies less one: the low bytes, and the high
// bytes if the table needs them. A loss's distance follows from the wins that it leads to.
enum class Stream : std::uint8_t { kWon, kLost, kDistances };
inline constexpr std::size_t kStreams = 3;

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
  explicit TableWriter(std::size_t blocks, int level = 1)
      : level_(level), frames_(kStreams * blocks) {}

  // Threads may set different blocks at once.
  void set(std::size_t block, Stream stream, std::string_view content);
  std::string finish(const TableRules& rules, const TableKey& key, const TableSummary& summary);

 private:
  int level_;
  std::vector<std::string> frames_;
};

struct ByteSource {
  std::string name;
  std::size_t size = 0;
  std::function<std::string(std::size_t offset, std::size_t size)> read;

  static ByteSource of(std::string name, std::string_view bytes,
                       const std::shared_ptr<const void>& owner = {});
};

// Threads may share one. It throws DamagedTable, from any method, on what fails a check.
class TableFile {
 public:
  TableFile(ByteSource bytes, const TableRules& rules, const TableKey& key);

  [[nodiscard]] const TableKey& key() const { return key_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const TableSummary& summary() const { return summary_; }
  [[nodiscard]] std::string content(std::size_t block, Stream stream) const;
  // All but the frames. It opens as a TableFile, for its summary.
  [[nodiscard]] std::string tail() const;

 private:
  ByteSource bytes_;
  TableKey key_;
  Layout layout_;
  TableSummary summary_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace pitlab::internal::choko
