#include <pitlab/agents/network/functions.hpp>
#include <pitlab/agents/network/learner.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/spin_barrier.hpp>
#include <pitlab/core/system/stopwatch.hpp>

#include <numeric>

namespace pitlab::internal {
namespace {

constexpr float kBeta2 = 0.999F;
// Threads draw so many samples at a time, so one that is ahead takes over from the others.
constexpr int kChunk = 32;

// Returns Adam's step for one weight, for a step size of 1.
inline float adam_step(float gradient, float& first_moment, float& second_moment) {
  constexpr float kEpsilon = 1e-3F;
  // kTiny keeps the moments of a weight that has no gradient from decaying to slow subnormals.
  constexpr float kTiny = 1e-12F;
  first_moment = Learner::kBeta1 * first_moment + (1 - Learner::kBeta1) * gradient + kTiny;
  second_moment = kBeta2 * second_moment + (1 - kBeta2) * gradient * gradient + kTiny;
  return first_moment / (std::sqrt(second_moment) + kEpsilon);
}

inline float clamped(float value, float low, float high) {
  const float at_least_low = value > low ? value : low;
  return at_least_low < high ? at_least_low : high;
}

// Left to itself, GCC vectorises the loop round this one instead, and gathers a float at a time.
template <class Units>
[[gnu::always_inline]] inline void add_scaled(Units& sums, float scale, const Units& terms) {
  using Floats = float __attribute__((vector_size(__BIGGEST_ALIGNMENT__), may_alias));
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof(Units) / sizeof(Floats); ++i)
    reinterpret_cast<Floats*>(&sums)[i] += scale * reinterpret_cast<const Floats*>(&terms)[i];
}

// Pairwise summation vectorises, and adds in the same order on every instruction set.
template <std::size_t kCount>
[[gnu::always_inline]] inline float total(const std::array<float, kCount>& terms) {
  if constexpr (kCount == 1) {
    return terms[0];
  } else {
    std::array<float, kCount / 2> pairs;
    for (std::size_t i = 0; i < kCount / 2; ++i) pairs[i] = terms[i] + terms[i + kCount / 2];
    return total(pairs);
  }
}

// Draws chunks of the batch until none is left, and flags their active inputs. `number` is that of
// the batch's first sample.
void draw_chunks(const Learner::Draw& draw, std::int64_t number, std::span<Sample> batch,
                 std::atomic<std::size_t>& taken, std::uint8_t* flags) {
  for (std::size_t first = taken.fetch_add(kChunk); first < batch.size();
       first = taken.fetch_add(kChunk)) {
    const auto samples = batch.subspan(first, std::min<std::size_t>(kChunk, batch.size() - first));
    draw(number + static_cast<std::int64_t>(first), samples);
    for (const Sample& sample : samples) {
      for (const Input input : sample.active) flags[input] = 1;
    }
  }
}

}  // namespace

Learner::Learner(const Weights& weights, const Settings& settings)
    : shape_(weights),
      settings_(settings),
      slice_count_((weights.hidden - 1) / kUnits + 1),
      row_count_(weights.rows()),
      weights_{std::vector<Units>(at(slice_count_, 0)), std::vector<float>(weights.outputs())},
      gradients_(weights_),
      first_moments_(weights_),
      second_moments_(weights_) {
  shape_.values = decltype(shape_.values)();  // Assigning {} would keep the memory.
  for (int row = 0; row < row_count_; ++row) {
    for (int first = 0; first < weights.hidden; first += kUnits)
      std::copy_n(&weights.values[weights.offset(row) + first],
                  std::min(weights.hidden - first, kUnits),
                  weights_.rows[at(first / kUnits, row)].data());
  }
  std::copy_n(&weights.values[weights.output_bias_offset()], weights.outputs(),
              weights_.output_biases.data());
}

