// What a network sees of a game, and what the searches make of its outputs.
#include <pitlab/agents/network/network_cache.hpp>
#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/agents/stock.hpp>

#include <gmock/gmock.h>

#include "agents/networks.hpp"
#include "agents/players.hpp"

#include <set>

namespace pitlab::test {
namespace {

using internal::Encoding;
using internal::InputLayout;
using internal::write_safetensors;
using testing::ElementsAre;

// A user's game that shows networks nothing but its grid. Whoever fills a row or column wins.
class Rows {
 public:
  static constexpr int kMoveCodes = 9;
  struct State {
    std::array<std::uint8_t, 9> cells;
    std::uint8_t plies;
    bool won;
  };

  static Description describe() { return {"rows", "", {}}; }
  explicit Rows(const Options& /*options*/) {}

  static State start() { return {}; }
  static Mover mover(const State& state) {
    return state.won || state.plies == 9 ? Mover::kNobody : static_cast<Mover>(state.plies % 2);
  }
  static void legal_moves(const State& state, MoveList& moves) {
    for (int cell = 0; cell < 9; ++cell) moves.push_back_if(cell, state.cells[cell] == 0);
  }
  static void play(State& state, Move cell) {
    state.cells[cell] = 1 + state.plies++ % 2;
    for (const auto& [first, step] : {std::pair(cell / 3 * 3, 1), std::pair(cell % 3, 3)})
      state.won |=
          (state.cells[first] & state.cells[first + step] & state.cells[first + 2 * step]) != 0;
  }
  static Outcome outcome(const State& state) {
    return {state.won ? 2 - state.plies % 2 : 0, "end"};
  }
  static std::uint64_t hash(const State& state) { return combine(0, position_text(state)); }
  static std::string move_text(Move cell) { return std::to_string(cell); }
  static std::string position_text(const State& state) {
    return {state.cells.begin(), state.cells.end()};
  }
  static State parse_position(std::string_view /*text*/) { return {}; }
  static std::string draw(const State& /*state*/) { return "\n"; }

