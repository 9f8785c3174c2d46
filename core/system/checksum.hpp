// Internal. The checksum of stored data: XXH3, mixed with a seed. Stored runs and tables hold its
// values, so it must never change.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace pitlab::internal {

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed);

// A checksum in 16 hexadecimal digits.
std::string digest_of(std::string_view bytes);
// The digest of a file's size, and of its first `max_bytes`. It is empty if the file is unreadable.
std::string file_digest(const std::filesystem::path& path, std::uintmax_t max_bytes = UINTMAX_MAX);

}  // namespace pitlab::internal
