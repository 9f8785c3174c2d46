#include <pitlab/agents/games/choko/tables/outcomes.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <atomic>
#include <cstring>

namespace pitlab::internal::choko {
namespace {

std::string_view bytes_of(const Rows& rows, const Chunk* chunks) {
  return {reinterpret_cast<const char*>(chunks), rows.chunks() * sizeof(Chunk)};
}

// A byte of up to eight binary digits for each bit of `slow`.
void append_bytes(std::string& content, std::span<const Chunk> slow,
                  std::span<const Chunk*> digits) {
  constexpr std::uint64_t kLowBits = 0x0101010101010101;
  for (std::size_t chunk = 0; chunk < slow.size(); ++chunk) {
    if (!any_bit(slow[chunk])) continue;
    // Byte j of word w of bytes[i] belongs to bit 8j + i of word w.
    std::array<Chunk, 8> bytes{};
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
      for (int i = 0; i < 8; ++i) bytes[i] |= (digits[digit][chunk] >> i & kLowBits) << digit;
    }
    std::array<char, kChunkSlots> picked;
    std::size_t count = 0;
    for (int word = 0; word < kSymmetries; ++word) {
      for_each_bit(slow[chunk][word], [&](int bit) {
        picked[count++] = static_cast<char>(bytes[bit % 8][word] >> (bit & ~7));
      });
    }
    content.append(picked.data(), count);
  }
}

std::string distances_of(const Rows& rows, const std::vector<Plane>& planes) {
  const Part& part = *rows.part;
  std::vector<const Chunk*> digits;
  digits.reserve(planes.size());
  for (const Plane& plane : planes) digits.push_back(plane.row(part, rows.first));
  std::array<Chunk, kBlockChunks> slow;
  for (std::size_t chunk = 0; chunk < rows.chunks(); ++chunk) {
    slow[chunk] = Chunk{};
    for (const Chunk* digit : digits) slow[chunk] |= digit[chunk];
    slow[chunk] &= part.fillings->distinct[chunk % part.width];
  }
  std::string content(bytes_of(rows, slow.data()));
  for (std::size_t first = 0; first < digits.size(); first += 8) {
    append_bytes(content, std::span(slow).first(rows.chunks()),
                 std::span(digits).subspan(first, std::min<std::size_t>(8, digits.size() - first)));
  }
  return content;
}

}  // namespace

std::int64_t positions_in(const Stripes& stripes, const Plane& plane, bool set) {
  const std::uint64_t flip = set ? 0 : ~std::uint64_t{0};
  const Geometry& geometry = Geometry::get();
  std::atomic<std::int64_t> total = 0;
  stripes.for_each([&](const Rows& rows) {
    const Part& part = *rows.part;
    std::int64_t sum = 0;
    for (std::uint32_t row = rows.first; row < rows.end; ++row) {
      std::int64_t bits = 0;
      for (int chunk = 0; chunk < part.width; ++chunk) {
        const Chunk counted = (plane.row(part, row)[chunk] ^ flip) & part.fillings->distinct[chunk];
        if (!any_bit(counted)) continue;
        for (int word = 0; word < kSymmetries; ++word) bits += std::popcount(counted[word]);
      }
      if (bits > 0)
        sum += bits * geometry.place_of(geometry.code_of(stripes.rings(part)[row])).weight;
    }
    total += sum;
  });
  return total;
}

TableWriter encode_planes(const Stripes& stripes, const Plane& unwon, const Plane& lost,
                          const std::vector<Plane>& digits) {
  TableWriter writer(stripes.layout().block_count());
  stripes.for_each_block([&](std::size_t block, const Rows& rows) {
    std::array<Chunk, kBlockChunks> won;
    std::memcpy(won.data(), unwon.row(*rows.part, rows.first), rows.chunks() * sizeof(Chunk));
    complement(rows, won.data());
    writer.set(block, Stream::kWon, bytes_of(rows, won.data()));
    writer.set(block, Stream::kLost, bytes_of(rows, lost.row(*rows.part, rows.first)));
    writer.set(block, Stream::kDistances, distances_of(rows, digits));
  });
  return writer;
}

}  // namespace pitlab::internal::choko
