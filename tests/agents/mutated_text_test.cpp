// Valid text with a few random edits is either refused or round-trips.
#include "agents/players.hpp"
#include "support/parser_properties.hpp"

namespace pitlab::test {
namespace {

std::string mutated(std::string text, Rng& rng) {
  using namespace std::string_view_literals;
  constexpr auto kCharacters = "0123456789012  ,,/=:.-+xoeE\t\n\0\xff{"sv;
  constexpr std::array kWords{" forced",  " removing", " moved", " gambit",
                              " quiet=9", " lot",      " pass",  " owned=11",
                              "nan",      "1e308",     "256",    "4294967300"};
  const auto index_below = [&](std::size_t n) { return rng.below(static_cast<int>(n)); };
  for (int edits = 1 + rng.below(2); edits > 0 && !text.empty(); --edits) {
    const int at = index_below(text.size());
    const char character = kCharacters[index_below(kCharacters.size())];
    switch (rng.below(7)) {
      case 0:
        text[at] = character;
        break;
      case 1:
        text.insert(at, 1, character);
        break;
      case 2:
        text.erase(at, 1 + rng.below(3));
        break;
      case 3:
        text.resize(at);
        break;
      case 4:
        std::swap(text[at], text[index_below(text.size())]);
        break;
      default:
        text.insert(rng.below(2) == 0 ? at : text.size(), kWords[index_below(kWords.size())]);
    }
  }
  return text;
}

// Counts the refusals and the acceptances.
template <class Check>
void try_mutations(const std::string& text, Rng& rng, std::array<int, 2>& answers, Check check) {
  for (int i = 0; i < 100; ++i) {
    const std::string edited = mutated(text, rng);
    EXPECT_NO_THROW(++answers[check(edited) ? 1 : 0]) << testing::PrintToString(edited);
  }
}

template <Game G>
void check_mutations() {
  Rng rng(1);
  std::array<std::array<int, 2>, 4> answers{};
  for (int trial = 0; trial < 30; ++trial) {
    const Spec spec = random_spec<G>(rng);
    const auto game = stock().load_game(spec);
    const auto position = AnyState::of(random_position(internal::concrete<G>(*game), rng));
    std::vector<Move> moves;
    for (auto state = game->start(); moves.size() < 6 && game->mover(state) != Mover::kNobody;) {
      game->play(state, moves.emplace_back(game->random_move(state, rng)));
    }
    constexpr std::array kAgents{"alphabeta:depth=4,pvs=true,weight_material=-0.25",
                                 "mcts:time_ms=0.5,reward=win,exploration=1e-3",
                                 "ugi:command=engine --flag,options.Hash Size=16"};
    try_mutations(game->position_text(position), rng, answers[0],
                  [&](const auto& text) { return check_position_text(*game, text); });
    try_mutations(game->moves_text(moves), rng, answers[1],
                  [&](const auto& text) { return check_moves_text(*game, text); });
    try_mutations(spec.text(), rng, answers[2],
                  [&](const auto& text) { return check_game_text(stock(), text); });
    try_mutations(kAgents[trial % 3], rng, answers[3],
                  [&](const auto& text) { return check_agent_text(stock(), *game, text); });
  }
  // Both must be common, or the edits test too little.
  for (const auto& [refused, accepted] : answers) {
    EXPECT_GT(refused, 50);
    EXPECT_GT(accepted, 50);
  }
}

TEST(MutatedText, Jimafesosh) { check_mutations<Jimafesosh>(); }

TEST(MutatedText, Choko) { check_mutations<Choko>(); }
TEST(MutatedText, ConnectFour) { check_mutations<ConnectFour>(); }

TEST(MutatedText, Kalah) { check_mutations<Kalah>(); }

}  // namespace
}  // namespace pitlab::test
