#include <pitlab/core/rng.hpp>
#include <pitlab/core/system/checksum.hpp>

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

}  // namespace pitlab::internal
