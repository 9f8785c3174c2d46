// Internal. What is known of release 1.0.0, whose runs have format 1.
#pragma once

#include <pitlab/experiments/store/record.hpp>

namespace pitlab::internal {

// Format 1 stored no signatures, but one count of the nodes in some fixed games. Release 1.0.0
// always stored this count, and the builds before it stored others.
inline constexpr std::uint64_t kNodeCountOfRelease1_0 = 59378;

// The signatures that stand in for that count when such a run is resumed.
const Signatures& signatures_of_release_1_0();

}  // namespace pitlab::internal
