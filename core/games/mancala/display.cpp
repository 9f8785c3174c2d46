#include <pitlab/core/games/mancala/mancala.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

template <class Enum, std::size_t kChoices>
const char* phrase_for(Enum choice, const std::array<const char*, kChoices>& phrases) {
  return phrases.at(static_cast<std::size_t>(choice));
}

std::string sowing_in_words(const mancala::RuleSet& rules) {
  constexpr std::array kStores{
      " You sow into your own store too, and ending there gives you another turn.",
      " You sow into your own store too, and ending there ends your turn.", ""};
  return fmt::format(
      "Lift one of your holes, and drop its counters one by one into the holes that follow, "
      "anticlockwise{}.{}{}",
      rules.skip_origin ? ", passing over the one that you emptied" : "",
      phrase_for(rules.stores, kStores),
      rules.feeding ? " If your opponent's row is empty, you must leave him counters." : "");
}

std::string capture_in_words(const mancala::RuleSet& rules) {
  if (rules.capture == mancala::Capture::kNever) return "Nothing is ever captured.";
  constexpr std::array kRows{"one of your holes", "one of your opponent's holes", "any hole"};
  constexpr std::array kConditions{"was empty", "then holds two or three",
                                   "then holds two, four or six", "then holds four",
                                   "is followed by an empty one"};
  constexpr std::array kTaken{
      "that hole and the facing one, if the facing one has counters",
      "that hole and the facing one",
      "the facing hole",
      "that hole",
      "that hole, and each before it for as long as the same is true, short of the one you lifted",
      "the next hole",
      "the hole after the next"};
  return fmt::format(
      "If the last counter falls into {} that {}, you capture {}, and your turn is over.{}",
      phrase_for(rules.capture_row, kRows), phrase_for(rules.capture, kConditions),
      phrase_for(rules.takes, kTaken),
      rules.grand_slam ? "" : " A capture that would empty your opponent's row takes nothing.");
}

std::string ending_in_words(const mancala::RuleSet& rules) {
  constexpr std::array kEndings{
      "a turn leaves either row empty", "either row is empty, even in the middle of a turn",
      "the player to move cannot", "the board is empty; until then, a player with no move passes",
      "at most one counter is left; until then, a player with no move passes"};
  constexpr std::array kRemainders{"Each player then takes his own row",
                                   "Unless it stalled, each player then takes his own row",
                                   "What is left stays on the board"};
  std::string text = fmt::format("The game ends when {}.", phrase_for(rules.ending, kEndings));
  if (rules.majority) text += " It also ends when a player has over half of the counters.";
  if (rules.can_stall())
    text += fmt::format(" It stalls after {} plies without a capture.", rules.quiet_limit);
  if (rules.relay != mancala::Relay::kNone) text += " A relay that never ends stalls it.";
  return fmt::format("{} {}, and whoever has more counters wins.", text,
                     phrase_for(rules.remainder, kRemainders));
}

}  // namespace

SowingBoard Mancala::board_of(const State& state) const {
  SowingBoard board{std::vector<int>(2UL * rules_.holes), material(state)};
  for (int hole = 0; hole < 2 * rules_.holes; ++hole)
    board.holes[hole] = state.pits[pit_of_hole(hole)];
  return board;
}

std::string Mancala::draw(const State& state) const {
  return rules_.can_stall() ? board_of(state).as_text()
                            : board_of(state).as_text({"in store", "in store"});
}

std::vector<Lap> Mancala::laps(const State& state, Move move) const {
  if (move == kPass || rules_.relay == mancala::Relay::kNone) return {};
  std::vector<Lap> shown;
  State now = state;
  Pits before = state.pits;
  const auto show = [&](int from, int last) {
    const int hole = last % kRowStride == kStoreOffset ? -1 : hole_of_pit(last);
    const int lap = static_cast<int>(shown.size()) + 1;
    shown.push_back({lap_caption(lap, before[from], hole_of_pit(from), hole) + '.', board_of(now)});
    shown.back().board.marked_hole = hole;
    before = now.pits;
  };
  if (sow(now.pits, seat_of(state.mover), pit_of_hole(move), show).laps == 0) {
    shown.resize(kEndlessLapsShown);
    shown.push_back({"This relay never ends, so the game stalls as it stood."});
  } else if (const int taken = captured(now.pits) - captured(before); taken > 0) {
    shown.back().caption += fmt::format(" It captures {}.", taken);
  }
  return shown;
}

std::vector<std::string> Mancala::rules_in_words() const {
  std::vector rules{sowing_in_words(rules_), capture_in_words(rules_)};
  if (rules_.relay != mancala::Relay::kNone) {
    rules.push_back(fmt::format(
        "{} into a hole, you lift {} and sow again.",
        rules_.capture == mancala::Capture::kNever ? "If the last counter falls"
                                                   : "Failing that, if it falls",
        rules_.relay == mancala::Relay::kLast ? "that hole, if it holds two or more,"
                                              : "the next hole, if it has any counters,"));
  }
  rules.push_back(ending_in_words(rules_));
  return rules;
}

}  // namespace pitlab::internal