Weights Learner::gathered(const Parameters& parameters) const {
  Weights weights(shape_.game, shape_.inputs, shape_.hidden, shape_.move_codes);
  parallel_for(row_count_, [&](std::size_t row, int /*thread*/) {
    float* values = &weights.values[weights.offset(static_cast<int>(row))];
    for (int first = 0; first < weights.hidden; first += kUnits)
      std::copy_n(parameters.rows[at(first / kUnits, 0) + row].data(),
                  std::min(weights.hidden - first, kUnits), values + first);
  });
  std::ranges::copy(parameters.output_biases, &weights.values[weights.output_bias_offset()]);
  return weights;
}

void Learner::sum_inputs(int slice, std::span<const Sample> batch) {
  const Units* rows = &weights_.rows[at(slice, 0)];
  Units* out = &clamped_sums_[slice * batch.size()];
  for (const Sample& sample : batch) {
    Units sums = rows[shape_.bias_row()];
    for (const Input input : sample.active) add_scaled(sums, 1, rows[input]);
    for (int unit = 0; unit < kUnits; ++unit) (*out)[unit] = clamped(sums[unit], 0, 1);
    ++out;
  }
}

void Learner::find_errors(std::span<const Sample> batch, std::size_t index) {
  const Sample& sample = batch[index];
  std::array<Units, Weights::kMaxHidden / kUnits> activations;
  for (int slice = 0; slice < slice_count_; ++slice) {
    const Units& sums = clamped_sums_[slice * batch.size() + index];
    for (int unit = 0; unit < kUnits; ++unit) activations[slice][unit] = sums[unit] * sums[unit];
  }
  const auto output = [&](int which) {
    Units products{};
    for (int slice = 0; slice < slice_count_; ++slice) {
      const Units& row = weights_.rows[at(slice, shape_.output_row(which))];
      for (int unit = 0; unit < kUnits; ++unit)
        products[unit] += activations[slice][unit] * row[unit];
    }
    return total(products) + weights_.output_biases[which];
  };

  // The loss on a margin is quadratic for small errors, and linear beyond (Huber 1964).
  const float value = sample.lead + output(kValueOutput);
  const std::optional<float> scale = settings_.margin_scale;
  std::vector<OutputError>& errors = errors_[index];
  errors.resize(1 + sample.policy_outputs.size());
  errors[0] = {shape_.output_row(kValueOutput),
               scale ? clamped((value - sample.target) / *scale, -1, 1) / *scale
                     : expected_result(value) - sample.target};
  if (sample.policy_outputs.empty()) return;

  std::array<float, MoveList::kCapacity> buffer;
  const std::span shares(buffer.data(), sample.policy_outputs.size());
  std::ranges::transform(sample.policy_outputs, shares.begin(), output);
  softmax(shares);
  shares[0] -= 1;
  for (std::size_t i = 0; i < shares.size(); ++i)
    errors[1 + i] = {shape_.output_row(sample.policy_outputs[i]), kPolicyWeight * shares[i]};
}

void Learner::add_gradients(int slice, std::span<const Sample> batch) {
  const Units* rows = &weights_.rows[at(slice, 0)];
  Units* gradients = &gradients_.rows[at(slice, 0)];
  for (std::size_t index = 0; index < batch.size(); ++index) {
    const Units sums = clamped_sums_[slice * batch.size() + index];
    Units activations;
    for (int unit = 0; unit < kUnits; ++unit) activations[unit] = sums[unit] * sums[unit];
    Units errors{};
    for (const auto [row, error] : errors_[index]) {
      add_scaled(errors, error, rows[row]);
      add_scaled(gradients[row], error, activations);
    }
    for (int unit = 0; unit < kUnits; ++unit) errors[unit] *= 2 * (sums[unit] < 1 ? sums[unit] : 0);
    add_scaled(gradients[shape_.bias_row()], 1, errors);
    for (const Input input : batch[index].active) add_scaled(gradients[input], 1, errors);
  }
}

void Learner::list_rows(std::span<const RowFlags> by_thread, std::vector<int>& rows) const {
  RowFlags is_listed(row_count_, 1);
  std::fill_n(is_listed.begin(), shape_.inputs.count, 0);
  for (const RowFlags& flags : by_thread)
    std::ranges::transform(flags, is_listed, is_listed.begin(), std::bit_or());
  rows.resize(row_count_);
  int count = 0;
  for (int row = 0; row < row_count_; ++row) {
    rows[count] = row;
    count += is_listed[row];
  }
  rows.resize(count);
}

