#include <pitlab/agents/games/choko/tables/table_file.hpp>
#include <pitlab/core/kernels/bits.hpp>
#include <pitlab/core/system/parallel.hpp>

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>
#include <zstd.h>

#include <cstring>
#include <span>
#include <utility>

namespace pitlab::internal::choko {
namespace {

struct Footer {
  std::array<std::int32_t, 6> identity;  // The fields of TableRules and TableKey.
  TableSummary summary;
  std::uint64_t checksum;
};
static_assert(std::has_unique_object_representations_v<Footer>);

// The largest stream is a block's bitmap followed by a two-byte distance for each position.
constexpr std::size_t kLargestContent = kBlockChunks * (sizeof(Chunk) + 2 * kChunkColumns);

Footer footer_for(const TableRules& rules, const TableKey& key, const TableSummary& summary,
                  const std::vector<std::uint32_t>& frame_ends) {
  Footer footer{{static_cast<int>(rules.double_capture), static_cast<int>(rules.blocked_loses),
                 rules.quiet_limit, key.hand, key.sticks[0], key.sticks[1]},
                summary,
                XXH64(frame_ends.data(), frame_ends.size() * sizeof frame_ends[0], 0)};
  footer.checksum = XXH64(&footer, sizeof footer, 0);
  return footer;
}

std::string_view bytes_of(const RowRange& rows, const Chunk* chunks) {
  return {reinterpret_cast<const char*>(chunks), rows.chunks() * sizeof(Chunk)};
}

// Appends a byte for each position in `long_wins`, made of its bits in up to eight `bit_planes`.
void append_bytes(std::string& content, std::span<const Chunk> long_wins,
                  std::span<const Chunk*> bit_planes) {
  constexpr std::uint64_t kLowBits = 0x0101010101010101;
  for (std::size_t chunk = 0; chunk < long_wins.size(); ++chunk) {
    if (!any_bit(long_wins[chunk])) continue;
    // Byte j of word w of bytes[i] belongs to bit 8j + i of word w.
    std::array<Chunk, 8> bytes{};
    for (std::size_t plane = 0; plane < bit_planes.size(); ++plane) {
      for (int i = 0; i < 8; ++i) bytes[i] |= (bit_planes[plane][chunk] >> i & kLowBits) << plane;
    }
    std::array<char, kChunkColumns> picked;
    std::size_t count = 0;
    for (int word = 0; word < kSymmetries; ++word) {
      for_each_bit(long_wins[chunk][word], [&](int bit) {
        picked[count++] = static_cast<char>(bytes[bit % 8][word] >> (bit & ~7));
      });
    }
    content.append(picked.data(), count);
  }
}

// Encodes one block's Stream::kDistances.
std::string encode_distances(const RowRange& rows, const std::vector<Bitmap>& bitmaps) {
  const Slice& slice = *rows.slice;
  std::vector<const Chunk*> bit_planes;
  bit_planes.reserve(bitmaps.size());
  for (const Bitmap& bitmap : bitmaps) bit_planes.push_back(bitmap.row(slice, rows.first));
  std::array<Chunk, kBlockChunks> long_wins;
  for (std::size_t chunk = 0; chunk < rows.chunks(); ++chunk) {
    long_wins[chunk] = Chunk{};
    for (const Chunk* plane : bit_planes) long_wins[chunk] |= plane[chunk];
    long_wins[chunk] &= slice.fillings->distinct[chunk % slice.width];
  }
  std::string content(bytes_of(rows, long_wins.data()));
  for (std::size_t first = 0; first < bit_planes.size(); first += 8) {
    append_bytes(
        content, std::span(long_wins).first(rows.chunks()),
        std::span(bit_planes).subspan(first, std::min<std::size_t>(8, bit_planes.size() - first)));
  }
  return content;
}

}  // namespace

void TableWriter::encode(std::size_t block, const Bitmap& not_won, const Bitmap& lost,
                         const std::vector<Bitmap>& bit_planes) {
  const RowRange rows = lost.layout().block(block);
  std::array<Chunk, kBlockChunks> won;
  std::memcpy(won.data(), not_won.row(*rows.slice, rows.first), rows.chunks() * sizeof(Chunk));
  complement(rows, won.data());
  set(block, Stream::kWon, bytes_of(rows, won.data()));
  set(block, Stream::kLost, bytes_of(rows, lost.row(*rows.slice, rows.first)));
  set(block, Stream::kDistances, encode_distances(rows, bit_planes));
}

void TableWriter::set(std::size_t block, Stream stream, std::string_view content) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  thread_local std::string buffer(ZSTD_compressBound(kLargestContent), '\0');
  // When one side is far ahead, consecutive blocks are often equal, so the last frame is reused.
  thread_local std::array<std::tuple<int, std::string, std::string>, kStreams> latest;
  auto& [level, plain, frame] = latest[static_cast<std::size_t>(stream)];
  if (level != zstd_level_ || plain != content) {
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, zstd_level_);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const std::size_t size =
        ZSTD_compress2(context.get(), buffer.data(), buffer.size(), content.data(), content.size());
    if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
    level = zstd_level_;
    plain = content;
    frame.assign(buffer, 0, size);
  }
  frames_[frame_index(block, stream)] = frame;
}

