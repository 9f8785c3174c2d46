// Internal. Says in words why a game or a round ended.
#pragma once

#include <string>
#include <string_view>

namespace pitlab::internal {

// A sentence for a value of the column `end`. It is empty if the value only repeats the result.
std::string ending_sentence(std::string_view end);

}  // namespace pitlab::internal
