// Internal. Reads the records that other programs write of a game, in the style of chess's PGN.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitlab::internal {

// The words that stand for moves. Tags such as [Event "x"], {comments}, move numbers and a final
// result are left out. Throws InputError for a tag that sets another starting position.
std::vector<std::string_view> record_words(std::string_view record);

// The move number that `text` starts with, such as the 12 of "12. C".
std::optional<int> leading_move_number(std::string_view text);

// Converts a word such as "CcF+2" to the numbers of its holes, where a row has `holes` of them. A
// count of captures is left out. Returns nothing for a word of any other form.
std::optional<std::vector<std::string>> lettered_holes(std::string_view word, int holes);

}  // namespace pitlab::internal
