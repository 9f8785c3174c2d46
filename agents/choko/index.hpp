// Internal. Numbers the Choko positions with empty hands and given sticks, up to symmetry.
#pragma once

#include <pitlab/core/choko/board.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace pitlab::internal {

// The mover's sticks are turned to the least of their eight images, which picks a block; the
// opponent's, ranked among the remaining holes, pick the place in it. Where the mover's sticks are
// symmetric in themselves, some places go unused.
class ChokoIndex {
 public:
  using Bitboard = choko::Bitboard;

  ChokoIndex(int mover_sticks, int opponent_sticks);

  [[nodiscard]] std::size_t blocks() const { return shapes_->representatives.size(); }
  [[nodiscard]] std::size_t block_size() const { return opponent_sets_.size(); }
  [[nodiscard]] std::size_t size() const { return blocks() * block_size(); }

  [[nodiscard]] std::size_t index(Bitboard mine, Bitboard theirs) const;
  // The mover's sticks and the opponent's. An unused place gives a position with another index.
  [[nodiscard]] std::pair<Bitboard, Bitboard> position(std::size_t block, std::size_t place) const;

 private:
  struct Shapes {
    struct Image {
      std::uint32_t block : 24;
      std::uint32_t symmetries : 8;  // Those that turn the set into its representative.
    };

    std::vector<Bitboard> representatives;
    std::vector<Image> by_rank;
  };

  static Shapes shapes_of(int sticks);

  std::shared_ptr<const Shapes> shapes_;
  std::vector<std::uint32_t> opponent_sets_;
};

}  // namespace pitlab::internal
