// Internal. Implements AnyGame for a concrete game. Where the game lacks an optional member, the
// adapter gives the empty answer that AnyGame describes.
#pragma once

#include <pitlab/core/any_game.hpp>
#include <pitlab/core/kernels/packed_key.hpp>
#include <pitlab/core/playout.hpp>
#include <pitlab/core/system/interrupt.hpp>

namespace pitlab::internal {

template <Game G>
class GameAdapter final : public AnyGame {
  using State = typename G::State;
  static constexpr bool kHasMaterial = requires(const G& game, State state) {
    game.material(state);
  };
  static constexpr bool kHasRepetitionRule = requires(const G& game, State state) {
    game.end_by_repetition(state);
  };
  static_assert(G::kMoveCodes < 1 << 16, "a move is a number of 16 bits");
  static constexpr bool kHasLaps = requires(const G& game) { game.laps(game.start(), Move()); };

 public:
  GameAdapter(const Spec& spec, G game)
      : AnyGame(spec, move_texts_of(game)), game_(std::move(game)) {
    if constexpr (Observable<G>) observation_size_ = game_.observe(game_.start(), 0).size();
  }

  [[nodiscard]] const G& game() const { return game_; }
  [[nodiscard]] AnyState start() const override { return AnyState::of(game_.start()); }

  [[nodiscard]] Mover mover(const AnyState& state) const override {
    return game_.mover(state.as<State>());
  }

  [[nodiscard]] MoveList legal_moves(const AnyState& any) const override {
    const auto state = any.as<State>();
    MoveList moves;
    if (game_.mover(state) != Mover::kNobody) list_legal_moves(game_, state, moves);
    return moves;
  }

  void play(AnyState& any, Move move) const override {
    // A user's game may throw, and must then leave the state as it was.
    if constexpr (KeepsContract<G>) {
      game_.play(any.in_place<State>(), move);
    } else {
      auto state = any.as<State>();
      game_.play(state, move);
      any.assign(state);
    }
  }

  Move random_move(const AnyState& state, Rng& rng) const override {
    return pitlab::random_move(game_, state.as<State>(), rng);
  }

  [[nodiscard]] Outcome outcome(const AnyState& state) const override {
    return game_.outcome(state.as<State>());
  }

  [[nodiscard]] std::uint64_t perft(const AnyState& state, int depth) const override {
    return depth == 0 ? 1 : count_sequences(state.as<State>(), depth);
  }

  [[nodiscard]] std::string position_text(const AnyState& state) const override {
    return game_.position_text(state.as<State>());
  }

  [[nodiscard]] AnyState parse_position(std::string_view text) const override {
    return AnyState::of(game_.parse_position(text));
  }

  [[nodiscard]] std::string draw(const AnyState& state) const override {
    return game_.draw(state.as<State>());
  }

  void legal_move_bits(const AnyState& any, std::span<std::uint64_t> words) const override {
    if constexpr (requires { game_.legal_move_bits(State()); }) {
      std::ranges::copy(game_.legal_move_bits(any.as<State>()), words.begin());
    } else {
      AnyGame::legal_move_bits(any, words);
    }
  }

  Mover advance(AnyState& any, Move move, MoveList& legal) const override {
    auto state = any.as<State>();
    game_.play(state, move);
    any.assign(state);
    const Mover mover = game_.mover(state);
    legal.clear();
    if (mover != Mover::kNobody) list_legal_moves(game_, state, legal);
    return mover;
  }

