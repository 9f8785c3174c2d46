#include <pitlab/core/errors.hpp>
#include <pitlab/core/games/mancala/rules.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace pitlab::internal::mancala {
namespace {

// Each variant's name and its changes to the defaults, which are Kalah's. The rules of a released
// variant must never change.
constexpr std::array<std::array<const char*, 2>, 11> kVariants{{
    {"kalah", ""},
    {"jimafesosh",
     "stores=none,relay=last,capture_row=either,takes=facing,ending=last_counter,"
     "remainder=rows_unless_stalled"},
    {"oware",
     "stores=none,skip_origin=true,capture=two_or_three,capture_row=opponent,takes=run,"
     "grand_slam=false,feeding=true,ending=no_move,majority=true"},
    {"hufesay", "stores=none,relay=last,takes=facing,ending=row_empty_any_lap"},
    {"gabata",
     "counters=3,stores=none,relay=next,capture_row=either,takes=next,ending=row_empty_any_lap"},
    {"bosh",
     "holes=5,stores=none,relay=next,capture=before_empty,capture_row=either,takes=second_next,"
     "ending=row_empty_any_lap"},
    {"sungka", "holes=7,counters=7,relay=last,takes=facing,ending=board_empty"},
    {"chungcajon", "holes=7,counters=7,stores=sown,relay=last,capture=never,ending=board_empty"},
    {"french_wari", "stores=none,relay=last,capture_row=either,takes=facing,ending=no_move"},
    {"bohnenspiel",
     "counters=6,stores=none,capture=two_four_or_six,capture_row=either,takes=run,ending=no_move"},
    {"vai_lung_thlan",
     "counters=5,stores=none,capture_row=either,takes=run,ending=no_move,remainder=nobody"},
}};

Option like_option() {
  Option like = Option::choice("like", {"none"}, "a named game, whose rules become the defaults");
  for (const auto& [name, settings] : kVariants) {
    like.choices.emplace_back(name);
    like.defaults_by_choice[name] = Spec::parse(std::string(":") + settings).settings;
  }
  return like;
}

template <class Enum>
Enum enum_option(const Options& options, std::string_view name) {
  return static_cast<Enum>(options.choice_index(name));
}

}  // namespace

Description describe_all_variants() {
  return {
      "mancala",
      "Two-row sowing games of one round, whose rules are options.",
      {like_option(), Option::integer("holes", 6, 2, kMaxHoles, "the holes in each player's row"),
       Option::integer("counters", 4, 1, 12, "the counters in each hole at the start")
           .also_called("seeds"),
       Option::choice("stores", {"extra_turn", "sown", "none"},
                      "whether one sows into one's store, and moves again on ending there"),
       Option::boolean("skip_origin", false, "a lap passes over the hole that it emptied"),
       Option::choice("relay", {"none", "last", "next"},
                      "which hole is lifted after a lap that does not capture"),
       Option::choice("capture",
                      {"one", "two_or_three", "two_four_or_six", "four", "before_empty", "never"},
                      "what a lap's last hole must then hold, or stand before, to capture"),
       Option::choice("capture_row", {"own", "opponent", "either"},
                      "the row in which a lap must end to capture"),
       Option::choice("takes", {"pair", "both", "facing", "last", "run", "next", "second_next"},
                      "which holes a capture empties"),
       Option::boolean("grand_slam", true, "a capture may empty the opponent's row"),
       Option::boolean("feeding", false, "a move must give counters to an opponent who has none"),
       Option::choice("ending",
                      {"row_empty", "row_empty_any_lap", "no_move", "board_empty", "last_counter"},
                      "when the game ends"),
       Option::boolean("majority", false,
                       "the game also ends when a player has over half the counters"),
       Option::choice("remainder", {"rows", "rows_unless_stalled", "nobody"},
                      "who gets what is left on the board"),
       Option::integer("quiet_limit", 100, 1, 10000,
                       "without stores, plies in a row with no capture that end the game")}};
}

Description describe_variant(const std::string& name, const std::string& summary) {
  Description variant = describe_all_variants();
  const Options like(variant, {{"like", name}});
  variant.options.erase(variant.options.begin());
  for (Option& option : variant.options) option.default_value = like.text(option.name);
  return {name, summary, variant.options};
}

RuleSet::RuleSet(const Options& options)
    : holes(static_cast<int>(options.integer("holes"))),
      counters(static_cast<int>(options.integer("counters"))),
      quiet_limit(static_cast<int>(options.integer("quiet_limit"))),
      stores(enum_option<Stores>(options, "stores")),
      skip_origin(options.boolean("skip_origin")),
      relay(enum_option<Relay>(options, "relay")),
      capture(enum_option<Capture>(options, "capture")),
      capture_row(enum_option<CaptureRow>(options, "capture_row")),
      takes(enum_option<Takes>(options, "takes")),
      grand_slam(options.boolean("grand_slam")),
      feeding(options.boolean("feeding")),
      ending(enum_option<Ending>(options, "ending")),
      majority(options.boolean("majority")),
      remainder(enum_option<Remainder>(options, "remainder")) {
  if (relay == Relay::kNext && stores != Stores::kNone)
    throw InputError("relay=next needs stores=none, since a store cannot be lifted");
  if (feeding && ending != Ending::kNoMove) {
    throw InputError(
        "feeding=true needs ending=no_move, which ends the game when a player cannot feed");
  }
}

}  // namespace pitlab::internal::mancala
