// Internal. The Inspector of a concrete game.
#pragma once

#include <pitlab/core/inspector.hpp>
#include <pitlab/core/playout.hpp>

#include <stdexcept>

namespace pitlab::internal {

// Without allocating, unlike the public `observe`.
template <class G>
concept WritesObservations = requires(const G& game, float* values) {
  game.observe(game.start(), 0, values);
};

template <class G>
concept HasLaps = requires(const G& game) {
  { game.laps(game.start(), Move()) } -> std::same_as<std::vector<Lap>>;
};

template <Game G>
class GameInspector final : public Inspector {
  using State = typename G::State;
  static constexpr bool kHasMaterial = requires(const G& game, State state) {
    game.material(state);
  };

 public:
  explicit GameInspector(const G& game) : game_(game) {}

  AnyState trace(const AnyState& start, std::span<const Move> moves, Trace& trace) const override {
    trace.plies.assign(moves.size(), {});
    trace.rounds.clear();
    auto state = start.as<State>();
    for (TracedPly* next = trace.plies.data(); const Move move : moves) {
      TracedPly& ply = *next++;
      ply.mover = game_.mover(state);
      ply.choices =
          static_cast<std::uint16_t>(ply.mover == Mover::kNobody ? 0 : choices_with(state, move));
      if (ply.choices == 0) {
        throw std::runtime_error("the move " + game_.move_text(move) + " is illegal in '" +
                                 game_.position_text(state) + "'");
      }
      if constexpr (requires { game_.play_noted(state, move); }) {
        const MoveNotes notes = game_.play_noted(state, move);
        ply.capture = notes.capture;
        ply.step = notes.step;
        ply.pass = notes.pass;
        ply.laps = static_cast<std::uint16_t>(notes.laps);
        ply.ends_round = notes.finished_round.has_value();
        if (notes.finished_round) trace.rounds.push_back(*notes.finished_round);
      } else {
        game_.play(state, move);
      }
      if constexpr (kHasMaterial) {
        const auto [first, second] = game_.material(state);
        ply.material = {static_cast<std::int16_t>(first), static_cast<std::int16_t>(second)};
      }
    }
    return AnyState::of(state);
  }

  std::array<int, 2> play_randomly(AnyState& any, std::array<Rng, 3>& sources,
                                   std::vector<Move>& moves) const override {
    std::array<int, 2> chosen{};
    auto state = any.as<State>();
    for (Mover mover = game_.mover(state); mover != Mover::kNobody; mover = game_.mover(state)) {
      Rng& source = sources[is_player(mover) ? seat_of(mover) : 2];
      const Rng before = source;
      moves.push_back(random_move(game_, state, source));
      if (is_player(mover)) {
        const bool chose = choices_with(state, moves.back()) > 1;
        chosen[seat_of(mover)] += static_cast<int>(chose);
        source = chose ? source : before;
      }
      game_.play(state, moves.back());
    }
    any.assign(state);
    return chosen;
  }

  void playouts(const AnyState& state, std::uint64_t seed, bool batched,
                std::span<int> margins) const override {
    const auto start = search_state(game_, state.as<State>());
    if (batched) {
      batch_playouts(search_rules(game_), std::span(&start, 1), seed, margins);
      return;
    }
    Rng rng(seed);
    for (int& margin : margins) margin = playout(search_rules(game_), start, rng);
  }

  [[nodiscard]] bool has_material() const override { return kHasMaterial; }

  [[nodiscard]] std::uint64_t symmetric_hash(const AnyState& any) const override {
    const auto state = any.as<State>();
    if constexpr (requires { game_.symmetric_hash(state); }) return game_.symmetric_hash(state);
    return game_.hash(state);
  }

  [[nodiscard]] int twin_count() const override {
    if constexpr (HasTwins<G>) return G::kTwins;
    return 1;
  }

  [[nodiscard]] AnyState twin(const AnyState& state, [[maybe_unused]] int index) const override {
    if constexpr (HasTwins<G>) return AnyState::of(game_.twin(state.as<State>(), index));
    return state;
  }

