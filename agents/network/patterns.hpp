// Internal. Pattern inputs, as in n-tuple networks (Lucas 2008). A tuple is a few cells of a grid,
// and has an input for each way to fill them, other than leaving them all empty. The grid's style
// decides the tuples' shapes. docs/reference/formats.md lists them, and stored networks depend on
// every detail.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>
#include <pitlab/core/capabilities/pieces.hpp>

namespace pitlab::internal {

class Patterns {
  static constexpr int kGroupSize = 64;
  // The patterns of some tuples. A pattern is a number in base 3, with a digit for each cell: 1 for
  // the mover's piece, and 2 for the opponent's.
  struct alignas(kGroupSize) Group {
    std::uint8_t __attribute__((vector_size(kGroupSize))) bytes;
  };

 public:
  static constexpr int kMaxTuples = 2048;
  // Beyond so many inputs a network learns too slowly, so a large grid has only its single cells.
  static constexpr int kMaxInputs = 24'000;
  static constexpr int kNoInput = -1;

  // Each cell is a tuple too, and a last input says that player 2 is to move. A board of holes goes
  // without both if the network has other inputs, since its lines are quick only by being few.
  Patterns(const Grid& grid, bool has_other_inputs);

  // Numbers the inputs so that they are the last of `count`.
  void put_last_of(int count);

  [[nodiscard]] int input_count() const { return input_count_; }
  [[nodiscard]] int first_input() const { return first_input_; }
  [[nodiscard]] int tuple_count() const { return static_cast<int>(first_inputs_.size()); }
  // The inputs from this one on are of single cells, or of the player to move.
  [[nodiscard]] int first_single_cell_input() const { return first_single_cell_input_; }

  // The grid as one seat sees it. It starts empty, and tells which tuples have changed.
  class View {
   public:
    View(const Patterns& patterns, int seat);

    // `owner` is 1, 2, or 0 for an empty cell.
    void set(int cell, int owner) {
      const int seen = seen_cells_[cell];
      const std::uint8_t digit = digit_of_owner_[owner];
      const Group* added = patterns_.terms(seen, digit);
      const Group* removed = patterns_.terms(seen, std::exchange(digits_[seen], digit));
      const std::uint64_t* tuples = &patterns_.tuples_by_cell_[seen * groups_];
      for (std::size_t group = 0, count = groups_; group < count; ++group) {
        patterns_now_[group].bytes += added[group].bytes - removed[group].bytes;
        changed_[group] |= tuples[group];
      }
    }

    // Calls visit(tuple, input) for each tuple with a cell that was set since the last call. The
    // input is kNoInput if the tuple is empty.
    template <class Visit>
    void take_changes(Visit visit) {
      const int* first_inputs = patterns_.first_inputs_.data();
      const auto* now = reinterpret_cast<const std::uint8_t*>(patterns_now_.data());
      for (std::size_t group = 0, count = groups_; group < count; ++group) {
        for_each_bit(std::exchange(changed_[group], 0), [&](int bit) {
          const std::size_t tuple = kGroupSize * group + bit;
          const int pattern = now[tuple];
          visit(tuple, branchless_select(pattern > 0, first_inputs[tuple] + pattern - 1, kNoInput));
        });
      }
    }

   private:
    const Patterns& patterns_;
    const std::uint16_t* seen_cells_;
    std::size_t groups_;
    std::array<std::uint8_t, 3> digit_of_owner_;
    std::array<std::uint8_t, kMaxGridCells + 1> digits_;
    std::array<Group, kMaxTuples / kGroupSize> patterns_now_;
    std::array<std::uint64_t, kMaxTuples / kGroupSize> changed_;
  };

 private:
  // What a digit in this cell adds to the pattern of each tuple.
  [[nodiscard]] const Group* terms(int cell, int digit) const {
    return &terms_[(3 * cell + digit) * groups_];
  }
  // A cell beyond the grid, which has a piece when player 2 is to move.
  [[nodiscard]] int seat_cell() const { return cell_count_; }

  int cell_count_;
  int input_count_ = 0;
  int first_input_ = 0;
  int first_single_cell_input_ = 0;
  std::size_t groups_;
  std::vector<int> first_inputs_;  // Of each tuple.
  std::vector<Group> terms_;
  std::vector<std::uint64_t> tuples_by_cell_;  // For each cell, words with a bit for each tuple.
  std::array<std::vector<std::uint16_t>, 2> seen_cells_;  // Where each seat sees each cell.
};

}  // namespace pitlab::internal
