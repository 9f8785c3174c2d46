// A game behind one small interface, so that the runner and the command line are not templates.
#pragma once

#include <pitlab/core/game.hpp>

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pitlab {
namespace internal {
class Inspector;
}

// Any game's state, as a value. Only the game that made it can read it.
class AnyState {
 public:
  AnyState() = default;

  template <class State>
  static AnyState of(const State& state) {
    AnyState any;
    any.assign(state);
    return any;
  }

  template <class State>
  void assign(const State& state) {
    static_assert(std::is_trivially_copyable_v<State> && sizeof(State) <= kMaxStateBytes);
    std::memcpy(bytes_.data(), &state, sizeof(State));
  }

  template <class State>
  [[nodiscard]] State as() const {
    State state;
    std::memcpy(static_cast<void*>(&state), bytes_.data(), sizeof(State));
    return state;
  }

 private:
  alignas(8) std::array<std::byte, kMaxStateBytes> bytes_{};
};

// Programs use this class. Only the Registry derives from it.
class AnyGame {
 public:
  virtual ~AnyGame() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  // The name, then the options that differ from the defaults, sorted.
  [[nodiscard]] const std::string& text() const { return text_; }

  [[nodiscard]] virtual AnyState start() const = 0;
  [[nodiscard]] virtual Mover mover(const AnyState& state) const = 0;
  [[nodiscard]] virtual MoveList legal_moves(const AnyState& state) const = 0;
  virtual void play(AnyState& state, Move move) const = 0;
  // Uniform for a player, and with the true odds for chance.
  virtual Move random_move(const AnyState& state, Rng& rng) const = 0;
  [[nodiscard]] virtual Outcome outcome(const AnyState& state) const = 0;
  [[nodiscard]] virtual std::uint64_t perft(const AnyState& state, int depth) const = 0;

  [[nodiscard]] virtual std::string position_text(const AnyState& state) const = 0;
  [[nodiscard]] virtual AnyState parse_position(std::string_view text) const = 0;
  [[nodiscard]] virtual std::string draw(const AnyState& state) const = 0;

  [[nodiscard]] const std::string& move_text(Move move) const { return move_texts_[move]; }
  [[nodiscard]] std::string moves_text(std::span<const Move> moves) const;
  // Throws InputError, listing the legal moves, unless the text is one of them.
  [[nodiscard]] Move parse_move(const AnyState& state, std::string_view text) const;
  // Plays moves that are separated by spaces, checking each.
  std::vector<Move> play_moves(AnyState& state, std::string_view text) const;

  // Internal from here on.
  [[nodiscard]] virtual const internal::Inspector& inspector() const = 0;
  // Plays a move, lists the next ones and says whose they are, in one virtual call.
  virtual Mover advance(AnyState& state, Move move, MoveList& legal) const = 0;
  // In the order in which people would list them.
  [[nodiscard]] std::vector<std::string> legal_texts(const AnyState& state) const;
  // Every move that has a text.
  [[nodiscard]] const std::vector<Move>& all_moves() const { return all_moves_; }
  // As moves_text, into a string that is used again and again.
  void write_moves(std::span<const Move> moves, std::string& text) const;
  // Reads what moves_text wrote, without checking that the moves are legal.
  void decode_moves(std::string_view text, std::vector<Move>& moves) const;

 protected:
  AnyGame(const Spec& spec, std::vector<std::string> move_texts);

 private:
  [[nodiscard]] std::size_t lookup_slot(std::string_view text) const;

  std::string name_;
  std::string text_;
  std::vector<std::string> move_texts_;
  std::vector<Move> all_moves_;
  std::vector<int> lookup_;  // Open addressing from a text to its move; -1 is a free slot.
};

}  // namespace pitlab
