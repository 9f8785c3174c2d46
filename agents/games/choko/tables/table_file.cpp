#include <pitlab/agents/games/choko/tables/table_file.hpp>

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>
#include <zstd.h>

#include <cstring>
#include <memory>
#include <utility>

namespace pitlab::internal::choko {
namespace {

using TableName = std::array<std::int32_t, 6>;

struct Footer {
  TableName name;
  TableSummary summary;
  std::uint64_t checksum;
};
static_assert(std::has_unique_object_representations_v<Footer>);

// A block's bits, and two bytes for each.
constexpr std::size_t kLargestContent = kBlockChunks * (sizeof(Chunk) + 2 * kChunkSlots);

Footer footer_for(const TableRules& rules, const TableKey& key, const TableSummary& summary,
                  const std::vector<std::uint32_t>& ends) {
  Footer footer{{static_cast<int>(rules.double_capture), static_cast<int>(rules.blocked_loses),
                 rules.quiet_limit, key.hand, key.sticks[0], key.sticks[1]},
                summary,
                XXH64(ends.data(), ends.size() * sizeof ends[0], 0)};
  footer.checksum = XXH64(&footer, sizeof footer, 0);
  return footer;
}

}  // namespace

void TableWriter::set(std::size_t block, Stream stream, std::string_view content) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  thread_local std::string buffer(ZSTD_compressBound(kLargestContent), '\0');
  // In a one-sided table, block after block is the same.
  thread_local std::array<std::tuple<int, std::string, std::string>, kStreams> latest;
  auto& [level, plain, frame] = latest[static_cast<std::size_t>(stream)];
  if (level != level_ || plain != content) {
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level_);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t size =
        ZSTD_compress2(context.get(), buffer.data(), buffer.size(), content.data(), content.size());
    if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
    level = level_;
    plain = content;
    frame.assign(buffer, 0, size);
  }
  frames_[kStreams * block + static_cast<std::size_t>(stream)] = frame;
}

std::string TableWriter::finish(const TableRules& rules, const TableKey& key,
                                const TableSummary& summary) {
  std::vector<std::uint32_t> ends;
  std::size_t size = 0;
  for (const std::string& frame : frames_) ends.push_back(size += frame.size());
  if (size != ends.back()) throw std::length_error("a Choko table is larger than 4 GB");
  const Footer footer = footer_for(rules, key, summary, ends);
  std::string bytes;
  bytes.reserve(size + ends.size() * sizeof ends[0] + sizeof footer);
  for (std::string& frame : frames_) bytes += std::exchange(frame, {});
  bytes.append(reinterpret_cast<const char*>(ends.data()), ends.size() * sizeof ends[0]);
  bytes.append(reinterpret_cast<const char*>(&footer), sizeof footer);
  return bytes;
}

ByteSource ByteSource::of(std::string name, std::string_view bytes,
                          const std::shared_ptr<const void>& owner) {
  return {std::move(name), bytes.size(), [bytes, owner](std::size_t offset, std::size_t size) {
            return std::string(bytes.substr(std::min(offset, bytes.size()), size));
          }};
}

TableFile::TableFile(ByteSource bytes, const TableRules& rules, const TableKey& key)
    : bytes_(std::move(bytes)),
      key_(key),
      layout_(key.sticks),
      ends_(kStreams * layout_.block_count()) {
  const std::size_t index_size = ends_.size() * sizeof ends_[0];
  const std::string last = tail();
  if (last.size() != index_size + sizeof(Footer)) throw DamagedTable(bytes_.name);
  Footer found{};
  std::memcpy(ends_.data(), last.data(), index_size);
  std::memcpy(&found, last.data() + index_size, sizeof found);
  const Footer expected = footer_for(rules, key, found.summary, ends_);
  if (found.name != expected.name || found.checksum != expected.checksum)
    throw DamagedTable(bytes_.name);
  summary_ = found.summary;
}

std::string TableFile::tail() const {
  const std::size_t size = std::min(bytes_.size, ends_.size() * sizeof ends_[0] + sizeof(Footer));
  return bytes_.read(bytes_.size - size, size);
}

std::string TableFile::content(std::size_t block, Stream stream) const {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const std::size_t index = kStreams * block + static_cast<std::size_t>(stream);
  const std::size_t first = index == 0 ? 0 : ends_[index - 1];
  const std::string frame = bytes_.read(first, ends_[index] - first);
  const std::size_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kLargestContent || size < layout_.block(block).chunks() * sizeof(Chunk))
    throw DamagedTable(bytes_.name);
  thread_local std::array<std::pair<std::string, std::string>, kStreams> latest;
  auto& [known, content] = latest[static_cast<std::size_t>(stream)];
  if (frame == known) return content;
  known.clear();
  content.resize(size);
  if (ZSTD_decompressDCtx(context.get(), content.data(), size, frame.data(), frame.size()) != size)
    throw DamagedTable(bytes_.name);
  known = frame;
  return content;
}

}  // namespace pitlab::internal::choko
