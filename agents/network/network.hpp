// Internal. A network that is ready to play. Threads share it.
#pragma once

#include <pitlab/agents/network/lanes.hpp>
#include <pitlab/agents/network/weights.hpp>

#include <memory>

namespace pitlab::internal {

class Network {
 public:
  // Throws InputError.
  explicit Network(std::string_view file);

  // The path at which a run keeps a file with these bytes. It is also the network's identity.
  static std::string reference_to(std::string_view file);
  [[nodiscard]] std::string reference() const { return reference_to(file_); }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  // Throws InputError unless it takes this game's inputs. Its rule set may be another.
  void check_fits(const AnyGame& game, std::string_view name) const;

  // In thousandths, for the mover.
  [[nodiscard]] int output(const Input* on, int count) const {
    std::int64_t sum = bias_;
    for (std::size_t first = 0; first < rows_.size(); first += weights_.inputs.count + 2)
      sum += block_sum_(&rows_[first], on, count);
    return static_cast<int>(1000 * sum >> (kWeightBits + kActivationBits));
  }

 private:
  std::string file_;
  Weights weights_;
  std::vector<UnitBlock> rows_;  // Block by block.
  std::int64_t bias_;
  BlockKernel block_sum_ = block_sum_kernel();
};

using NetworkPointer = std::shared_ptr<const Network>;

}  // namespace pitlab::internal
