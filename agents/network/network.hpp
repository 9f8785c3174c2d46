// Internal. A value network, quantised for inference. It is immutable, so threads can share it.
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
  [[nodiscard]] std::string reference() const { return reference_to(bytes_); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  // Throws InputError unless the network takes this game's inputs. The rule set may differ.
  void check_compatible(const AnyGame& game, std::string_view name) const;

  // Returns the output for the mover, in thousandths. `active` lists the `count` inputs that are 1.
  [[nodiscard]] int output(const Input* active, int count) const {
    std::int64_t sum = bias_;
    for (std::size_t first = 0; first < rows_.size();
         first += weights_.inputs.count + kFirstInputRow)
      sum += block_sum_(&rows_[first], active, count);
    return static_cast<int>(1000 * sum >> (kWeightBits + kActivationBits));
  }

 private:
  std::string bytes_;
  Weights weights_;
  std::vector<UnitBlock> rows_;  // Each block of hidden units in turn, laid out as BlockRow says.
  std::int64_t bias_;
  BlockKernel block_sum_ = block_sum_kernel();
};

using NetworkPointer = std::shared_ptr<const Network>;

}  // namespace pitlab::internal
