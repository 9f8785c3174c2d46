// Choko on a map from hole names to players.
#pragma once

#include <array>
#include <cstdlib>

#include "core/naive_text.hpp"

namespace pitlab::naive {

class Choko {
 public:
  int winner = 0;
  std::string end;

  explicit Choko(const Choices& choices)
      : double_capture_(choices.at("double_capture") == "true"),
        always_forced_(choices.at("forced_reply") == "always"),
        never_forced_(choices.at("forced_reply") == "never"),
        blocked_loses_(choices.at("blocked") == "loses"),
        quiet_limit_(std::stoi(choices.at("quiet_limit"))) {
    hands_[1] = hands_[2] = std::stoi(choices.at("sticks"));
    for (char file = 'a'; file <= 'e'; ++file) {
      for (char rank = '1'; rank <= '5'; ++rank) board_[{file, rank}] = 0;
    }
  }

  Moves legal() const {
    if (to_move_ == kOver) return {};
    const Moves moves = real_moves();
    return moves.empty() ? Moves{"pass"} : moves;
  }

  void play(const std::string& move) {
    const int me = to_move_;
    const bool was_forced = forced_;
    forced_ = removing_ = false;
    if (move == "pass") {
      ++quiet_;
    } else if (move[0] == 'x') {
      board_.at(move.substr(1)) = 0;
      quiet_ = 0;
    } else if (move.size() == 2) {
      board_.at(move) = me;
      --hands_[me];
      quiet_ = 0;
      forced_ =
          !was_forced && hands_[other(me)] > 0 && !never_forced_ && (always_forced_ || moved_);
    } else {
      travel(move.substr(0, 2), move.substr(3));
    }
    if (!removing_) to_move_ = other(me);

    if (on_board(other(me)) + hands_[other(me)] == 0) {
      finish(me, "all_captured");
    } else if (blocked_loses_ && real_moves().empty()) {
      finish(other(to_move_), "blocked");
    } else if (quiet_ >= quiet_limit_) {
      finish(0, "quiet_limit");
    }
  }

  std::string position() const {
    std::string text;
    for (char rank = '5'; rank >= '1'; --rank) {
      for (char file = 'a'; file <= 'e'; ++file) text += ".xo"[board_.at({file, rank})];
      text += rank == '1' ? " " : "/";
    }
    text += pair_text(hands_[1], hands_[2]) + " " + player_text(to_move_);
    if (to_move_ == kOver) return text;
    if (quiet_ > 0) text += " quiet=" + std::to_string(quiet_);
    if (moved_ && !always_forced_ && !never_forced_) text += " moved";
    if (forced_) text += " forced";
    if (removing_) text += " removing";
    return text;
  }

 private:
  static std::string shifted(const std::string& hole, int files, int ranks) {
    return {static_cast<char>(hole[0] + files), static_cast<char>(hole[1] + ranks)};
  }

  bool holds(const std::string& hole, int player) const {
    return board_.contains(hole) && board_.at(hole) == player;
  }

  int on_board(int player) const {
    int count = 0;
    for (const auto& entry : board_) count += entry.second == player ? 1 : 0;
    return count;
  }

  Moves real_moves() const {
    Moves moves;
    for (const auto& [hole, player] : board_) {
      if (removing_) {
        if (player == other(to_move_)) moves.push_back("x" + hole);
      } else if (player == 0 && hands_[to_move_] > 0) {
        moves.push_back(hole);
      } else if (player == to_move_ && !forced_) {
        add_steps_and_jumps(hole, moves);
      }
    }
    return moves;
  }

  void add_steps_and_jumps(const std::string& hole, Moves& moves) const {
    for (const auto& [files, ranks] : {std::pair{0, 1}, {0, -1}, {1, 0}, {-1, 0}}) {
      const std::string next = shifted(hole, files, ranks);
      const std::string beyond = shifted(next, files, ranks);
      const std::string from = hole + "-";
      if (holds(next, 0)) moves.push_back(from + next);
      if (holds(next, other(to_move_)) && holds(beyond, 0)) moves.push_back(from + beyond);
    }
  }

  void travel(const std::string& from, const std::string& to) {
    const int files = to[0] - from[0];
    const int ranks = to[1] - from[1];
    board_.at(from) = 0;
    board_.at(to) = to_move_;
    moved_ = true;
    ++quiet_;
    if (std::abs(files + ranks) == 1) return;
    board_.at(shifted(from, files / 2, ranks / 2)) = 0;
    quiet_ = 0;
    removing_ = double_capture_ && on_board(other(to_move_)) > 0;
  }

  void finish(int player, const char* reason) {
    to_move_ = kOver;
    winner = player;
    end = reason;
  }

  bool double_capture_;
  bool always_forced_;
  bool never_forced_;
  bool blocked_loses_;
  int quiet_limit_;
  std::map<std::string, int> board_;
  std::array<int, 3> hands_{};  // By player number.
  int to_move_ = 1;
  int quiet_ = 0;
  bool moved_ = false;
  bool forced_ = false;
  bool removing_ = false;
};

}  // namespace pitlab::naive
