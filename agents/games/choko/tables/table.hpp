// Internal. Reads single entries of a solved Choko table.
#pragma once

#include <pitlab/agents/games/choko/tables/table_file.hpp>

#include <memory>

namespace pitlab::internal::choko {

// One stream of one block, decompressed.
class Block {
 public:
  Block() = default;
  Block(const TableFile& file, std::size_t block, Stream stream);

  [[nodiscard]] bool bit(const Address& at) const { return (word(at.word) >> at.bit & 1) != 0; }
  // Of a won position, in a block of distances.
  [[nodiscard]] int distance(const Address& at) const;

 private:
  [[nodiscard]] std::uint64_t word(std::size_t index) const;

  std::string bytes_;
  std::size_t words_ = 0;
  std::vector<std::uint32_t> bits_before_;  // For each chunk of a block of distances, and in all.
};

// Threads may share one.
struct Table {
  // A table that is kept `whole` is decompressed at once, and so checked.
  Table(TableFile solved, bool whole);

  TableFile file;
  std::vector<Block> blocks;
};

// The blocks that one thread read last. The tables must outlive it.
class BlockCache {
 public:
  explicit BlockCache(std::size_t bytes);

  // Valid until the next call.
  const Block& get(const Table& table, std::size_t block, Stream stream);
  // How many it has had to decompress.
  [[nodiscard]] std::uint64_t reads() const { return reads_; }

 private:
  struct Slot {
    const Table* table = nullptr;
    std::size_t index = 0;
    Block block;
  };

  std::vector<Slot> slots_;
  std::uint64_t reads_ = 0;
};

}  // namespace pitlab::internal::choko
