// Internal. The rule options of the game `mancala`, and its named variants such as Oware.
// docs/rules.md defines every option, and docs/mancala.md lists the variants.
#pragma once

#include <pitlab/core/options.hpp>

namespace pitlab::internal::mancala {

inline constexpr int kMaxHoles = 9;  // In one row.

// Each enum lists its values in the order of the option's choices in describe_all_variants(). The
// rules also compare values of Takes and of Ending by that order.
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

  // The number of counters in the game.
  [[nodiscard]] int total() const { return 2 * holes * counters; }
  // Whether play can cycle. With stores it cannot: changing rows always banks a counter.
  [[nodiscard]] bool can_stall() const { return stores == Stores::kNone; }

  int holes;     // In one row.
  int counters;  // In each hole at the start.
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

Description describe_all_variants();
// Describes a variant as a game of its own: no `like` option, and the variant's rules as defaults.
Description describe_variant(const std::string& name, const std::string& summary);

}  // namespace pitlab::internal::mancala
