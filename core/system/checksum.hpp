// Internal. The checksum of stored data: XXH3, mixed with a seed. Stored runs and tables hold its
// values, so it must never change.
#pragma once

#include <cstdint>
#include <string_view>

namespace pitlab::internal {

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed);

}  // namespace pitlab::internal