void Learner::update_slice(int slice, std::span<const int> rows, float learning_rate,
                           float step_size) {
  const float kept = 1 - learning_rate * settings_.weight_decay;
  const float value_step_size = step_size * settings_.margin_scale.value_or(1);
  for (const int row : rows) {
    const float size = row == shape_.output_row(kValueOutput) ? value_step_size : step_size;
    const std::size_t index = at(slice, row);
    Units& weights = weights_.rows[index];
    Units& gradients = gradients_.rows[index];
    Units& first = first_moments_.rows[index];
    Units& second = second_moments_.rows[index];
    for (int unit = 0; unit < kUnits; ++unit) {
      const float step = size * adam_step(gradients[unit], first[unit], second[unit]);
      weights[unit] =
          clamped(kept * weights[unit] - step, -Weights::kMaxWeight, Weights::kMaxWeight);
      gradients[unit] = 0;
    }
  }
}

void Learner::update_output_biases(float step_size) {
  std::vector<float>& gradients = gradients_.output_biases;
  for (const std::vector<OutputError>& errors : errors_) {
    for (const auto [row, error] : errors) gradients[row - shape_.output_row(0)] += error;
  }
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    const float step =
        step_size * adam_step(std::exchange(gradients[i], 0), first_moments_.output_biases[i],
                              second_moments_.output_biases[i]);
    float& bias = weights_.output_biases[i];
    bias = clamped(bias - step, -Weights::kMaxWeight, Weights::kMaxWeight);
  }
}

double Learner::fit(const Steps& steps, const Draw& draw) {
  const std::size_t batch_size = steps.batch_size;
  for (std::vector<Sample>& batch : batches_) batch.resize(batch_size);
  clamped_sums_.resize(slice_count_ * batch_size);
  errors_.resize(batch_size);
  const std::array<float, 2> powers_before = beta_powers_;
  std::atomic<std::size_t> samples_taken = 0;
  const int wanted = std::min((steps.batch_size - 1) / kChunk + 1, thread_count());
  std::vector<RowFlags> active_rows(wanted, RowFlags(row_count_));
  std::vector<double> seconds(wanted);
  SpinBarrier barrier;
  parallel_region(wanted, [&](int thread, int threads) {
    const double began = thread_seconds();
    std::array<float, 2> powers = powers_before;
    std::vector<int> rows;
    for (std::int64_t step = 0; step < steps.count; ++step) {
      const std::span<Sample> batch = batches_[step % 2];
      draw_chunks(draw, step * steps.batch_size, batch, samples_taken, active_rows[thread].data());
      barrier.wait(threads);
      if (thread < slice_count_) list_rows(active_rows, rows);
      for (int slice = thread; slice < slice_count_; slice += threads) sum_inputs(slice, batch);
      barrier.wait(threads);
      if (thread == 0) samples_taken = 0;
      std::ranges::fill(active_rows[thread], 0);
      for (std::size_t index = batch_size * thread / threads;
           index < batch_size * (thread + 1) / threads; ++index)
        find_errors(batch, index);
      barrier.wait(threads);
      powers = {powers[0] * kBeta1, powers[1] * kBeta2};
      // Subnormal numbers are slow, and so small a power makes no difference.
      for (float& power : powers) power = power < 1e-9F ? 0 : power;
      const float step_size = steps.learning_rate * std::sqrt(1 - powers[1]) / (1 - powers[0]);
      for (int slice = thread; slice < slice_count_; slice += threads) {
        add_gradients(slice, batch);
        update_slice(slice, rows, steps.learning_rate, step_size);
      }
      if (thread == threads - 1) update_output_biases(step_size);
    }
    if (thread == 0) beta_powers_ = powers;
    seconds[thread] = thread_seconds() - began;
  });
  return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

}  // namespace pitlab::internal
