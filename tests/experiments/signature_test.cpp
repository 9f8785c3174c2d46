#include <pitlab/experiments/runner/signature.hpp>

#include <gtest/gtest.h>

namespace pitlab {
namespace {

// If this fails, a stock agent, a preset, the openings or the seeds now play differently, and
// stored runs will not resume unasked. If that is meant, say so in CHANGELOG.md.
TEST(Signatures, AreThoseOfTheLastRelease) {
  const internal::Signatures released{
      {"choko.alphabeta", "708350fb899b7af5"},   {"choko.mcts", "b968e5985bd333ea"},
      {"choko.network", "9dd284a3b03f3aae"},     {"choko.perfect", "3f3b33af0418f015"},
      {"choko.random", "f6bd5bce76a38780"},      {"jimafesosh.alphabeta", "a5f999d69cdb9616"},
      {"jimafesosh.mcts", "1e448b27b4a624c5"},   {"jimafesosh.perfect", "508a6594c2bc864a"},
      {"jimafesosh.random", "c423419ced78596d"}, {"kalah.alphabeta", "fb73741134f05be1"},
      {"kalah.mcts", "87c864662623f9f9"},        {"kalah.network", "d5ef2c0a39bb1f22"},
      {"kalah.perfect", "4e0f48643d80bf32"},     {"kalah.random", "1222bf1f0e02c4d9"},
      {"mancala.alphabeta", "96a6e00456d12bea"}, {"mancala.mcts", "6c1aef19fd8978e5"},
      {"mancala.perfect", "9c71a821349e8ffc"},   {"mancala.random", "28261d1bdce29e2d"},
      {"oware.alphabeta", "4d8ab8f887a02803"},   {"oware.mcts", "005ef5384d1672d0"},
      {"oware.perfect", "c40f95849671ee70"},     {"oware.random", "f079d4cf950fdfbf"}};
  EXPECT_EQ(internal::all_signatures(stock_registry()), released);
}

}  // namespace
}  // namespace pitlab
