// A Jimafesosh match, one counter at a time.
#pragma once

#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "core/naive_text.hpp"

namespace pitlab::naive {

class Jimafesosh {
 public:
  int winner = 0;
  std::string end;

  explicit Jimafesosh(Choices choices)
      : choices_(std::move(choices)), gambit_due_(!is("gambit", "never")) {}

  Moves legal() const {
    if (to_move_ == kOver) return {};
    if (to_move_ == kLot) return {"lot1", "lot2"};
    if (gambit_due_) return {"gambit"};
    Moves moves;
    for (int hole = 1; hole <= 12; ++hole) {
      if (owner(hole) != to_move_ || holes_[hole - 1] == 0) continue;
      if (is("endless_relay", "illegal") && !relay(holes_, hole)) continue;
      moves.push_back(std::to_string(hole));
    }
    return moves.empty() ? Moves{"pass"} : moves;
  }

  void play(const std::string& move) {
    if (to_move_ == kLot) return next_round((48 + margin()) / 8 + (move == "lot1" ? 1 : 0));
    int captured = 0;
    if (move != "pass") {
      const auto turn = move == "gambit" ? gambit() : relay(holes_, std::stoi(move));
      if (!turn) return end_round();
      holes_ = turn->holes;
      captured = turn->captured;
    }
    gambit_due_ = false;
    captures_[to_move_] += captured;
    quiet_ = captured > 0 ? 0 : quiet_ + 1;
    to_move_ = other(to_move_);
    if (std::accumulate(holes_.begin(), holes_.end(), 0) <= 1) {
      award_last_counter();
      end_round();
    } else if (quiet_ >= std::stoi(choices_.at("quiet_limit"))) {
      end_round();
    }
  }

  std::string position() const {
    std::string text = rows_text(holes_) + " " + pair_text(captures_[1], captures_[2]) + " " +
                       player_text(to_move_);
    if (owned_ != 6) text += " owned=" + std::to_string(owned_);
    if (round_ != 1) text += " round=" + std::to_string(round_);
    if (starter_ != 1) text += " starter=2";
    if (to_move_ == kOver || to_move_ == kLot) return text;
    if (quiet_ != 0) text += " quiet=" + std::to_string(quiet_);
    return gambit_due_ ? text + " gambit" : text;
  }

 private:
  struct Turn {
    std::vector<int> holes;
    int captured;
  };

  static int after(int hole) { return hole % 12 + 1; }

  static std::optional<Turn> relay(std::vector<int> holes, int hole) {
    for (int lap = 0; lap < 4096; ++lap) {
      for (int hand = std::exchange(holes[hole - 1], 0); hand > 0; --hand) {
        hole = after(hole);
        ++holes[hole - 1];
      }
      if (holes[hole - 1] == 1) {
        const int captured = std::exchange(holes[13 - hole - 1], 0);
        return Turn{holes, captured};
      }
    }
    return std::nullopt;
  }

  std::optional<Turn> gambit() const {
    std::vector<int> holes = holes_;
    int tipped = 6 * to_move_;
    int heap = 0;
    for (int i = 0; i < 6; ++i) {
      heap = after(tipped);
      holes[heap - 1] += std::exchange(holes[tipped - 1], 0);
      tipped = after(heap);
    }
    return relay(holes, heap);
  }

  bool is(const char* option, const char* value) const { return choices_.at(option) == value; }
  int margin() const { return captures_[1] - captures_[2]; }

  int owner(int hole) const {
    if (owned_ >= 6) return hole <= owned_ ? 1 : 2;
    return hole >= 7 - owned_ && hole <= 6 ? 1 : 2;
  }

  void award_last_counter() {
    for (int hole = 1; hole <= 12; ++hole) {
      const int row = hole <= 6 ? 1 : 2;
      captures_[is("last_counter", "row") ? row : owner(hole)] +=
          std::exchange(holes_[hole - 1], 0);
    }
  }

  void end_round() {
    const bool lot = (48 + margin()) % 8 == 4;
    const int holes = (48 + margin() + 3) / 8;
    const bool outright = !lot && (holes == 0 || holes == 12);
    if (!outright && round_ >= std::stoi(choices_.at("max_rounds"))) {
      finish(leader(captures_[1], captures_[2]), "round_limit");
    } else if (lot) {
      to_move_ = kLot;
    } else {
      next_round(holes);
    }
  }

  void next_round(int holes) {
    if (holes == 0 || holes == 12) return finish(holes == 0 ? 2 : 1, "all_captured");
    const int round_winner = leader(captures_[1], captures_[2]);
    if (round_winner == 0 || is("next_starter", "alternate")) {
      starter_ = other(starter_);
    } else {
      starter_ = is("next_starter", "winner") ? round_winner : other(round_winner);
    }
    holes_.assign(12, 4);
    captures_ = {};
    to_move_ = starter_;
    owned_ = holes;
    ++round_;
    quiet_ = 0;
    gambit_due_ = is("gambit", "every_round");
  }

  void finish(int player, const char* reason) {
    to_move_ = kOver;
    winner = player;
    end = reason;
  }

  Choices choices_;
  bool gambit_due_;
  std::vector<int> holes_ = std::vector<int>(12, 4);
  std::array<int, 3> captures_{};  // By player number.
  int to_move_ = 1;
  int owned_ = 6;
  int round_ = 1;
  int starter_ = 1;
  int quiet_ = 0;
};

}  // namespace pitlab::naive
