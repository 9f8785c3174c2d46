// A Python game as a C++ Game, so that the same searches and solver are compiled for it.
#pragma once

#include <pitlab/core/playout.hpp>

#include "game_code.hpp"
#include "record.hpp"
#include "weights.hpp"

namespace pitlab::python {

// The parts of a Python game that are not worth compiling for each size of state.
class PythonGameBase {
 public:
  // These three only stand in for what run_time_traits says.
  static constexpr int kMoveCodes = 65535;
  static constexpr int kTwins = 1;
  static constexpr std::array<Feature, kMaxFeatures> kFeatures{};

  // A Game is described and made by its type, but this type serves every file.
  static Description describe();
  explicit PythonGameBase(const Options& options);
  explicit PythonGameBase(GameCode code);

  [[nodiscard]] const GameCode& code() const { return code_; }
  [[nodiscard]] const internal::GameTraits& run_time_traits() const { return traits_; }
  [[nodiscard]] std::optional<Grid> grid() const { return code_.grid; }
  [[nodiscard]] int max_margin() const { return std::max(code_.max_margin, 1); }
  [[nodiscard]] std::string move_text(Move move) const { return code_.move_names[move]; }
  [[nodiscard]] std::vector<int> places_of(Move move) const;
  [[nodiscard]] Move twin_move(Move move, int symmetry) const;
  [[nodiscard]] std::vector<std::string> rules_in_words() const;

 protected:
  // `before` is the record as it was before the entry raised an exception.
  [[noreturn, gnu::cold]] void throw_traceback(const Entry& entry, const std::byte* before,
                                               std::int64_t number, void* more, void* out) const;
  [[nodiscard]] internal::Cells cells_of(const std::byte* record) const;
  [[nodiscard]] std::string drawing_of(const std::byte* record) const;
  [[nodiscard]] std::optional<Diagram> diagram_of(const std::byte* record) const;

  GameCode code_;
  std::shared_ptr<const std::vector<Feature>> features_;  // `traits_` refers to it in every copy.
  internal::GameTraits traits_;
  RecordEncoding encoding_;
  std::size_t board_field_ = 0;  // Its index, in a game with a grid.
};

// Search copies and stores whole states, so small ones have a class of their own.
template <std::size_t kBytes>
class PythonGame : public PythonGameBase {
 public:
  struct alignas(8) State {
    std::array<std::byte, kBytes - 1> record;  // The user's fields, and then zeros.
    // What `to_move` and `winner` said after the last move: a Mover, plus the winner at the end.
    std::uint8_t status;
  };

  explicit PythonGame(const Options& options) : PythonGameBase(options) {}
  explicit PythonGame(GameCode code) : PythonGameBase(std::move(code)) {
    std::memcpy(start_.record.data(), code_.start.data(), code_.start.size());
    start_ = with_status(start_);
    if (mover(start_) == Mover::kNobody) {
      throw internal::ContractBreach(
          position_text(start_),
          "the game is over before it has begun. Until the end, `winner` must return None");
    }
    sample_ranges();
  }

  [[nodiscard]] State start() const { return start_; }
  static Mover mover(const State& state) {
    return static_cast<Mover>(std::min(state.status, kOver));
  }
  static Outcome outcome(const State& state) {
    const int winner = std::max(state.status - kOver, 0);
    return {winner, winner == 0 ? "draw" : "win"};
  }

  void legal_moves(const State& state, MoveList& moves) const {
    moves.resize(static_cast<int>(call(code_.legal_moves, state, 0, nullptr, moves.begin())));
  }

  void play(State& state, Move move) const {
    const State before = state;
    const std::int64_t status = code_.play.call(&state, move, nullptr, nullptr, nullptr);
    if (status == Entry::kRaised)
      throw_traceback(code_.play, before.record.data(), move, nullptr, nullptr);
    state.status = static_cast<std::uint8_t>(status);
  }

  Move chance_move(const State& state, Rng& rng) const {
    MoveList moves;
    internal::list_legal_moves(*this, state, moves);
    if (code_.chance_weights.call == nullptr) return moves[rng.below(moves.size())];
    std::array<double, MoveList::kCapacity> weights;
    call(code_.chance_weights, state, moves.size(), moves.begin(), weights.data());
    return moves[draw_by_weight(std::span(weights.data(), moves.size()), rng)];
  }

  [[nodiscard]] std::uint64_t hash(const State& state) const {
    std::uint64_t hash = 0;
    for (std::size_t at = 0; at < code_.start.size(); at += 16) {
      std::array<std::uint64_t, 2> words;
      std::memcpy(words.data(), reinterpret_cast<const std::byte*>(&state) + at, sizeof words);
      hash = scramble(scramble(hash ^ words[0]) + words[1]);
    }
    return hash;
  }

