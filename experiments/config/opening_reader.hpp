// Internal. Reads a config's "openings".
#pragma once

#include <pitlab/experiments/config/reader.hpp>

namespace pitlab::internal {

// Returns the members of the resolved object, as JSON text. With `first_moves`, it also settles the
// number of games.
std::string read_openings(const ConfigForm& form, const ConfigReader& reader);

}  // namespace pitlab::internal
