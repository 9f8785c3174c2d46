#include <pitlab/experiments/runner/signature.hpp>

#include <gtest/gtest.h>

namespace pitlab {
namespace {

// If this fails, a stock agent, a preset, the openings or the seeds now play differently, and
// stored runs will not resume unasked. If that is meant, say so in CHANGELOG.md.
TEST(Signatures, ChangeOnlyOnPurpose) {
  const internal::Signatures expected{{"choko.alphabeta", "544847163548fb87"},
                                      {"choko.mcts", "b968e5985bd333ea"},
                                      {"choko.network", "8eac567b95a9384a"},
                                      {"choko.perfect", "3f3b33af0418f015"},
                                      {"choko.random", "f6bd5bce76a38780"},
                                      {"jimafesosh.alphabeta", "f0f7982d2574520f"},
                                      {"jimafesosh.mcts", "1e448b27b4a624c5"},
                                      {"jimafesosh.perfect", "508a6594c2bc864a"},
                                      {"jimafesosh.random", "c423419ced78596d"},
                                      {"kalah.alphabeta", "a539aa26f29673a4"},
                                      {"kalah.mcts", "87c864662623f9f9"},
                                      {"kalah.network", "13614154f8268b6d"},
                                      {"kalah.perfect", "4e0f48643d80bf32"},
                                      {"kalah.random", "1222bf1f0e02c4d9"},
                                      {"mancala.alphabeta", "b4f614fabcf47de0"},
                                      {"mancala.mcts", "6c1aef19fd8978e5"},
                                      {"mancala.perfect", "9c71a821349e8ffc"},
                                      {"mancala.random", "28261d1bdce29e2d"},
                                      {"oware.alphabeta", "382cf0299fe6fe19"},
                                      {"oware.mcts", "005ef5384d1672d0"},
                                      {"oware.perfect", "c40f95849671ee70"},
                                      {"oware.random", "f079d4cf950fdfbf"},
                                      {"breakthrough.alphabeta", "f82f9735dbbbf045"},
                                      {"breakthrough.mcts", "ac76d1097a8e404e"},
                                      {"breakthrough.perfect", "3ddf3f880674bfe7"},
                                      {"breakthrough.random", "ebe14b4f75493ca6"},
                                      {"connect_four.alphabeta", "ca20c3caccb2a868"},
                                      {"connect_four.mcts", "6c63fa8f442c7312"},
                                      {"connect_four.perfect", "5334f7d5f8ad0aeb"},
                                      {"connect_four.random", "bc868f0759d5eb30"},
                                      {"hex.alphabeta", "f0cdc39f1fa6a71d"},
                                      {"hex.mcts", "e2a56780d84670bc"},
                                      {"hex.perfect", "848372d04eaae57e"},
                                      {"hex.random", "678bc3f171333110"},
                                      {"othello.alphabeta", "f1e00cd41c4aae4e"},
                                      {"othello.mcts", "8d3cfbb8d2ae2c0a"},
                                      {"othello.perfect", "e110bf575894b399"},
                                      {"othello.random", "92730cf246fbca3e"},
                                      {"breakthrough.mcts_rules", "b991fcaae0abb530"},
                                      {"choko.mcts_rules", "e982d7a3fa19907e"},
                                      {"connect_four.mcts_rules", "11b662293f0d4972"},
                                      {"hex.mcts_rules", "23b9b3d033a2d439"},
                                      {"jimafesosh.mcts_rules", "1c269ead70d8eecd"},
                                      {"kalah.mcts_rules", "e5ef0603e1715ee7"},
                                      {"mancala.mcts_rules", "40f53274e16ea933"},
                                      {"othello.mcts_rules", "df714ba57e53f6d8"},
                                      {"oware.mcts_rules", "b4c6a7d5da34e5c0"},
                                      {"breakthrough.mcts_solver", "fb412631516640eb"},
                                      {"choko.mcts_solver", "0734986928037a25"},
                                      {"connect_four.mcts_solver", "c4a2d8ee64fa5920"},
                                      {"hex.mcts_solver", "b00951bf0260e207"},
                                      {"jimafesosh.mcts_solver", "5d022a6d391ac0dc"},
                                      {"kalah.mcts_solver", "c716a6308a470c16"},
                                      {"mancala.mcts_solver", "cad937b6de23a6ab"},
                                      {"othello.mcts_solver", "9e8f7196856fe591"},
                                      {"oware.mcts_solver", "33837393d1a53abf"},
                                      {"breakthrough.patterns", "921beb6c58d6e68a"},
                                      {"choko.patterns", "a7f430c3ecc3b838"},
                                      {"connect_four.patterns", "f6bc292eb736cde1"},
                                      {"hex.patterns", "9d230ad13cb8d630"},
                                      {"kalah.patterns", "4e13430508cb04df"},
                                      {"othello.patterns", "bc0eb5b806095603"}};
  EXPECT_EQ(internal::all_signatures(stock_registry()), expected);
}

}  // namespace
}  // namespace pitlab
