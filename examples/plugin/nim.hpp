// One-heap Nim: take one to three stones, and whoever takes the last wins.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/game.hpp>

#include <sstream>
#include <string>
#include <vector>

class Nim {
 public:
  struct State {
    int stones;
    pitlab::Mover side;
  };

  static constexpr int kMoveCodes = 4;  // A move is the number of stones taken; 0 is unused.

  static pitlab::Description describe() {
    return {"nim",
            "Take one to three stones; the last stone wins.",
            {pitlab::Option::integer("stones", 21, 1, 1000, "the size of the heap")}};
  }

  explicit Nim(const pitlab::Options& options)
      : stones_(static_cast<int>(options.integer("stones"))) {}

  State start() const { return {stones_, pitlab::Mover::kFirst}; }
  static pitlab::Mover mover(const State& state) {
    return state.stones == 0 ? pitlab::Mover::kNobody : state.side;
  }

  static void legal_moves(const State& state, pitlab::MoveList& moves) {
    for (int taken = 1; taken <= std::min(3, state.stones); ++taken) moves.push_back(taken);
  }

  static void play(State& state, pitlab::Move move) {
    state = {state.stones - move, static_cast<pitlab::Mover>(1 - seat_of(state.side))};
  }

  // The winner, 1 or 2, is the player who is not to move.
  static pitlab::Outcome outcome(const State& state) {
    return {2 - seat_of(state.side), "last_stone"};
  }
  static std::uint64_t hash(const State& state) {
    return pitlab::combine(state.stones, seat_of(state.side));
  }
  static std::string move_text(pitlab::Move move) { return move == 0 ? "" : std::to_string(move); }
  static std::string draw(const State& state) { return std::string(state.stones, 'o') + '\n'; }

  // Optional. The input of a neural network, which lets pitlab train one: the heap's size, one-hot.
  std::vector<float> observe(const State& state, int /*seat*/) const {
    std::vector<float> heap(stones_ + 1);
    heap[state.stones] = 1;
    return heap;
  }

  static std::string position_text(const State& state) {
    return std::to_string(state.stones) + "/" + std::to_string(seat_of(state.side) + 1);
  }

  State parse_position(std::string_view text) const {
    std::istringstream fields{std::string(text)};
    int stones = 0;
    int player = 0;
    char slash = 0;
    fields >> stones >> slash >> player;
    if (!fields.eof() || slash != '/' || stones < 1 || stones > stones_ || player < 1 ||
        player > 2) {
      throw pitlab::InputError("a position is the stones and the player to move, as in 21/1");
    }
    return {stones, static_cast<pitlab::Mover>(player - 1)};
  }

 private:
  int stones_;
};