  AnyState trace(const AnyState& start, std::span<const Move> moves, Trace& trace) const override {
    trace.plies.resize(moves.size());
    trace.rounds.clear();
    auto state = start.as<State>();
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const Move move = moves[i];
      TracedPly& ply = trace.plies[i] = {};
      ply.mover = game_.mover(state);
      ply.choices = static_cast<std::uint16_t>(
          ply.mover == Mover::kNobody ? 0 : branching_factor_if_legal(state, move));
      if (ply.choices == 0) throw_illegal_move(AnyState::of(state), move);
      if constexpr (requires { game_.play_traced(state, move); }) {
        const MoveEvents events = game_.play_traced(state, move);
        ply.capture = events.capture;
        ply.step = events.step;
        ply.pass = events.pass;
        ply.laps = static_cast<std::uint16_t>(events.laps);
        ply.ends_round = events.finished_round.has_value();
        if (events.finished_round) trace.rounds.push_back(*events.finished_round);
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

  std::array<int, 2> play_randomly(AnyState& any, std::array<Rng, 3>& rngs,
                                   std::vector<Move>& moves) const override {
    std::array<int, 2> unforced_moves{};
    auto state = any.as<State>();
    for (Mover mover = game_.mover(state); mover != Mover::kNobody; mover = game_.mover(state)) {
      internal::check_length(game_, state, std::ssize(moves));
      Rng& rng = rngs[is_player(mover) ? seat_of(mover) : 2];
      const Rng before = rng;
      moves.push_back(pitlab::random_move(game_, state, rng));
      if (is_player(mover)) {
        const bool had_choice = branching_factor_if_legal(state, moves.back()) > 1;
        unforced_moves[seat_of(mover)] += static_cast<int>(had_choice);
        // An agent is never asked for a forced move, so such a move uses no random numbers.
        rng = had_choice ? rng : before;
      }
      game_.play(state, moves.back());
    }
    any.assign(state);
    return unforced_moves;
  }

  void playouts(std::span<const AnyState> any_starts, std::uint64_t seed, Playouts way,
                std::span<int> margins) const override {
    const auto& rules = search_rules(game_);
    std::vector<typename SearchRules<G>::State> starts;
    for (const AnyState& start : any_starts) starts.push_back(searched(start));
    if (way == Playouts::kBatched) {
      batch_playouts(rules, std::span(std::as_const(starts)), seed, margins);
      return;
    }
    Rng rng(seed);
    const std::size_t games = margins.size() / starts.size();
    for (std::size_t i = 0; i < starts.size(); ++i) {
      for (int& margin : margins.subspan(i * games, games)) {
        margin = way == Playouts::kSingle ? playout(rules, starts[i], rng)
                                          : plain_playout(rules, starts[i], rng);
      }
    }
  }

  [[nodiscard]] bool has_chance() const override { return traits_of(game_).has_chance; }

  [[nodiscard]] bool has_fast_paths() const override {
    using R = SearchRules<G>;
    return HasRandomMove<G> || HasRandomMove<R> || HasPlayout<R> || HasBatchPlayouts<R>;
  }

  [[nodiscard]] bool has_solver_hints() const override {
    using R = SearchRules<G>;
    return HasKey<R> || HasValueBounds<R> || HasNonLosingMoves<R>;
  }

  [[nodiscard]] std::uint64_t hash(const AnyState& state) const override {
    return game_.hash(state.as<State>());
  }

  [[nodiscard]] MoveList noisy_moves([[maybe_unused]] const AnyState& state) const override {
    MoveList moves;
    if constexpr (HasNoisyMoves<SearchRules<G>>)
      search_rules(game_).noisy_moves(searched(state), moves);
    return moves;
  }

  [[nodiscard]] SolverHints solver_hints(const AnyState& any) const override {
    using R = SearchRules<G>;
    [[maybe_unused]] const R& rules = search_rules(game_);
    [[maybe_unused]] const auto state = searched(any);
    SolverHints hints{{}, {-max_margin(), max_margin()}, {}};
    if constexpr (requires { rules.why_no_key(state); }) {
      if (rules.why_no_key(state)) return hints;
    }
    if constexpr (HasKey<R>) {
      const auto key = PackedKey<sizeof rules.key(state)>::of(rules.key(state));
      hints.key.assign(key.bytes.begin(), key.bytes.end());
    }
    if constexpr (HasValueBounds<R>) hints.bounds = rules.value_bounds(state);
    if constexpr (HasNonLosingMoves<R> && !HasMargin<R>)
      rules.non_losing_moves(state, hints.non_losing_moves.emplace());
    return hints;
  }

  [[nodiscard]] std::uint64_t symmetric_hash(const AnyState& any) const override {
    const auto state = any.as<State>();
    if constexpr (requires { game_.symmetric_hash(state); }) return game_.symmetric_hash(state);
    return game_.hash(state);
  }

  [[nodiscard]] int symmetry_count() const override { return traits_of(game_).symmetries; }

  [[nodiscard]] AnyState symmetric_state(const AnyState& state,
                                         [[maybe_unused]] int symmetry) const override {
    if constexpr (HasSymmetries<G>) return AnyState::of(game_.twin(state.as<State>(), symmetry));
    return state;
  }

  [[nodiscard]] Move symmetric_move(Move move, [[maybe_unused]] int symmetry) const override {
    if constexpr (HasSymmetries<G>) return game_.twin_move(move, symmetry);
    return move;
  }

  [[nodiscard]] std::string why_over(const AnyState& any) const override {
    const auto state = any.as<State>();
    if constexpr (requires { game_.why_over(state); }) return game_.why_over(state);
    return std::string(game_.outcome(state).end);
  }
  [[nodiscard]] std::optional<int> quiet_limit() const override {
    if constexpr (requires { search_rules(game_).quiet_limit(); })
      return search_rules(game_).quiet_limit();
    return std::nullopt;
  }
  [[nodiscard]] std::optional<std::uint64_t> repetition_key(
      [[maybe_unused]] const AnyState& state) const override {
    if constexpr (kHasRepetitionRule) return game_.repetition_key(state.as<State>());
    return std::nullopt;
  }
  void end_by_repetition([[maybe_unused]] AnyState& any) const override {
    if constexpr (kHasRepetitionRule) {
      auto state = any.as<State>();
      game_.end_by_repetition(state);
      any.assign(state);
    }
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

  [[nodiscard]] std::vector<RoundTransition> round_transitions(
      [[maybe_unused]] int starter, [[maybe_unused]] int margin) const override {
    if constexpr (requires { game_.round_transitions(starter, margin); })
      return game_.round_transitions(starter, margin);
    return {};
  }

  [[nodiscard]] bool has_material() const override { return kHasMaterial; }

  [[nodiscard]] std::optional<double> margin(
      [[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasMargin<SearchRules<G>>) {
      const auto& rules = search_rules(game_);
      if (traits_of(rules).has_margin) return rules.margin(searched(state));
    }
    return std::nullopt;
  }

  [[nodiscard]] int max_margin() const override { return pitlab::max_margin(search_rules(game_)); }

  [[nodiscard]] std::span<const Feature> feature_list() const override {
    return traits_of(search_rules(game_)).features;
  }

  [[nodiscard]] std::vector<int> features([[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasFeatures<SearchRules<G>>) {
      const auto values = search_rules(game_).features(searched(state));
      return {values.begin(), values.begin() + feature_list().size()};
    }
    return {};
  }

  [[nodiscard]] int observation_size() const override {
    return static_cast<int>(observation_size_);
  }

  void observe([[maybe_unused]] const AnyState& state, [[maybe_unused]] int seat,
               [[maybe_unused]] float* values) const override {
    if constexpr (Observable<G>) {
      const auto observation = game_.observe(state.as<State>(), seat);
      // A user's game that varies the size must not write beyond the caller's array.
      const std::size_t count = std::min(observation.size(), observation_size_);
      std::fill(std::copy_n(observation.data(), count, values), values + observation_size_, 0.0F);
    }
  }

  [[nodiscard]] InputLayout input_layout() const override {
    return internal::input_layout(search_rules(game_));
  }

  Input* network_inputs([[maybe_unused]] const AnyState& state, Input* next) const override {
    if constexpr (HasOwnInputs<SearchRules<G>>)
      return search_rules(game_).network_inputs(searched(state), next);
    return next;
  }

  [[nodiscard]] std::optional<Grid> grid() const override { return grid_of(game_); }
  [[nodiscard]] bool is_only_grid() const override {
    return requires { G::kIsOnlyGrid; };
  }

  Piece* pieces(const AnyState& state, Piece* next) const override {
    for_each_changed_cell(
        game_, {}, piece_bits(game_, state.as<State>()), [&](int cell, int owner) {
          *next++ = {static_cast<std::uint16_t>(cell), static_cast<std::uint8_t>(owner)};
        });
    return next;
  }

  [[nodiscard]] int material_lead([[maybe_unused]] const AnyState& state) const override {
    if constexpr (HasFeatures<SearchRules<G>>)
      return search_rules(game_).material_lead(searched(state));
    return 0;
  }

  [[nodiscard]] int network_baseline(const AnyState& state) const override {
    return internal::network_baseline(search_rules(game_), searched(state));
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

  [[nodiscard]] BoardArray board_array(const AnyState& any) const override {
    [[maybe_unused]] const auto state = any.as<State>();
    if constexpr (requires { BoardArray{game_.board_array(state)}; })
      return game_.board_array(state);
    return {/*rows=*/0, /*columns=*/0};
  }

  [[nodiscard]] bool is_sowing_game() const override {
    return requires { G::kSowingGame; };
  }
  [[nodiscard]] std::vector<Lap> laps([[maybe_unused]] const AnyState& state,
                                      [[maybe_unused]] Move move) const override {
    if constexpr (kHasLaps) return game_.laps(state.as<State>(), move);
    return {};
  }

  [[nodiscard]] std::vector<std::string> rules_in_words() const override {
    if constexpr (HasRulesInWords<G>) return game_.rules_in_words();
    return {};
  }

 private:
  void check_long_game(const AnyState& state, std::int64_t plies) const override {
    internal::check_length(game_, state.as<State>(), plies);
  }

  [[nodiscard]] bool has_compact_move_lists() const override {
    return requires { G::kCompactMoveLists; };
  }

  static std::vector<std::string> move_texts_of(const G& game) {
    std::vector<std::string> texts(traits_of(game).move_codes);
    for (std::size_t move = 0; move < texts.size(); ++move)
      texts[move] = game.move_text(static_cast<Move>(move));
    return texts;
  }

  // The part of the state that agents search: in a game of rounds, the current round.
  [[nodiscard]] auto searched(const AnyState& state) const {
    return search_state(game_, state.as<State>());
  }

  // The number of legal moves, or 0 if `move` is not one of them. A game may have a quicker way.
  [[nodiscard]] int branching_factor_if_legal(const State& state, Move move) const {
    if constexpr (requires { game_.branching_factor_if_legal(state, move); }) {
      return game_.branching_factor_if_legal(state, move);
    } else {
      MoveList legal;
      list_legal_moves(game_, state, legal);
      return legal.contains(move) ? legal.size() : 0;
    }
  }

  [[nodiscard]] std::uint64_t count_sequences(const State& state, int depth) const {
    if (game_.mover(state) == Mover::kNobody) return 0;
    MoveList moves;
    list_legal_moves(game_, state, moves);
    if (depth == 1) return moves.size();
    if (depth > 3) throw_if_stopped();  // Polling nearer the leaves would slow the count.
    std::uint64_t count = 0;
    for (const Move move : moves) {
      State next = state;
      game_.play(next, move);
      count += count_sequences(next, depth - 1);
    }
    return count;
  }

  G game_;
  std::size_t observation_size_ = 0;
};

// The concrete game behind an AnyGame that is known to be a G.
template <Game G>
const G& concrete(const AnyGame& game) {
  return dynamic_cast<const GameAdapter<G>&>(game.plain()).game();
}

}  // namespace pitlab::internal
