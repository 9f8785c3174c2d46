// The conformance check finds each kind of fault in a game's code, and says where.
#include <pitlab/core/conformance/conformance.hpp>

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/games.hpp"

namespace pitlab::test {
namespace {

// Hex as a user might write it, with the fault that `fault` names.
class FaultyHex : public Hex {
 public:
  static constexpr bool kKeepsContract = false;
  using Hex::Hex;
  std::string fault;

  std::uint64_t hash(State state) const {
    if (fault == "colourless hash") state.stones = {state.stones[0] | state.stones[1]};
    if (fault == "hash without the last row") {
      for (Bitboard& stones : state.stones) stones.words[2] = 0;
    }
    return Hex::hash(state);
  }

  void legal_moves(const State& state, MoveList& moves) const {
    if (fault == "no move" && stones(state) == 30) return;
    Hex::legal_moves(state, moves);
    if (fault == "move twice" && stones(state) == 30) moves.push_back(moves[0]);
    if (fault == "large code" && stones(state) == 30) moves.push_back(kMoveCodes);
  }

  void play(State& state, Move move) const {
    if (fault == "throws" && stones(state) == 30) throw std::out_of_range("no such cell");
    if (fault != "endless" || stones(state) < 3) Hex::play(state, move);
  }

  std::string move_text(Move move) const {
    if (fault == "texts that differ in case" && move == 1) return "A1";
    return Hex::move_text(fault == "shared text" && move == 1 ? 0 : move);
  }

  State parse_position(std::string_view text) const {
    if (fault == "wrong exception" && text.empty()) throw std::invalid_argument("stoi");
    State state = Hex::parse_position(text);
    if (fault == "misread mover") state.side = Mover::kFirst;
    if (fault == "state beyond the text") state.anchored = {};
    return state;
  }

  std::array<float, 1> observe(const State& state, int /*seat*/) const {
    return {fault == "unscaled observation" ? static_cast<float>(stones(state)) : 0};
  }

  Move twin_move(Move move, int symmetry) const {
    return fault == "unmoved twin" ? move : Hex::twin_move(move, symmetry);
  }

  Move random_move(const State& state, Rng& rng) const {
    const Move move = Hex::random_move(state, rng);
    return fault == "biased move" ? std::min(move, Hex::random_move(state, rng)) : move;
  }

  int playout(State state, Rng& rng) const {
    if (fault == "playout for the wrong side") state.side = Mover::kFirst;
    return Hex::playout(state, rng);
  }

  bool batch_playouts(std::span<const State> starts, std::uint64_t seed,
                      std::span<int> margins) const {
    if (fault != "batch of the first start") return false;
    Rng rng(seed);
    for (int& margin : margins) margin = Hex::playout(starts[0], rng);
    return true;
  }

  std::array<Bitboard, 2> key(const State& state) const {
    if (fault == "colourless key") return {state.stones[0] | state.stones[1]};
    return Hex::key(state);
  }

  ValueBounds value_bounds(const State& state) const {
    return fault == "wrong bounds" ? ValueBounds{1, 1} : Hex::value_bounds(state);
  }

  void non_losing_moves(const State& state, MoveList& moves) const {
    if (fault != "every move loses") Hex::non_losing_moves(state, moves);
  }