  [[nodiscard]] Move twin_move(Move move, [[maybe_unused]] int index) const override {
    if constexpr (HasTwins<G>) return game_.twin_move(move, index);
    return move;
  }

  [[nodiscard]] int max_rounds() const override {
    if constexpr (HasRounds<G>) return game_.max_rounds();
    return 0;
  }

  [[nodiscard]] bool ended_at_round_limit(const AnyState& any) const override {
    [[maybe_unused]] const auto state = any.as<State>();
    if constexpr (requires { game_.at_round_limit(state); }) return game_.at_round_limit(state);
    return false;
  }

  [[nodiscard]] std::vector<RoundSequel> sequels([[maybe_unused]] int starter,
                                                 [[maybe_unused]] int margin) const override {
    if constexpr (requires { game_.sequels(starter, margin); }) {
      return game_.sequels(starter, margin);
    }
    return {};
  }

  [[nodiscard]] std::optional<int> margin([[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasMargin<SearchRules<G>>) {
      return search_rules(game_).margin(search_state(game_, state.as<State>()));
    }
    return std::nullopt;
  }

  [[nodiscard]] int max_margin() const override { return pitlab::max_margin(search_rules(game_)); }

  [[nodiscard]] std::span<const Feature> feature_list() const override {
    if constexpr (HasFeatures<SearchRules<G>>) return SearchRules<G>::kFeatures;
    return {};
  }

  [[nodiscard]] std::vector<int> features([[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasFeatures<SearchRules<G>>) {
      const auto values = search_rules(game_).features(search_state(game_, state.as<State>()));
      return {values.begin(), values.end()};
    }
    return {};
  }

  [[nodiscard]] int observation_size() const override {
    if constexpr (WritesObservations<G>) {
      return game_.observation_size();
    } else if constexpr (Observable<G>) {
      return static_cast<int>(game_.observe(game_.start(), 0).size());
    }
    return 0;
  }

  void observe([[maybe_unused]] const AnyState& state, [[maybe_unused]] int seat,
               [[maybe_unused]] float* values) const override {
    if constexpr (WritesObservations<G>) {
      game_.observe(state.as<State>(), seat, values);
    } else if constexpr (Observable<G>) {
      std::vector<float> seen = game_.observe(state.as<State>(), seat);
      seen.resize(observation_size());
      std::ranges::copy(seen, values);
    }
  }

  [[nodiscard]] InputLayout input_layout() const override {
    return internal::input_layout(search_rules(game_));
  }

  int network_inputs(const AnyState& state, std::vector<Input>& room) const override {
    return internal::network_inputs(search_rules(game_), search_state(game_, state.as<State>()),
                                    room);
  }

  [[nodiscard]] int plain_lead(const AnyState& state) const override {
    return internal::plain_lead(search_rules(game_), search_state(game_, state.as<State>()));
  }

  [[nodiscard]] std::optional<Diagram> diagram(
      [[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasDiagram<G>) return game_.diagram(state.as<State>());
    return std::nullopt;
  }

  [[nodiscard]] std::vector<int> places_of([[maybe_unused]] Move move) const override {
    if constexpr (HasDiagram<G>) return game_.places_of(move);
    return {};
  }

  [[nodiscard]] std::vector<Lap> laps([[maybe_unused]] const AnyState& state,
                                      [[maybe_unused]] Move move) const override {
    if constexpr (HasLaps<G>) return game_.laps(state.as<State>(), move);
    return {};
  }

  [[nodiscard]] std::vector<std::string> rules_in_words() const override {
    if constexpr (HasRulesInWords<G>) return game_.rules_in_words();
    return {};
  }

 private:
  // The number of legal moves, or 0 if this is not one of them.
  [[nodiscard]] int choices_with(const State& state, Move move) const {
    if constexpr (requires { game_.choices_with(state, move); }) {
      return game_.choices_with(state, move);
    } else {
      MoveList legal;
      game_.legal_moves(state, legal);
      return legal.contains(move) ? legal.size() : 0;
    }
  }

  const G& game_;
};

}  // namespace pitlab::internal