  // Without margins, this is 0 until the end, and then what `final_margin` would give.
  [[nodiscard]] int margin(const State& state) const {
    if (!traits_.has_margin) return std::array{0, 1, -1}[outcome(state).winner];
    std::int32_t margin = 0;
    call(code_.margin, state, 0, nullptr, &margin);
    return margin;
  }

  [[nodiscard]] std::array<int, kMaxFeatures> features(const State& state) const {
    std::array<int, kMaxFeatures> values{};
    if (!features_->empty()) call(code_.features, state, kMaxFeatures, nullptr, values.data());
    return values;
  }

  [[nodiscard]] int material_lead(const State& state) const {
    int lead = 0;
    if (!features_->empty()) call(code_.features, state, 1, nullptr, &lead);
    return lead;
  }

  [[nodiscard]] State twin(const State& state, int symmetry) const {
    State image = state;
    if (symmetry == 0) return image;
    for (std::size_t at = 0; const int source : code_.symmetries[symmetry - 1].sources)
      image.record[at++] = state.record[source];
    return image;
  }

  [[nodiscard]] std::uint64_t symmetric_hash(const State& state) const {
    return internal::least_symmetric_hash(*this, state);
  }

  [[nodiscard]] std::string position_text(const State& state) const {
    return record_text(code_.fields, state.record.data());
  }

  [[nodiscard]] State parse_position(std::string_view text) const {
    State state{};
    parse_record(code_.fields, text, position_text(start_), state.record.data());
    state = with_status(state);
    if (mover(state) == Mover::kNobody)
      throw InputError("the game is over, and a finished game cannot be a start");
    return state;
  }

  [[nodiscard]] std::string draw(const State& state) const {
    return drawing_of(state.record.data());
  }
  [[nodiscard]] std::optional<Diagram> diagram(const State& state) const {
    return diagram_of(state.record.data());
  }

  [[nodiscard]] std::vector<float> observe(const State& state, int seat) const {
    std::vector<float> values(code_.observation_size);
    if (code_.observe.call != nullptr) {
      call(code_.observe, state, seat + 1, nullptr, values.data());
      return values;
    }
    encoding_.observe(state.record.data(), values);
    values.push_back(static_cast<float>(seat));
    values.push_back(static_cast<float>(state.status == seat));
    return values;
  }

  // A file that has its own `observe` is seen through that.
  [[nodiscard]] internal::InputLayout input_layout() const {
    return code_.observe.call != nullptr ? internal::InputLayout() : encoding_.input_layout();
  }

  internal::Input* network_inputs(const State& state, internal::Input* next) const {
    return encoding_.network_inputs(state.record.data(), state.status, next);
  }

  // A cell takes at least a byte of the state.
  using PieceBits =
      internal::PieceBits<(std::min<std::size_t>(kBytes, internal::kMaxGridCells) + 63) / 64>;

  [[nodiscard]] PieceBits piece_bits(const State& state) const {
    PieceBits bits{};
    code_.fields[board_field_].for_each(state.record.data(), [&](unsigned cell, auto piece) {
      bits[0][cell / 64] |= static_cast<std::uint64_t>(piece == 1) << cell % 64;
      bits[1][cell / 64] |= static_cast<std::uint64_t>(piece != 0 && piece != 1) << cell % 64;
    });
    return bits;
  }
  static int cell_of_bit(int bit) { return bit; }

 private:
  static constexpr auto kOver = static_cast<std::uint8_t>(Mover::kNobody);

  // The user's function gets a copy, so it cannot change the position, even by mistake.
  std::int64_t call(const Entry& entry, const State& state, std::int64_t number, void* more,
                    void* out) const {
    State copy = state;
    const std::int64_t result = entry.call(&copy, number, more, out, nullptr);
    if (result == Entry::kRaised) throw_traceback(entry, state.record.data(), number, more, out);
    return result;
  }

  [[nodiscard]] State with_status(State state) const {
    constexpr int kNoMove = -1;
    state.status = static_cast<std::uint8_t>(call(code_.play, state, kNoMove, nullptr, nullptr));
    return state;
  }

  // Nothing declares the range of a field, so it is taken from the same random games each time.
  void sample_ranges() {
    constexpr int kSampledPlies = 5000;
    Rng rng;
    State state = start_;
    encoding_.widen_ranges(state.record.data());
    try {
      for (int ply = 0; ply < kSampledPlies; ++ply) {
        play(state, random_move(*this, state, rng));
        encoding_.widen_ranges(state.record.data());
        if (mover(state) == Mover::kNobody) state = start_;
      }
    } catch (const internal::ContractBreach&) {  // NOLINT(bugprone-empty-catch)
      // The user did not ask for these games. A check or a run reports the fault, with its moves.
    }
  }

  State start_{};
};

}  // namespace pitlab::python
