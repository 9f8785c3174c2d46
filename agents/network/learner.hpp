// Internal. Gradient descent on a network's weights, by AdamW (Loshchilov and Hutter 2019).
//
// Threads share a batch in two ways. For the hidden layer each takes some of the hidden units,
// whose weights then stay in its own cache. For the outputs each takes some of the samples. No sum
// is ever split between threads, so every processor and every number of threads gets the same
// weights.
#pragma once

#include <pitlab/agents/network/weights.hpp>

#include <functional>

namespace pitlab::internal {

// A position, with what the network should say of it. All values are the mover's.
struct Sample {
  std::vector<Input> active;  // The inputs that are 1.
  float lead = 0;             // The prediction is this plus the network's value.
  float target = 0;
  // The policy's outputs for the legal moves, with the best move's first; or none.
  std::vector<int> policy_outputs;
};

class Learner {
 public:
  struct Settings {
    // The size of a notable difference in the margin, if targets are margins. Otherwise they are
    // results, from -1 to 1.
    std::optional<float> margin_scale;
    float weight_decay = 0;
  };

  struct Steps {
    std::int64_t count;
    int batch_size;
    float learning_rate;
  };

  // Fills in consecutive samples, given the number of the first. Any thread may call it.
  using Draw = std::function<void(std::int64_t first, std::span<Sample> samples)>;

  // The policy's cross-entropy counts so much beside the value's loss.
  static constexpr float kPolicyWeight = 0.1F;
  static constexpr float kBeta1 = 0.9F;

  Learner(const Weights& weights, const Settings& settings);

  [[nodiscard]] Weights weights() const { return gathered(weights_); }
  // Adam's running mean of the gradient, which is summed over a batch.
  [[nodiscard]] Weights mean_gradient() const { return gathered(first_moments_); }

  // Returns the processor time that it took, in seconds, on all threads together.
  double fit(const Steps& steps, const Draw& draw);

 private:
  static constexpr int kUnits = 32;

  // A number for each hidden unit of a slice. Slices are what the threads share out.
  struct alignas(64) Units : std::array<float, kUnits> {};

  using RowFlags = std::vector<std::uint8_t>;

  // The loss's derivative with respect to an output.
  struct OutputError {
    int row;
    float error;
  };

  // A number for each weight.
  struct Parameters {
    std::vector<Units> rows;  // Those of each slice in turn.
    std::vector<float> output_biases;
  };

  [[nodiscard]] std::size_t at(int slice, int row) const {
    return std::size_t{1} * slice * row_count_ + row;
  }
  [[nodiscard]] Weights gathered(const Parameters& parameters) const;

  // The steps of one batch, in order.
  void sum_inputs(int slice, std::span<const Sample> batch);
  void find_errors(std::span<const Sample> batch, std::size_t index);
  void add_gradients(int slice, std::span<const Sample> batch);
  void update_slice(int slice, std::span<const int> rows, float learning_rate, float step_size);
  void update_output_biases(float step_size);

  // The rows that have a gradient: the inputs that some thread has flagged, and all the other rows.
  void list_rows(std::span<const RowFlags> by_thread, std::vector<int>& rows) const;

  Weights shape_;  // It has no values.
  Settings settings_;
  int slice_count_;
  int row_count_;
  Parameters weights_;
  Parameters gradients_;
  Parameters first_moments_;
  Parameters second_moments_;
  std::array<float, 2> beta_powers_{1, 1};  // To the power of the steps made, for bias correction.

  // Threads draw the next batch while others may still be reading this one.
  std::array<std::vector<Sample>, 2> batches_;
  std::vector<Units> clamped_sums_;               // For each slice in turn, those of each sample.
  std::vector<std::vector<OutputError>> errors_;  // Of each sample.
};

}  // namespace pitlab::internal
