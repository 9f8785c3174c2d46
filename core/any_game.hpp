// A type-erased game, so that the runner and the command line need not be templates.
#pragma once

#include <pitlab/core/capabilities/board_array.hpp>
#include <pitlab/core/capabilities/network_inputs.hpp>
#include <pitlab/core/capabilities/observation.hpp>
#include <pitlab/core/capabilities/pieces.hpp>
#include <pitlab/core/capabilities/sowing_display.hpp>
#include <pitlab/core/capabilities/trace.hpp>
#include <pitlab/core/contract/checks.hpp>
#include <pitlab/core/game.hpp>

#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pitlab {

namespace internal {

// How random games are played: by `legal_moves` and `play` alone; by the game's own `playout`; or
// by its SIMD code. A game that lacks one way uses the way before it.
enum class Playouts { kPlain, kSingle, kBatched };

// How far the pie rule has got in a position.
enum class Pie : std::uint8_t { kNone, kOpen, kSwapped };

class VariantGame;

// What a game's optional members tell the solver about a position.
struct SolverHints {
  std::string key;  // Its bytes, or nothing if the game has no `key`.
  ValueBounds bounds;
  std::optional<MoveList> non_losing_moves;
};

}  // namespace internal

// Any game's state, as a value. Only the game that made it can read it.
class AnyState {
 public:
  template <class State>
  static AnyState of(const State& state) {
    AnyState any;
    any.assign(state);
    return any;
  }

  template <class State>
  void assign(const State& state) {
    static_assert(std::is_trivially_copyable_v<State> && sizeof(State) <= kMaxStateBytes);
    if constexpr (sizeof(State) <= kInlineBytes) {
      std::memcpy(small_.data(), &state, sizeof(State));
    } else {
      assign_bytes(std::as_bytes(std::span(&state, 1)));
    }
  }

  template <class State>
  [[nodiscard]] State as() const {
    State state;
    std::memcpy(static_cast<void*>(&state),
                sizeof(State) <= kInlineBytes ? small_.data() : large_->data(), sizeof(State));
    return state;
  }

  // Internal. The state where it lies. Copying one back after writing single bytes of it would
  // stall the processor.
  template <class State>
  [[nodiscard]] State& in_place() {
    static_assert(sizeof(State) <= kInlineBytes && alignof(State) <= 8);
    return *std::launder(reinterpret_cast<State*>(small_.data()));
  }

  // Internal. One position may be held in different bytes, since a state may have padding.
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return large_ ? std::span<const std::byte>(*large_) : small_;
  }
  // Internal. The bytes must be those of a state of the same game.
  void assign_bytes(std::span<const std::byte> bytes);

  // Internal. This is kept beside the game's own state, which knows nothing of the pie rule.
  internal::Pie pie = internal::Pie::kNone;

 private:
  // A larger state goes on the heap, so that the stock games' states stay quick to copy.
  static constexpr std::size_t kInlineBytes = 128;
  using LargeBytes = std::array<std::byte, kMaxStateBytes>;

  alignas(8) std::array<std::byte, kInlineBytes> small_{};
  std::shared_ptr<const LargeBytes> large_;
};

// Any game's rules. Registry::load_game makes an AnyGame; programs do not derive from this class.
class AnyGame : public std::enable_shared_from_this<AnyGame> {
 public:
  virtual ~AnyGame() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  // The name, then the options that differ from the defaults, sorted.
  [[nodiscard]] const std::string& text() const { return text_; }

  [[nodiscard]] virtual AnyState start() const = 0;
  [[nodiscard]] virtual Mover mover(const AnyState& state) const = 0;
  [[nodiscard]] virtual MoveList legal_moves(const AnyState& state) const = 0;
  virtual void play(AnyState& state, Move move) const = 0;
  // A uniformly random legal move, or a chance move drawn with its true odds.
  virtual Move random_move(const AnyState& state, Rng& rng) const = 0;
  [[nodiscard]] virtual Outcome outcome(const AnyState& state) const = 0;
  // The number of sequences of `depth` legal moves.
  [[nodiscard]] virtual std::uint64_t perft(const AnyState& state, int depth) const = 0;

  [[nodiscard]] virtual std::string position_text(const AnyState& state) const = 0;
  [[nodiscard]] virtual AnyState parse_position(std::string_view text) const = 0;
  // A picture of the position, in lines of text.
  [[nodiscard]] virtual std::string draw(const AnyState& state) const = 0;

