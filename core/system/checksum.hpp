// Internal. Stored runs depend on its values.
#pragma once

#include <cstdint>
#include <string_view>

namespace pitlab::internal {

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed);

}  // namespace pitlab::internal
