#include <pitlab/agents/games/choko/tables/table.hpp>
#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/system/interrupt.hpp>

#include <algorithm>
#include <cstring>

namespace pitlab::internal::choko {

Block::Block(const TableFile& file, std::size_t block, Stream stream)
    : bytes_(file.content(block, stream)),
      words_(kSymmetries * file.layout().block(block).chunks()) {
  // Most blocks of most tables are empty, and then cost no memory.
  static const std::string kEmpty(kBlockChunks * sizeof(Chunk), '\0');
  if (kEmpty.starts_with(bytes_)) {
    std::string().swap(bytes_);
    words_ = 0;
  }
  if (stream != Stream::kDistances) return;
  std::uint32_t bits = 0;
  for (std::size_t index = 0; index < words_; ++index) {
    if (index % kSymmetries == 0) bits_before_.push_back(bits);
    bits += std::popcount(word(index));
  }
  bits_before_.push_back(bits);
}

std::uint64_t Block::word(std::size_t index) const {
  std::uint64_t bits = 0;
  if (index < words_) std::memcpy(&bits, &bytes_[sizeof bits * index], sizeof bits);
  return bits;
}

int Block::distance(const Address& at) const {
  if (!bit(at)) return 1;
  std::size_t earlier_wins = bits_before_[at.word / kSymmetries] +
                             std::popcount(word(at.word) & ((std::uint64_t{1} << at.bit) - 1));
  for (std::size_t index = at.word - at.word % kSymmetries; index < at.word; ++index)
    earlier_wins += std::popcount(word(index));
  const std::size_t low = sizeof(std::uint64_t) * words_ + earlier_wins;
  const std::size_t high = low + bits_before_.back();
  return 1 + static_cast<std::uint8_t>(bytes_.at(low)) +
         (high < bytes_.size() ? 256 * static_cast<std::uint8_t>(bytes_[high]) : 0);
}

const Block& KeptBlock::get(const TableFile& file, std::size_t block, Stream stream) const {
  const Block* kept = block_.load(std::memory_order_acquire);
  if (kept != nullptr) [[likely]]
    return *kept;
  auto read = std::make_unique<const Block>(file, block, stream);
  // If another thread was quicker, `kept` becomes its block.
  return block_.compare_exchange_strong(kept, read.get()) ? *read.release() : *kept;
}

BlockCache::BlockCache(std::size_t bytes)
    : slots_(std::clamp<std::size_t>(bytes / (2 * kBlockChunks * sizeof(Chunk)), 1, 4096)) {}

const Block& BlockCache::get(const Table& table, std::size_t block, Stream stream) {
  const std::size_t index = frame_index(block, stream);
  if (!table.blocks.empty()) return table.blocks[index].get(table.file, block, stream);
  const TableKey& key = table.file.key();
  const int table_id = kHoles * (kHoles * key.hand + key.sticks[0]) + key.sticks[1];
  // Each set is ordered by most recent use. A direct-mapped cache would thrash on collisions.
  const std::size_t ways = std::min<std::size_t>(8, slots_.size());
  const auto set = std::span(slots_).subspan(
      ways * hash_to_index(hash_words(table_id, index), slots_.size() / ways), ways);
  auto found = std::ranges::find_if(
      set, [&](const Slot& slot) { return slot.table == &table && slot.index == index; });
  if (found == set.end()) {
    found = std::prev(set.end());
    *found = {&table, index, Block(table.file, block, stream)};
    ++misses_;
  }
  std::rotate(set.begin(), found, found + 1);
  return set.front().block;
}

}  // namespace pitlab::internal::choko
