// Internal. A network, quantised for inference. It is immutable, so threads can share it.
#pragma once

#include <pitlab/agents/network/lanes.hpp>
#include <pitlab/agents/network/weights.hpp>

#include <memory>

namespace pitlab::internal {

class Network {
 public:
  // Parses the bytes of a safetensors file. Throws InputError if they are not a valid network.
  explicit Network(std::string_view bytes);

  // A "reference" identifies a network by its checksum, and is also its path in a run's folder.
  static std::string reference_to(std::string_view bytes);
  [[nodiscard]] const std::string& reference() const { return reference_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] const Encoding& encoding() const { return encoding_; }
  [[nodiscard]] bool has_policy() const { return weights_.move_codes > 0; }
  // Throws InputError unless the network takes this game's inputs. The rule set may differ.
  void check_compatible(const AnyGame& game, std::string_view name) const;

  // The blocks of hidden units, for one position after another.
  class Accumulator {
   public:
    // It starts with no pattern active. The network must outlive it.
    explicit Accumulator(const Network& network);

    // Moves to a position, given how its patterns differ from the last one's, and its other active
    // inputs. An input of the changes may be Patterns::kNoInput.
    void set(std::span<const InputChange> changes, std::span<const Input> active) {
      for (std::size_t block = 0; block < blocks_.size(); ++block)
        kernels_.activate(network_.rows_of(block), changes, active, blocks_[block]);
    }

    // An output for that position, in thousandths.
    [[nodiscard]] int output(int index) const {
      const int row = network_.weights_.output_row(index);
      std::int64_t sum = network_.output_biases_[index];
      for (std::size_t block = 0; block < blocks_.size(); ++block)
        sum += kernels_.dot(blocks_[block].activations, network_.rows_of(block)[row]);
      return static_cast<int>(1000 * sum >> (kWeightBits + kActivationBits));
    }

   private:
    const Network& network_;
    NetworkKernels kernels_ = network_kernels();
    std::vector<BlockState> blocks_;
  };

 private:
  // The rows of Weights' matrix. The one before them is zeros, and serves Patterns::kNoInput.
  [[nodiscard]] const UnitBlock* rows_of(std::size_t block) const {
    return &rows_[block * rows_in_block_ + 1];
  }

  std::string bytes_;
  std::string reference_;
  Weights weights_;
  Encoding encoding_;
  std::size_t rows_in_block_;
  std::vector<UnitBlock> rows_;  // Those of each block of hidden units in turn.
  std::vector<std::int32_t> output_biases_;
};

using NetworkPointer = std::shared_ptr<const Network>;

}  // namespace pitlab::internal
