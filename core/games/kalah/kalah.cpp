#include <pitlab/core/games/common/notation.hpp>
#include <pitlab/core/games/kalah/kalah.hpp>

#include <fmt/format.h>

namespace pitlab::internal {

Description Kalah::describe() {
  return {"kalah",
          "The reference mancala, with published solutions to check against.",
          {Option::integer("holes", 6, 1, 6, "the holes in each player's row"),
           Option::integer("seeds", 4, 1, 6, "the seeds in each hole at the start")
               .also_called("counters"),
           Option::boolean("empty_capture", false,
                           "a last seed in one's own empty hole is banked even if it faces none")}};
}

Kalah::Kalah(const Options& options)
    : holes_(static_cast<int>(options.integer("holes"))),
      seeds_(static_cast<int>(options.integer("seeds"))),
      empty_capture_mask_(options.boolean("empty_capture") ? ~std::uint64_t{0} : 0) {
  const auto seed_in = [](int byte) { return std::uint64_t{1} << 8 * byte; };
  for (int count = 1; count <= kMaxSeeds; ++count) {
    for (int column = 0; column < holes_; ++column) {
      Sowing& sowing = sowings_[8 * count + column];
      sowing.mine_delta = -(count * seed_in(column));
      int pit = column;  // Counts the mover's holes, the mover's store, then the opponent's holes.
      for (int i = 0; i < count; ++i) {
        pit = (pit + 1) % (2 * holes_ + 1);
        if (pit > holes_) {
          sowing.theirs_delta += seed_in(pit - holes_ - 1);
        } else {
          sowing.mine_delta += seed_in(pit == holes_ ? kStoreByte : pit);
        }
      }
      sowing.extra_turn = pit == holes_ ? -1 : 0;
      // A sowing of more than one circuit ends in a hole that it has already sown, so it cannot
      // capture. A sowing of exactly one circuit ends in the hole that it emptied, so it can.
      if (pit < holes_ && count <= 2 * holes_ + 1) {
        sowing.last_hole_mask = pit == column ? 0 : 0xff * seed_in(pit);
        sowing.last_shift = static_cast<std::uint8_t>(8 * pit);
        sowing.facing_shift = static_cast<std::uint8_t>(8 * (holes_ - 1 - pit));
      }
    }
  }
}

[[gnu::flatten]] int Kalah::playout(State state, Rng& rng) const {
  Rng local_rng = rng;  // Unlike the reference, a copy can stay in a register.
  while (!state.over) play_at_shift(state, random_hole_shift(state.mine, local_rng));
  rng = local_rng;
  return margin(state);
}

std::array<int, 2> Kalah::material(const State& state) {
  const auto [first, second] = by_seat(state);
  return {byte_at(first, kStoreByte), byte_at(second, kStoreByte)};
}

std::array<int, Kalah::kFeatures.size()> Kalah::features(const State& state) {
  const auto [first, second] = by_seat(state);
  return {margin(state), sum_of_six_bytes(first) - sum_of_six_bytes(second),
          std::popcount(nonzero_bytes(first)) - std::popcount(nonzero_bytes(second)),
          sign_of(state.side)};
}

Kalah::Observation Kalah::observe(const State& state, int seat) const {
  Observation values;
  for (const std::uint64_t half : by_seat(state)) {
    const std::uint64_t store_after_holes = half >> 8 * kStoreByte << 8 * holes_;
    values.append_fractions((half & kHoleBytes) | store_after_holes, holes_ + 1,
                            static_cast<float>(max_margin()));
  }
  values.push_back(static_cast<float>(seat));
  values.push_back(static_cast<float>(seat_of(mover(state)) == seat));
  return values;
}

std::string Kalah::move_text(Move move) const {
  return move < 2 * holes_ ? std::to_string(move + 1) : std::string();
}

std::string Kalah::position_text(const State& state) const {
  return sowing_position_text(board_of(state), mover(state));
}

Kalah::State Kalah::parse_position(std::string_view text) const {
  PositionReader reader(text, position_text(start()));
  auto halves = pack_rows(reader.rows(holes_, max_margin()));
  const auto stores = reader.number_per_player("the stores", max_margin());
  const Mover side = reader.mover();
  reader.finish("nothing");
  const int total = sum_of_six_bytes(halves[0] + halves[1]) + stores[0] + stores[1];
  if (total != max_margin()) {
    reader.fail(fmt::format("its seeds sum to {}, and must sum to {}", total, max_margin()));
  }
  for (int seat = 0; seat < 2; ++seat) {
    if (halves[seat] == 0) reader.fail("a row is empty, so the game is over");
    halves[seat] |= static_cast<std::uint64_t>(stores[seat]) << 8 * kStoreByte;
  }
  return {halves[seat_of(side)], halves[1 - seat_of(side)], side};
}

SowingBoard Kalah::board_of(const State& state) const {
  return {unpack_rows(by_seat(state), holes_), material(state)};
}

std::string Kalah::draw(const State& state) const {
  return board_of(state).as_text({"in store", "in store"});
}

std::vector<std::string> Kalah::rules_in_words() const {
  return {
      "Lift one of your holes, and drop its seeds one by one into the holes that follow, "
      "anticlockwise, and into your own store. Ending in your store gives you another turn.",
      fmt::format("If the last seed lands alone in one of your holes, you bank it and the facing "
                  "hole's seeds, {}.",
                  empty_capture() ? "even if there are none" : "provided that there are some"),
      "When either row is empty, each player banks his own row, and the fuller store wins."};
}

}  // namespace pitlab::internal
