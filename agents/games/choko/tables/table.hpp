// Internal. Reads single entries of a solved Choko table, through a cache of decompressed blocks.
#pragma once

#include <pitlab/agents/games/choko/tables/table_file.hpp>

#include <atomic>

namespace pitlab::internal::choko {

// One stream of one block, decompressed.
class Block {
 public:
  Block() = default;
  Block(const TableFile& file, std::size_t block, Stream stream);

  [[nodiscard]] bool bit(const Address& at) const { return (word(at.word) >> at.bit & 1) != 0; }
  // The plies from a won position to the next capture or placement. Needs Stream::kDistances.
  [[nodiscard]] int distance(const Address& at) const;

 private:
  [[nodiscard]] std::uint64_t word(std::size_t index) const;

  std::string bytes_;
  std::size_t words_ = 0;
  // For Stream::kDistances: the number of set bits before each chunk, and lastly their total.
  std::vector<std::uint32_t> bits_before_;
};

// A block that is decompressed when it is first read.
class KeptBlock {
 public:
  ~KeptBlock() { delete block_.load(); }
  const Block& get(const TableFile& file, std::size_t block, Stream stream) const;

 private:
  mutable std::atomic<const Block*> block_ = nullptr;
};

// A table that is ready for probing. Threads may share it.
struct Table {
  explicit Table(TableFile solved) : file(std::move(solved)) {}
  // From now on, each block stays decompressed once any thread has read it.
  void keep_blocks() { blocks = std::vector<KeptBlock>(kStreams * file.layout().block_count()); }

  TableFile file;
  std::vector<KeptBlock> blocks;  // Empty unless keep_blocks was called.
};

// One thread's set-associative LRU cache of decompressed blocks. The tables must outlive it.
class BlockCache {
 public:
  explicit BlockCache(std::size_t bytes);

  // The reference is valid until the next call.
  const Block& get(const Table& table, std::size_t block, Stream stream);
  [[nodiscard]] std::uint64_t misses() const { return misses_; }

 private:
  struct Slot {
    const Table* table = nullptr;
    std::size_t index = 0;
    Block block;
  };

  std::vector<Slot> slots_;
  std::uint64_t misses_ = 0;
};

}  // namespace pitlab::internal::choko
