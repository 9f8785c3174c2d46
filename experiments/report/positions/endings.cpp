#include <pitlab/experiments/report/positions/endings.hpp>

#include <algorithm>
#include <map>

namespace pitlab::internal {

std::string ending_sentence(std::string_view end) {
  static const std::map<std::string_view, const char*> sentences{
      {"all_captured", "The winner has captured everything."},
      {"blocked", "The loser has no legal move."},
      {"connected", "The winner has joined his two sides."},
      {"draw", ""},
      {"endless_relay", "A relay would never have ended."},
      {"far_rank", "A piece has reached the far rank."},
      {"forfeit_crash", "The loser's engine crashed."},
      {"forfeit_flood", "The loser's engine wrote too much without answering."},
      {"forfeit_illegal_move", "The loser chose an illegal move."},
      {"forfeit_time", "The loser ran out of time."},
      {"forfeit_timeout", "The loser's engine did not answer in time."},
      {"four_in_a_line", "Four discs are in a line."},
      {"full_board", "The board is full."},
      {"majority", "The winner has more than half of the counters."},
      {"no_move", "No move is left."},
      {"played_out", "The counters have been played out."},
      {"proven", "A search proved the result."},
      {"quiet_limit", "Too many moves went by without a capture."},
      {"repetition", "A position came round again."},
      {"round_limit", "The last round has been played."},
      {"row_empty", "One row is empty."},
      {"win", ""}};
  if (const auto known = sentences.find(end); known != sentences.end()) return known->second;
  // A plug-in's game has words of its own.
  std::string reason(end);
  std::ranges::replace(reason, '_', ' ');
  return "The reason is: " + reason + '.';
}

}  // namespace pitlab::internal