  static Grid grid() { return {3, 3, Diagram::Style::kDroppedDiscs}; }
  static int owner_at(const State& state, int column, int row) {
    return state.cells[3 * row + column];
  }
};

// As a user's rule, PUCT cannot take the search's short cuts.
struct OwnPuct : internal::Puct {
  using Puct::Puct;
  static Description describe() { return {"own_puct", "", Puct::describe().options}; }
};

// Ranks the moves by their priors alone, once each has been tried.
struct ByPrior {
  static Description describe() { return {"by_prior", "", {}}; }
  explicit ByPrior(const Options& /*options*/) {}
  static double score(const NodeStatistics& /*parent*/, const NodeStatistics& child) {
    return child.prior;
  }
};

const Registry& with_rows() {
  static const Registry registry = [] {
    Registry made = stock_registry();
    made.add_game<Rows>().add_selection<OwnPuct>().add_selection<ByPrior>();
    return made;
  }();
  return registry;
}

std::vector<Input> active_inputs(const AnyGame& game, const InputLayout& layout,
                                 const AnyState& state) {
  std::vector<Input> active(layout.count);
  active.resize(Encoding(layout).all_inputs(game, state, active.data()) - active.data());
  return active;
}

std::vector<Input> inputs_after(const char* game_text, const char* moves) {
  const auto game = game_of(game_text);
  AnyState state = game->start();
  game->play_moves(state, moves);
  return active_inputs(*game, Encoding::for_new_network(*game), state);
}

// The positions of a random game in which a player is to move.
std::vector<AnyState> random_positions(const AnyGame& game, Rng& rng) {
  std::vector<AnyState> states;
  for (AnyState state = game.start(); game.mover(state) != Mover::kNobody;) {
    if (is_player(game.mover(state))) states.push_back(state);
    game.play(state, game.random_move(state, rng));
  }
  return states;
}

internal::NetworkPointer random_network(const AnyGame& game, const InputLayout& layout, Rng& rng) {
  Weights weights = randomised({game.text(), layout, /*hidden=*/16, game.move_codes()}, 0.1, rng);
  for (std::size_t i = weights.offset(weights.bias_row()); i < weights.values.size(); ++i)
    weights.values[i] = 10 * weights.values[i];
  for (float& value : weights.values) value = std::round(256 * value) / 256;
  return internal::load_network(write_safetensors(weights), "random");
}

Decision search_with(const AnyGame& game, const std::string& agent,
                     const internal::Network& network, const AnyState& state) {
  const auto made =
      with_rows().make_agent(game, Spec::parse(agent + ",network=" + network.reference()));
  made->new_game(1);
  return decide(*made, state);
}

// Stored networks depend on these.
TEST(NetworkInputs, LayoutsKeepTheirNamesAndSizes) {
  for (const auto& [game, name, count] : std::vector<std::tuple<const char*, const char*, int>>{
           {"connect_four", "patterns-1:7x6,dropped_discs", 69 * 80 + 2 * 42 + 1},
           {"othello", "patterns-1:8x8,flipped_discs", 49 * 80 + 2 * 64 + 1},
           {"breakthrough", "patterns-1:8x8,chequered", 49 * 80 + 2 * 64 + 1},
           {"hex", "hex-1+patterns-1:11x11,hexagons", 73 + 200 * 26 + 2 * 121 + 1},
           {"choko", "choko-1+patterns-1:5x5,holes", 168 + 12 * 242},
           {"kalah", "kalah-1", 300},
           {"rows", "patterns-1:3x3,dropped_discs", 8 * 26 + 2 * 9 + 1}}) {
    const InputLayout layout = Encoding::for_new_network(*with_rows().load_game({game, {}}));
    EXPECT_EQ(layout.name, name);
    EXPECT_EQ(layout.count, count) << game;
  }
}

TEST(NetworkInputs, APatternIsTheMoversViewOfATuple) {
  // The disc is the opponent's, in the bottom left corner: the first cell of row 20, the last of
  // column 38 and the last of rising diagonal 65. Then come the cell itself, and the mover.
  EXPECT_THAT(inputs_after("connect_four", "1"),
              ElementsAre(20 * 80 + 1, 38 * 80 + 53, 65 * 80 + 53, 69 * 80 + 2 * 35 + 1, 5604));
  // Player 2 sees the board from his own side, so only the mover's input tells the two apart.
  for (const auto& [game, moves] :
       {std::pair("breakthrough", "a2-a3 a7-a6"), {"hex:size=4", "b1 a2"}}) {
    const auto rules = game_of(game);
    AnyState state = rules->start();
    rules->play_moves(state, moves);
    std::string text = rules->position_text(state);
    text.back() = '2';
    std::vector<Input> expected = inputs_after(game, moves);
    const InputLayout layout = Encoding::for_new_network(*rules);
    expected.push_back(layout.count - 1);
    EXPECT_EQ(active_inputs(*rules, layout, rules->parse_position(text)), expected) << game;
  }
}

TEST(NetworkInputs, ABinaryObservationIsOneInput) {
  const InputLayout layout =
      Encoding::counterpart(*game_of("connect_four"), "observation-2:85b,1f");
  EXPECT_EQ(layout.count, 85 + 8);
  std::array<Input, 20> active{};
  const std::array values{1.0F, 0.0F, 0.9F, 5 / 128.0F, 1.0F};
  const auto inputs_by = [&](const char* name) {
    return std::vector(active.data(), Encoding({name}).observation_inputs(values, active.data()));
  };
  EXPECT_THAT(inputs_by("observation-2:3b,2f"), ElementsAre(0, 2, 3, 5, 18));
  EXPECT_THAT(inputs_by("observation-1"), ElementsAre(7, 16, 17, 20, 21, 22, 24, 26, 39));
}

TEST(NetworkInputs, ThePiecesAreThoseOfTheBoard) {
  Rng rng(1);
  for (const char* text : {"connect_four:columns=9,rows=5", "othello:size=6", "hex:size=13",
                           "breakthrough:columns=5,rows=6", "choko:quiet_limit=10"}) {
    const auto game = game_of(text);
    for (const AnyState& state : random_positions(*game, rng)) {
      const internal::BoardArray board = game->board_array(state);
      std::vector<int> owners(std::size_t{1} * board.rows * board.columns);
      std::array<internal::Piece, internal::kMaxGridCells> pieces{};
      for (const auto& piece : std::span(pieces.data(), game->pieces(state, pieces.data())))
        owners[piece.cell] = piece.owner;
      ASSERT_THAT(owners, testing::ElementsAreArray(board.cells.data(), owners.size())) << text;
    }
  }
}

// One agent meets the positions in any order, so its sums are updated by large steps and small.
TEST(NetworkInputs, TheSearchGetsThePlainFormulasValue) {
  Rng rng(2);
  for (const auto& [text, name] : std::vector<std::pair<const char*, const char*>>{
           {"connect_four", ""},
           {"connect_four", "observation-1"},
           {"othello:size=6", ""},
           {"breakthrough:columns=5,rows=6", ""},
           {"hex:size=7", ""},
           {"rows", ""},
           {"choko:double_capture=true,quiet_limit=10", ""},
           {"kalah:holes=4", ""}}) {
    const auto game = with_rows().load_game(Spec::parse(text));
    const InputLayout layout = Encoding::counterpart(*game, name);
    const auto network = random_network(*game, layout, rng);
    const auto agent = with_rows().make_agent(
        *game, Spec::parse("alphabeta:depth=1,network=" + network->reference()));
    std::vector<AnyState> states = random_positions(*game, rng);
    shuffle(states, rng);
    int checked = 0;
    for (AnyState state : states) {
      const int sign = sign_of(game->mover(state));
      const Decision decision = decide(*agent, state);
      game->play(state, decision.move);
      if (!is_player(game->mover(state))) continue;
      const std::vector<Input> active = active_inputs(*game, layout, state);
      ASSERT_EQ(std::set(active.begin(), active.end()).size(), active.size());
      const double output = plain_output(network->weights(), active, internal::kValueOutput);
      ASSERT_NEAR(*decision.value,
                  sign * (game->network_baseline(state) + sign_of(game->mover(state)) * output),
                  0.015)
          << text;
      ++checked;
    }
    EXPECT_GT(checked, 2) << text;
  }
}

TEST(NetworkInputs, AGameWithItsOwnIsNotSeenThroughItsObservation) {
  EXPECT_EQ(Encoding::counterpart(*game_of("jimafesosh"), "observation-1").name, "jimafesosh-1");
}

TEST(NetworkInputs, ANetworkOfAnotherGridIsRefused) {
  const internal::Network network(
      write_safetensors(Weights::untrained(*game_of("hex:size=5"), 4, 1)));
  EXPECT_NO_THROW(network.check_compatible(*game_of("hex:size=5,pie=true"), "it"));
  EXPECT_THROW(network.check_compatible(*game_of("hex:size=6"), "it"), InputError);
  for (const char* name :
       {"", "+", "patterns-1:0x9,holes", "patterns-1:900x900,holes",
        "observation-2:", "observation-2:99999b", "hex-1+hex-1", "hex-1+patterns-1:5x5,hexagons"}) {
    const internal::Network odd(write_safetensors({"hex", {name, 9}, 4}));
    EXPECT_THROW(odd.check_compatible(*game_of("hex:size=5"), "it"), InputError) << name;
  }
}

TEST(NetworkPolicy, GivesMctsItsPriorsAndMakesPuctTheDefault) {
  Rng rng(3);
  const auto game = game_of("breakthrough:columns=5,rows=6");
  const InputLayout layout = Encoding::for_new_network(*game);
  const auto network = random_network(*game, layout, rng);
  const std::vector<AnyState> states = random_positions(*game, rng);
  for (const AnyState& state : std::span(states).first(4)) {
    const std::vector<Input> active = active_inputs(*game, layout, state);
    const Move likeliest = std::ranges::max(game->legal_moves(state), {}, [&](Move move) {
      return plain_output(network->weights(), active,
                          internal::policy_output(move, seat_of(game->mover(state))));
    });
    for (const char* agent : {"mcts:iterations=1", "mcts:iterations=40,selection=by_prior",
                              "mcts:iterations=5,root=gumbel,gumbel_moves=1,gumbel_noise=0"})
      EXPECT_EQ(search_with(*game, agent, *network, state).move, likeliest) << agent;

    const auto visits = [&](const std::string& options) {
      const Decision decision =
          search_with(*game, "mcts:iterations=200" + options, *network, state);
      EXPECT_GT(decision.network_evaluations, 100U);
      return std::map(decision.visits.begin(), decision.visits.end());
    };
    EXPECT_EQ(visits(""), visits(",selection=own_puct"));
    EXPECT_NE(visits(""), visits(",selection=uct"));
  }
}

}  // namespace
}  // namespace pitlab::test