 private:
  static int stones(const State& state) { return (state.stones[0] | state.stones[1]).count(); }
};

std::string breach_in(const std::string& fault, const char* size,
                      internal::CheckScope scope = internal::kBriefCheck) {
  const Spec spec{"hex", {{"size", size}}};
  FaultyHex hex(Options(Hex::describe(), spec.settings));
  hex.fault = fault;
  const internal::GameAdapter<FaultyHex> game(spec, hex);
  return error_of([&] { return internal::check_conformance(game, scope); });
}

TEST(Check, PassesASoundGame) {
  EXPECT_EQ(breach_in("", "11"), "");
  EXPECT_EQ(breach_in("", "3"), "");
}

TEST(Check, EvenABriefOneFindsEachFault) {
  for (const auto& [fault, size, message] : std::vector<std::array<const char*, 3>>{
           {"colourless hash", "11", "has the same hash as the position"},
           {"colourless hash", "4", "has the same hash as the position"},
           {"hash without the last row", "11", "has the same hash as the position"},
           {"no move", "11", "no legal move"},
           {"move twice", "11", "is listed twice"},
           {"large code", "11", "kMoveCodes"},
           {"throws", "11", "it throws 'no such cell'"},
           {"endless", "4", "has not ended"},
           {"shared text", "11", "have the same text, 'a1'"},
           {"misread mover", "11", "reads back as"},
           {"state beyond the text", "5", "reads back as another state"},
           {"unmoved twin", "11", "under symmetry 1"},
           {"biased move", "11", "`random_move` is not uniform"},
           {"playout for the wrong side", "4", "`playout` does not play uniformly"},
           {"batch of the first start", "5", "`batch_playouts` does not play uniformly"},
           {"colourless key", "4", "the same `key`"},
           {"wrong bounds", "4", "`value_bounds` gives 1 to 1"},
           {"every move loses", "4", "`non_losing_moves` leaves out"}}) {
    EXPECT_THAT(breach_in(fault, size),
                testing::AllOf(testing::HasSubstr(message), testing::HasSubstr("the position '")))
        << fault;
  }
}

TEST(Check, FaultsThatCannotChangeAResultAreLeftToTheFullOne) {
  for (const auto& [fault, message] : {std::pair("wrong exception", "not an InputError"),
                                       {"unscaled observation", "`observe` gives 2"}}) {
    EXPECT_EQ(breach_in(fault, "3"), "");
    EXPECT_THAT(breach_in(fault, "3", {1000, /*presentation=*/true}), testing::HasSubstr(message));
  }
}

// Move 0 changes nothing, so minimax could follow it for ever. Move 1 ends the game.
struct Dawdle {
  static constexpr int kMoveCodes = 2;
  using State = std::array<char, kMaxStateBytes>;

  static Description describe() { return {"dawdle", "", {}}; }
  explicit Dawdle(const Options& /*options*/) {}
  static State start() { return {}; }
  static Mover mover(const State& state) { return state[0] == 0 ? Mover::kFirst : Mover::kNobody; }
  static void legal_moves(const State& /*state*/, MoveList& moves) {
    for (const int move : {0, 1}) moves.push_back(move);
  }
  static void play(State& state, Move move) { state[0] = static_cast<char>(move); }
  static char key(const State& state) { return state[0]; }
  static std::uint64_t hash(const State& state) { return state[0]; }
  static Outcome outcome(const State& /*state*/) { return {0, "end"}; }
  static std::string move_text(Move move) { return std::to_string(move); }
  static std::string position_text(const State& /*state*/) { return "start"; }
  static State parse_position(std::string_view /*text*/) { return {}; }
  static std::string draw(const State& /*state*/) { return "\n"; }
};

TEST(Check, EndsInAGameWhosePositionsRepeat) {
  EXPECT_EQ(internal::check_conformance(adapted<Dawdle>({"dawdle", {}}), {1000, false}), 1);
}

TEST(MoveTexts, ThatDifferOnlyInCaseAreDifferentMoves) {
  FaultyHex hex(Options(Hex::describe(), {}));
  hex.fault = "texts that differ in case";
  const internal::GameAdapter<FaultyHex> game({"hex", {}}, hex);
  AnyState state = game.start();
  EXPECT_THAT(game.play_moves(state, "A1 a1"), testing::ElementsAre(1, 0));
}

TEST(Check, TheMovesThatItShowsReachThePositionThatItShows) {
  const auto hex = adapted<Hex>({"hex", {}});
  for (const char* fault : {"colourless hash", "no move", "throws"}) {
    const std::string message = breach_in(fault, "11");
    const auto quoted_after = [&](const std::string& words) {
      const std::size_t first = message.find(words) + words.size();
      return message.substr(first, message.find('\'', first) - first);
    };
    AnyState state = hex.start();
    hex.play_moves(state, quoted_after("after the moves '"));
    EXPECT_EQ(hex.position_text(state), quoted_after("the position '")) << message;
  }
}

}  // namespace
}  // namespace pitlab::test
