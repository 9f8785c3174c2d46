// Internal. An exact key as bytes, which have no alignment and so pack tightly into a table.
#pragma once

#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <cstring>

namespace pitlab::internal {

// A key of this size makes a table's entry 16 bytes, so that four fill a cache line.
struct [[gnu::packed]] Key96 {
  std::uint64_t low;
  std::uint32_t high;
};

template <std::size_t kBytes>
struct PackedKey {
  std::array<char, kBytes> bytes;

  // Padding could differ between two copies of one position. That would cost hits, but no more.
  template <class Key>
  static PackedKey of(Key key) {
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&key);
#endif
    return std::bit_cast<PackedKey>(key);
  }

  bool operator==(const PackedKey& other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), kBytes) == 0;
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t hash = 0;
    for (std::size_t at = 0; at < kBytes; at += 16)
      hash = hash_words(hash + word(at), word(at + 8));
    return hash;
  }

 private:
  // The eight bytes from `at`, with zeros beyond the end.
  [[nodiscard]] std::uint64_t word(std::size_t at) const {
    std::uint64_t word = 0;
    if (at < kBytes) std::memcpy(&word, &bytes[at], std::min<std::size_t>(8, kBytes - at));
    return word;
  }
};

}  // namespace pitlab::internal
