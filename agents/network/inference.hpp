// Internal. Applies a network to the positions of a search. Each differs little from the last one
// that had the same player to move, so only the patterns that have changed are looked up, as in
// NNUE (Nasu 2018).
#pragma once

#include <pitlab/agents/network/functions.hpp>
#include <pitlab/agents/network/network.hpp>

namespace pitlab::internal {

template <Rules R>
class Inference {
  using State = typename R::State;

 public:
  // The network must suit the rules.
  Inference(const R& rules, NetworkPointer network)
      : rules_(rules),
        network_(std::move(network)),
        source_(network_->encoding().source()),
        patterns_(network_->encoding().patterns() ? &*network_->encoding().patterns() : nullptr),
        seats_{Seat(*network_, 0), Seat(*network_, 1)},
        active_(network_->weights().inputs.count) {
    if (patterns_ != nullptr) changes_.resize(patterns_->tuple_count());
    if constexpr (Observable<R>) {
      if (source_ == Encoding::Source::kObservation)
        observation_size_ = rules.observe(rules.start(), 0).size();
    }
  }

  void new_search() { evaluations_ = 0; }
  // The number of positions that the network has been applied to in this search.
  [[nodiscard]] std::uint64_t evaluations() const { return evaluations_; }

  // The network's output for the player to move, who is in `seat`, in thousandths.
  int value(const State& state, int seat) {
    ++evaluations_;
    Network::Accumulator& accumulator = seats_[seat].accumulator;
    accumulator.set(pattern_changes(state, seats_[seat]), other_inputs(state, seat));
    return accumulator.output(kValueOutput);
  }

  // The probability of each move, in the position that `value` was last given for this seat.
  void policy(int seat, const MoveList& moves, float* priors) const {
    const Network::Accumulator& accumulator = seats_[seat].accumulator;
    // Under other rules than its own, a network may meet moves that it does not know.
    const int known = network_->weights().move_codes;
    for (int i = 0; i < moves.size(); ++i) {
      const int logit = moves[i] < known ? accumulator.output(policy_output(moves[i], seat)) : 0;
      priors[i] = static_cast<float>(logit) * 0.001F;
    }
    softmax({priors, priors + moves.size()});
  }

 private:
  // What is kept of the last position in which one seat was to move.
  struct Seat {
    Seat(const Network& network, int seat) : accumulator(network) {
      if (const auto& patterns = network.encoding().patterns()) {
        view.emplace(*patterns, seat);
        inputs.resize(patterns->tuple_count(), Patterns::kNoInput);
      }
    }

    Network::Accumulator accumulator;
    decltype(piece_bits(std::declval<R>(), std::declval<State>())) pieces{};
    std::optional<Patterns::View> view;
    std::vector<int> inputs;  // The active one of each tuple.
  };

  std::span<const InputChange> pattern_changes(const State& state, Seat& seat) {
    if (!HasGrid<R> || patterns_ == nullptr) return {};
    const auto pieces = piece_bits(rules_, state);
    for_each_changed_cell(rules_, seat.pieces, pieces,
                          [&](int cell, int owner) { seat.view->set(cell, owner); });
    seat.pieces = pieces;
    InputChange* next = changes_.data();
    seat.view->take_changes([&](std::size_t tuple, int input) {
      *next++ = {input, std::exchange(seat.inputs[tuple], input)};
    });
    return {changes_.data(), next};
  }

  std::span<const Input> other_inputs([[maybe_unused]] const State& state,
                                      [[maybe_unused]] int seat) {
    Input* const first = active_.data();
    if constexpr (HasOwnInputs<R>) {
      if (source_ == Encoding::Source::kOwnInputs)
        return {first, rules_.network_inputs(state, first)};
    }
    if constexpr (Observable<R>) {
      if (source_ == Encoding::Source::kObservation) {
        const auto values = rules_.observe(state, seat);
        // A user's game that varies the size must not reach beyond the network's inputs.
        const std::size_t count = std::min<std::size_t>(values.size(), observation_size_);
        return {first, network_->encoding().observation_inputs({values.data(), count}, first)};
      }
    }
    return {};
  }

  const R& rules_;
  NetworkPointer network_;
  Encoding::Source source_;
  const Patterns* patterns_;
  std::size_t observation_size_ = 0;
  std::array<Seat, 2> seats_;
  std::vector<InputChange> changes_;
  std::vector<Input> active_;
  std::uint64_t evaluations_ = 0;
};

}  // namespace pitlab::internal
