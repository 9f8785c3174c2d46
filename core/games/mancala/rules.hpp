// Internal. The options of the sowing games, and the members that have names. docs/rules.md
// defines each.
#pragma once

#include <pitlab/core/options.hpp>

namespace pitlab::internal::mancala {

inline constexpr int kMostHoles = 9;

// Each is in the order of its option's choices.
enum class Stores : std::uint8_t { kExtraTurn, kSown, kNone };
enum class Relay : std::uint8_t { kNone, kLast, kNext };
enum class Capture : std::uint8_t { kOne, kTwoOrThree, kTwoFourOrSix, kFour, kBeforeEmpty, kNever };
enum class CaptureRow : std::uint8_t { kOwn, kOpponent, kEither };
enum class Takes : std::uint8_t { kPair, kBoth, kFacing, kLast, kRun, kNext, kSecondNext };
enum class Ending : std::uint8_t { kRowEmpty, kRowEmptyAnyLap, kNoMove, kBoardEmpty, kLastCounter };
enum class Remainder : std::uint8_t { kRows, kRowsUnlessStalled, kNobody };

struct RuleSet {
  // Throws InputError for options that do not go together.
  explicit RuleSet(const Options& options);

  [[nodiscard]] int total() const { return 2 * holes * counters; }
  // With stores, a counter cannot change rows without one being banked, so play cannot cycle.
  [[nodiscard]] bool can_stall() const { return stores == Stores::kNone; }
  // Whether a hole that is watched, and holds so many, makes a capture.
  [[nodiscard]] bool captures_at(int count) const;
  // Equal only for equal rules, and fit for a file's name.
  [[nodiscard]] std::string code() const;

  int holes;
  int counters;
  int quiet_limit;
  Stores stores;
  bool skip_origin;
  Relay relay;
  Capture capture;
  CaptureRow capture_row;
  Takes takes;
  bool grand_slam;
  bool feeding;
  Ending ending;
  bool majority;
  Remainder remainder;
};

Description describe_family();
// A member as a game of its own: the same options but for `like`, with its values as defaults.
Description describe_member(const std::string& name, const std::string& summary);

}  // namespace pitlab::internal::mancala
