#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/checksum.hpp>

#include <fmt/format.h>

#include <fstream>

#define XXH_INLINE_ALL
// GCC 12 takes its own AVX-512 intrinsics for uninitialized.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <xxhash.h>
#pragma GCC diagnostic pop

namespace pitlab::internal {

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed) {
  return combine(seed, XXH3_64bits(bytes.data(), bytes.size()));
}

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", checksum_of(bytes, /*seed=*/0));
}

std::string file_digest(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::error_code error;
  std::uint64_t sum = file_size(path, error);
  if (error) return {};
  std::ifstream file(path, std::ios::binary);
  std::string chunk(1 << 16, '\0');
  for (std::uintmax_t done = 0; done < max_bytes; done += chunk.size()) {
    file.read(chunk.data(), std::ssize(chunk));
    sum = checksum_of({chunk.data(), static_cast<std::size_t>(file.gcount())}, sum);
    if (file.eof()) break;
    if (!file) return {};
  }
  return fmt::format("{:016x}", sum);
}

}  // namespace pitlab::internal