std::string TableWriter::finish(const TableRules& rules, const TableKey& key,
                                const TableSummary& summary) {
  std::vector<std::uint32_t> frame_ends;
  std::size_t size = 0;
  for (const std::string& frame : frames_) {
    size += frame.size();
    frame_ends.push_back(size);
  }
  if (size != frame_ends.back()) throw std::length_error("a Choko table is larger than 4 GB");
  const Footer footer = footer_for(rules, key, summary, frame_ends);
  std::string bytes;
  bytes.reserve(size + frame_ends.size() * sizeof frame_ends[0] + sizeof footer);
  for (std::string& frame : frames_) bytes += std::exchange(frame, {});
  bytes.append(reinterpret_cast<const char*>(frame_ends.data()),
               frame_ends.size() * sizeof frame_ends[0]);
  bytes.append(reinterpret_cast<const char*>(&footer), sizeof footer);
  return bytes;
}

ByteSource ByteSource::in_memory(std::string name, std::string_view bytes,
                                 const std::shared_ptr<const void>& owner) {
  return {std::move(name), bytes.size(), [bytes, owner](std::size_t offset, std::size_t size) {
            return std::string(bytes.substr(std::min(offset, bytes.size()), size));
          }};
}

TableFile::TableFile(ByteSource bytes, const TableRules& rules, const TableKey& key)
    : bytes_(std::move(bytes)),
      key_(key),
      layout_(key.sticks),
      frame_ends_(kStreams * layout_.block_count()) {
  const std::size_t index_size = frame_ends_.size() * sizeof frame_ends_[0];
  const std::string last = tail();
  if (last.size() != index_size + sizeof(Footer)) throw DamagedTable(bytes_.name);
  Footer found{};
  std::memcpy(frame_ends_.data(), last.data(), index_size);
  std::memcpy(&found, last.data() + index_size, sizeof found);
  const Footer expected = footer_for(rules, key, found.summary, frame_ends_);
  if (found.identity != expected.identity || found.checksum != expected.checksum)
    throw DamagedTable(bytes_.name);
  summary_ = found.summary;
}

std::string TableFile::tail() const {
  const std::size_t size =
      std::min(bytes_.size, frame_ends_.size() * sizeof frame_ends_[0] + sizeof(Footer));
  return bytes_.read(bytes_.size - size, size);
}

std::string TableFile::content(std::size_t block, Stream stream) const {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const std::size_t index = frame_index(block, stream);
  const std::size_t first = index == 0 ? 0 : frame_ends_[index - 1];
  const std::string frame = bytes_.read(first, frame_ends_[index] - first);
  const std::size_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kLargestContent || size < layout_.block(block).chunks() * sizeof(Chunk))
    throw DamagedTable(bytes_.name);
  // Consecutive frames are often equal, so the last result is reused.
  thread_local std::array<std::pair<std::string, std::string>, kStreams> latest;
  auto& [last_frame, content] = latest[static_cast<std::size_t>(stream)];
  if (frame == last_frame) return content;
  last_frame.clear();
  content.resize(size);
  if (ZSTD_decompressDCtx(context.get(), content.data(), size, frame.data(), frame.size()) != size)
    throw DamagedTable(bytes_.name);
  last_frame = frame;
  return content;
}

void TableFile::for_each_content(
    const std::function<void(std::size_t, Stream, std::string)>& visit) const {
  parallel_for(layout_.block_count(), [&](std::size_t block, int /*thread*/) {
    for (const Stream stream : {Stream::kWon, Stream::kLost, Stream::kDistances})
      visit(block, stream, content(block, stream));
  });
}

}  // namespace pitlab::internal::choko
