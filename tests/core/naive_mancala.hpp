// The sowing games, one counter at a time.
#pragma once

#include <array>
#include <numeric>
#include <utility>

#include "core/naive_text.hpp"

namespace pitlab::naive {

class Mancala {
 public:
  int winner = 0;
  std::string end;

  explicit Mancala(const Choices& choices)
      : choices_(&choices),
        side_(std::stoi(choices.at("holes"))),
        total_(2 * side_ * std::stoi(choices.at("counters"))),
        holes_(2 * side_, std::stoi(choices.at("counters"))) {}

  Moves legal() const {
    if (to_move_ == kOver) return {};
    const Moves moves = sowings();
    return moves.empty() ? Moves{"pass"} : moves;
  }

  void play(const std::string& move) {
    const Mancala before = *this;
    const After after = move == "pass" ? After::kOpponent : turn(std::stoi(move) - 1);
    if (after == After::kNever) {
      *this = before;
      return finish("endless_relay");
    }
    if (after == After::kOpponent) to_move_ = other(to_move_);
    quiet_ = is("stores", "none") && banks_ == before.banks_ ? quiet_ + 1 : 0;
    const int left = row(1) + row(2);
    if (is("majority", "true") && 2 * std::max(banks_[1], banks_[2]) > total_) {
      finish("majority");
    } else if ((is("ending", "row_empty") || is("ending", "row_empty_any_lap")) &&
               row(1) * row(2) == 0) {
      finish("row_empty");
    } else if (is("ending", "no_move") && sowings().empty()) {
      finish("no_move");
    } else if ((is("ending", "board_empty") && left == 0) ||
               (is("ending", "last_counter") && left <= 1)) {
      finish("played_out");
    } else if (quiet_ >= std::stoi(choices_->at("quiet_limit"))) {
      finish("quiet_limit");
    }
  }

  std::string position() const {
    return rows_text(holes_) + " " + pair_text(banks_[1], banks_[2]) + " " + player_text(to_move_) +
           (quiet_ > 0 && to_move_ != kOver ? " quiet=" + std::to_string(quiet_) : "");
  }

 private:
  enum class After { kOpponent, kSamePlayer, kNever };
  static constexpr int kInStore = -1;

  bool is(const char* option, const char* value) const { return choices_->at(option) == value; }
  int owner(int hole) const { return hole < side_ ? 1 : 2; }
  int onward(int hole, int steps) const { return (hole + steps + 2 * side_) % (2 * side_); }
  int lift(int hole) { return std::exchange(holes_[hole], 0); }

  int row(int player) const {
    const auto first = holes_.begin() + (player - 1) * side_;
    return std::accumulate(first, first + side_, 0);
  }

  Moves sowings() const {
    const bool must_feed = is("feeding", "true") && row(other(to_move_)) == 0;
    Moves moves;
    for (int hole = 0; hole < 2 * side_; ++hole) {
      if (owner(hole) != to_move_ || holes_[hole] == 0) continue;
      Mancala trial = *this;
      if (!must_feed || (trial.turn(hole) != After::kNever && trial.row(other(to_move_)) > 0))
        moves.push_back(std::to_string(hole + 1));
    }
    return moves;
  }

  int lap(int origin) {
    const bool stores = !is("stores", "none");
    const bool skips = is("skip_origin", "true");
    int hole = origin;
    bool in_store = false;
    for (int hand = lift(origin); hand > 0;) {
      in_store = stores && !in_store && hole == to_move_ * side_ - 1;
      if (!in_store) hole = onward(hole, 1);
      if (!in_store && skips && hole == origin) continue;
      ++(in_store ? banks_[to_move_] : holes_[hole]);
      --hand;
    }
    return in_store ? kInStore : hole;
  }

  After turn(int hole) {
    for (int laps = 0; laps < 4096; ++laps) {
      const int last = lap(hole);
      if (last == kInStore)
        return is("stores", "extra_turn") ? After::kSamePlayer : After::kOpponent;
      if (captures(last)) {
        take(hole, last);
        return After::kOpponent;
      }
      hole = is("relay", "next") ? onward(last, 1) : last;
      if (is("relay", "none") || holes_[hole] < (hole == last ? 2 : 1) ||
          (is("ending", "row_empty_any_lap") && row(1) * row(2) == 0))
        return After::kOpponent;
    }
    return After::kNever;
  }

  bool captures(int hole) const {
    if (is("capture_row", owner(hole) == to_move_ ? "opponent" : "own")) return false;
    const int count = holes_[hole];
    return (is("capture", "one") && count == 1) || (is("capture", "four") && count == 4) ||
           (is("capture", "two_or_three") && (count == 2 || count == 3)) ||
           (is("capture", "two_four_or_six") && (count == 2 || count == 4 || count == 6)) ||
           (is("capture", "before_empty") && holes_[onward(hole, 1)] == 0);
  }

  void take(int origin, int last) {
    const Mancala before = *this;
    const int facing = 2 * side_ - 1 - last;
    int& bank = banks_[to_move_];
    if (is("takes", "both") || (is("takes", "pair") && holes_[facing] > 0))
      bank += lift(last) + lift(facing);
    if (is("takes", "facing")) bank += lift(facing);
    if (is("takes", "last")) bank += lift(last);
    if (is("takes", "next")) bank += lift(onward(last, 1));
    if (is("takes", "second_next")) bank += lift(onward(last, 2));
    for (int hole = last; is("takes", "run") && holes_[hole] > 0 && captures(hole);) {
      bank += lift(hole);
      hole = onward(hole, -1);
      if (hole == origin) break;
    }
    if (is("grand_slam", "false") && before.row(other(to_move_)) > 0 && row(other(to_move_)) == 0)
      *this = before;
  }

  void finish(const std::string& reason) {
    const bool stalled = reason == "quiet_limit" || reason == "endless_relay";
    if (is("remainder", "rows") || (is("remainder", "rows_unless_stalled") && !stalled)) {
      for (int hole = 0; hole < 2 * side_; ++hole) banks_[owner(hole)] += lift(hole);
    }
    to_move_ = kOver;
    winner = leader(banks_[1], banks_[2]);
    end = reason;
  }

  const Choices* choices_;
  int side_;
  int total_;
  std::vector<int> holes_;
  std::array<int, 3> banks_{};  // By player number.
  int to_move_ = 1;
  int quiet_ = 0;
};

}  // namespace pitlab::naive
