// Internal. Turns the generator's finished planes into counts, and into a file's blocks.
#pragma once

#include <pitlab/agents/games/choko/tables/stripes.hpp>
#include <pitlab/agents/games/choko/tables/table_file.hpp>

namespace pitlab::internal::choko {

// Those whose bit is set, or else clear. Symmetric positions are counted apart.
std::int64_t positions_in(const Stripes& stripes, const Plane& plane, bool set);

// `digits` are the binary digits of each win's distance less one, from the lowest.
TableWriter encode_planes(const Stripes& stripes, const Plane& unwon, const Plane& lost,
                          const std::vector<Plane>& digits);

}  // namespace pitlab::internal::choko
