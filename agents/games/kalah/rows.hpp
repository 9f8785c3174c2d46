// Internal. Numbers the rows of a Kalah board that hold few seeds.
#pragma once

#include <pitlab/agents/solvers/combinations.hpp>
#include <pitlab/core/kernels/bits.hpp>

#include <array>
#include <vector>

namespace pitlab::internal {

// Rows are numbered by their seeds, then by their level: the steps that would bring every seed to
// the last hole. A move that banks nothing keeps the seeds and lowers the level.
class KalahRowNumbers {
 public:
  static constexpr int kMostSeeds = 40;

  struct Range {
    std::uint32_t begin;
    std::uint32_t end;
  };

  KalahRowNumbers(int holes, int seeds);

  [[nodiscard]] std::uint32_t number(std::uint64_t row) const { return numbers_[rank(row)]; }
  // Every row, in the order of its number.
  [[nodiscard]] std::vector<std::uint64_t> list() const;
  // The numbers of the rows with exactly these seeds, from the lowest level up.
  [[nodiscard]] const std::vector<Range>& levels(int seeds) const { return levels_[seeds]; }

 private:
  // The running totals of the holes rise, so they are a combination, and this is its rank.
  [[nodiscard]] std::uint32_t rank(std::uint64_t row) const {
    const std::uint64_t totals = row * kLowBitOfSixBytes;
    std::uint32_t sum = 0;
    for (int column = 0; column < 6; ++column) sum += terms_[column][byte_at(totals, column)];
    return sum;
  }

  int holes_;
  int seeds_;
  std::array<std::array<std::uint32_t, kMostSeeds + 1>, 6> terms_{};  // Zero for unused holes.
  std::vector<std::uint32_t> numbers_;                                // By rank.
  std::vector<std::vector<Range>> levels_;
};

}  // namespace pitlab::internal