  // Every move is a number below this.
  [[nodiscard]] int move_codes() const { return static_cast<int>(move_texts_.size()); }
  [[nodiscard]] const std::string& move_text(Move move) const { return move_texts_[move]; }
  [[nodiscard]] std::string moves_text(std::span<const Move> moves) const;
  // Throws InputError, listing the legal moves, unless the text is one of them.
  [[nodiscard]] Move parse_move(const AnyState& state, std::string_view text) const;
  // Plays moves that are separated by spaces, checking each. The text may also be a game's record,
  // with tags and move numbers.
  std::vector<Move> play_moves(AnyState& state, std::string_view text) const;

  // The members below are internal.

  // The same game without `pie`, `komi` and `start`. It can read this game's states, and there
  // player 1 is always the side that moved first.
  [[nodiscard]] virtual const AnyGame& plain() const { return *this; }
  [[nodiscard]] bool is_plain() const { return &plain() == this; }
  [[nodiscard]] virtual double komi() const { return 0; }
  [[nodiscard]] virtual std::optional<Move> swap_move() const { return std::nullopt; }
  [[nodiscard]] bool has_pie_or_komi() const { return swap_move() || komi() != 0; }

  // The texts of the legal moves, sorted as people would list them.
  [[nodiscard]] std::vector<std::string> legal_texts(const AnyState& state) const;
  [[nodiscard]] int listing_rank(Move move) const { return listing_ranks_[move]; }
  // Every move code that is in use, in ascending order.
  [[nodiscard]] const std::vector<Move>& all_moves() const { return all_moves_; }
  // The move that has this text, or -1 if there is none.
  [[nodiscard]] int code_of(std::string_view text) const;
  [[nodiscard]] std::vector<int> codes_of(std::span<const std::string_view> texts) const;

  // Sets the bit of each legal move's code, and clears the others. The game must not be over, and
  // `words` must have room for all the codes.
  virtual void legal_move_bits(const AnyState& state, std::span<std::uint64_t> words) const;

  // Plays `move`, fills `legal` with the next legal moves and returns the next mover. This takes
  // one virtual call, where play, legal_moves and mover take three.
  virtual Mover advance(AnyState& state, Move move, MoveList& legal) const = 0;
  // Replays `moves` into `trace`, and returns the last position. Throws if a move is illegal.
  virtual AnyState trace(const AnyState& start, std::span<const Move> moves,
                         internal::Trace& trace) const = 0;
  // Finishes the game as two `random` agents would, and appends the moves. `rngs` are player 1's,
  // player 2's and chance's. Returns how many of each player's moves were not forced.
  virtual std::array<int, 2> play_randomly(AnyState& state, std::array<Rng, 3>& rngs,
                                           std::vector<Move>& moves) const = 0;
  // Fills `margins` with player 1's final leads in random playouts of the game, or of its current
  // round. The playouts are shared equally among the starts, in order.
  virtual void playouts(std::span<const AnyState> starts, std::uint64_t seed,
                        internal::Playouts way, std::span<int> margins) const = 0;

  // These let the conformance checks see what the searches and the solver use.
  [[nodiscard]] virtual bool has_chance() const = 0;
  [[nodiscard]] virtual bool has_fast_paths() const = 0;
  [[nodiscard]] virtual bool has_solver_hints() const = 0;
  [[nodiscard]] virtual std::uint64_t hash(const AnyState& state) const = 0;
  [[nodiscard]] virtual MoveList noisy_moves(const AnyState& state) const = 0;
  [[nodiscard]] virtual internal::SolverHints solver_hints(const AnyState& state) const = 0;

  // A hash that is equal for positions that the board's symmetries map onto each other.
  [[nodiscard]] virtual std::uint64_t symmetric_hash(const AnyState& state) const = 0;
  // Symmetry 0 is the identity, so every game has at least one.
  [[nodiscard]] virtual int symmetry_count() const = 0;
  [[nodiscard]] virtual AnyState symmetric_state(const AnyState& state, int symmetry) const = 0;
  [[nodiscard]] virtual Move symmetric_move(Move move, int symmetry) const = 0;

