#include <pitlab/agents/choko/index.hpp>
#include <pitlab/agents/resource.hpp>
#include <pitlab/core/bits.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr int kChokoHoles = 25;

constexpr auto kBinomials = [] {
  std::array<std::array<std::uint32_t, kChokoHoles>, 9> table{};
  table[0].fill(1);
  for (std::size_t k = 1; k < table.size(); ++k) {
    for (int n = 1; n < kChokoHoles; ++n) table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
  }
  return table;
}();

// A set's place among the sets of its size, in numeric order.
std::uint32_t rank_of_set(std::uint32_t set) {
  std::uint32_t rank = 0;
  for (int k = 1; set != 0; set &= set - 1, ++k) rank += kBinomials[k][std::countr_zero(set)];
  return rank;
}

// In numeric order, by Gosper's hack.
std::vector<std::uint32_t> all_sets(int holes, int size) {
  std::vector<std::uint32_t> sets;
  for (std::uint32_t set = (1U << size) - 1; set < 1U << holes;) {
    sets.push_back(set);
    const std::uint32_t carried = set + (set & -set);
    set = carried | (set ^ carried) >> (2 + std::countr_zero(set));
  }
  return sets;
}

}  // namespace

ChokoIndex::Shapes ChokoIndex::shapes_of(int sticks) {
  Shapes shapes;
  for (const std::uint32_t packed : all_sets(kChokoHoles, sticks)) {
    const Bitboard set = scatter_bits(packed, choko::kBoard);
    Bitboard least = set;
    std::uint8_t symmetries = 0;
    for (int symmetry = 0; symmetry < choko::kSymmetries; ++symmetry) {
      const Bitboard image = choko::transform(set, symmetry);
      if (image < least) symmetries = 0;
      least = std::min(least, image);
      if (image == least) symmetries |= 1U << symmetry;
    }
    // The least image comes first in numeric order, so it has its block by now.
    Shapes::Image image{static_cast<std::uint32_t>(shapes.representatives.size()), symmetries};
    if (least == set) {
      shapes.representatives.push_back(set);
    } else {
      image.block = shapes.by_rank[rank_of_set(gather_bits(least, choko::kBoard))].block;
    }
    shapes.by_rank.push_back(image);
  }
  return shapes;
}

ChokoIndex::ChokoIndex(int mover_sticks, int opponent_sticks)
    : shapes_(pitlab::shared_resource<Shapes>(std::to_string(mover_sticks),
                                              [&] { return shapes_of(mover_sticks); })),
      opponent_sets_(all_sets(kChokoHoles - mover_sticks, opponent_sticks)) {}

std::size_t ChokoIndex::index(Bitboard mine, Bitboard theirs) const {
  const Shapes::Image image = shapes_->by_rank[rank_of_set(gather_bits(mine, choko::kBoard))];
  Bitboard least = ~0U;
  for_each_bit(image.symmetries,
               [&](int symmetry) { least = std::min(least, choko::transform(theirs, symmetry)); });
  const Bitboard remaining = choko::kBoard & ~shapes_->representatives[image.block];
  return image.block * block_size() + rank_of_set(gather_bits(least, remaining));
}

std::pair<ChokoIndex::Bitboard, ChokoIndex::Bitboard> ChokoIndex::position(
    std::size_t block, std::size_t place) const {
  const Bitboard mine = shapes_->representatives[block];
  return {mine, scatter_bits(opponent_sets_[place], choko::kBoard & ~mine)};
}

}  // namespace pitlab::internal