  // Throws InputError if a game that has reached `state` after so many plies seems never to end.
  void check_length(const AnyState& state, std::int64_t plies) const {
    if (plies > internal::kDefaultMaxPlies) check_long_game(state, plies);
  }
  // The reason for a finished game's end, for a message.
  [[nodiscard]] virtual std::string why_over(const AnyState& state) const = 0;
  // The plies without progress that end a game, if it has such a rule. Exact values depend on it.
  [[nodiscard]] virtual std::optional<int> quiet_limit() const = 0;
  // A hash of what the repetition rule compares, or nothing in a game that lacks the rule. States
  // have no history, so a referee must notice the repetition, and call `end_by_repetition`.
  [[nodiscard]] virtual std::optional<std::uint64_t> repetition_key(
      const AnyState& state) const = 0;
  virtual void end_by_repetition(AnyState& state) const = 0;

  // The most rounds in a match, or 0 for a game that is not played in rounds.
  [[nodiscard]] virtual int max_rounds() const = 0;
  [[nodiscard]] virtual bool ended_at_round_limit(const AnyState& state) const = 0;
  // The ways in which a match goes on after a round that player `starter` (1 or 2) began. `margin`
  // is player 1's lead in that round, and may be negative.
  [[nodiscard]] virtual std::vector<internal::RoundTransition> round_transitions(
      int starter, int margin) const = 0;

  // Whether a Trace of this game has each player's material.
  [[nodiscard]] virtual bool has_material() const = 0;
  // Player 1's lead so far, with any komi, or nothing in a game that is not won by a count.
  [[nodiscard]] virtual std::optional<double> margin(const AnyState& state) const = 0;
  [[nodiscard]] virtual int max_margin() const = 0;
  // The terms of the evaluation, and their values. Both are empty in a game that has none.
  [[nodiscard]] virtual std::span<const Feature> feature_list() const = 0;
  [[nodiscard]] virtual std::vector<int> features(const AnyState& state) const = 0;
  [[nodiscard]] virtual int material_lead(const AnyState& state) const = 0;

  // The number of floats in an observation, or 0 for a game that has no `observe`.
  [[nodiscard]] virtual int observation_size() const = 0;
  // Writes observation_size() floats, which describe the position as the player in `seat` sees it.
  virtual void observe(const AnyState& state, int seat, float* values) const = 0;
  // These three are explained in capabilities/network_inputs.hpp.
  [[nodiscard]] virtual internal::InputLayout input_layout() const = 0;
  virtual internal::Input* network_inputs(const AnyState& state, internal::Input* next) const = 0;
  [[nodiscard]] virtual int network_baseline(const AnyState& state) const = 0;

  [[nodiscard]] virtual std::optional<Grid> grid() const = 0;
  // Whether the pieces on the grid and the player to move are the whole position.
  [[nodiscard]] virtual bool is_only_grid() const = 0;
  // Writes the pieces on the grid, starting at `next`, and returns the end of what it wrote.
  virtual internal::Piece* pieces(const AnyState& state, internal::Piece* next) const = 0;

  // It has no rows if the game lacks the member.
  [[nodiscard]] virtual internal::BoardArray board_array(const AnyState& state) const = 0;
  [[nodiscard]] virtual bool is_sowing_game() const = 0;
  // These four show the game to people. Each result is empty if the game lacks that member.
  [[nodiscard]] virtual std::optional<Diagram> diagram(const AnyState& state) const = 0;
  [[nodiscard]] virtual std::vector<int> places_of(Move move) const = 0;
  [[nodiscard]] virtual std::vector<internal::Lap> laps(const AnyState& state, Move move) const = 0;
  [[nodiscard]] virtual std::vector<std::string> rules_in_words() const = 0;

 protected:
  AnyGame(const Spec& spec, std::vector<std::string> move_texts);
  // Throws std::runtime_error for a stored move that the rules do not allow.
  [[noreturn]] void throw_illegal_move(const AnyState& state, Move move) const;

 private:
  friend class internal::VariantGame;

  virtual void check_long_game(const AnyState& state, std::int64_t plies) const = 0;
  // Whether players write move lists without spaces, and leave out passes.
  [[nodiscard]] virtual bool has_compact_move_lists() const = 0;
  // The moves that one word of a record stands for.
  [[nodiscard]] std::vector<std::string> moves_in_word(std::string_view word) const;
  [[nodiscard]] std::vector<std::string> split_compact_list(std::string_view word) const;
  [[nodiscard]] bool is_move_text(std::string_view text) const { return code_of(text) >= 0; }

  std::string name_;
  std::string text_;
  std::vector<std::string> move_texts_;
  std::vector<Move> all_moves_;
  std::vector<int> listing_ranks_;
  std::map<std::string, Move, std::less<>> moves_by_text_;
};

}  // namespace pitlab
