// Connect Four, Othello, Breakthrough and Hex, one cell at a time.
#pragma once

#include <algorithm>
#include <set>

#include "core/naive_text.hpp"

namespace pitlab::naive {

// Rows of '.', 'x' and 'o', from the top.
class GridGame {
 public:
  int winner = 0;
  std::string end;

  std::string position() const {
    std::string text;
    for (const std::string& row : rows_) text += row + '/';
    text.back() = ' ';
    return text + player_text(to_move_);
  }

 protected:
  struct Cell {
    int column;
    int row;
    Cell operator+(Cell step) const { return {column + step.column, row + step.row}; }
  };

  GridGame(const std::string& columns, const std::string& rows)
      : width_(std::stoi(columns)),
        height_(std::stoi(rows)),
        rows_(height_, std::string(width_, '.')) {}

  static char mark(int player) { return player == 1 ? 'x' : 'o'; }
  // Off the board, there is '#'.
  char at(Cell cell) const {
    const bool inside =
        cell.column >= 0 && cell.column < width_ && cell.row >= 0 && cell.row < height_;
    return inside ? rows_[cell.row][cell.column] : '#';
  }
  void put(Cell cell, char piece) { rows_[cell.row][cell.column] = piece; }

  std::vector<Cell> cells_with(char piece) const {
    std::vector<Cell> cells;
    for (int row = 0; row < height_; ++row) {
      for (int column = 0; column < width_; ++column) {
        if (rows_[row][column] == piece) cells.push_back({column, row});
      }
    }
    return cells;
  }

  // These two are for boards with a1 at the top left.
  static std::string name(Cell cell) {
    return static_cast<char>('a' + cell.column) + std::to_string(cell.row + 1);
  }
  static Cell cell_named(const std::string& text) {
    return {text[0] - 'a', std::stoi(text.substr(1)) - 1};
  }

  void finish(int player, const std::string& reason) {
    winner = player;
    end = reason;
    to_move_ = kOver;
  }

  int width_;
  int height_;
  std::vector<std::string> rows_;
  int to_move_ = 1;
};

class ConnectFour : public GridGame {
 public:
  explicit ConnectFour(const Choices& choices)
      : GridGame(choices.at("columns"), choices.at("rows")) {}

  Moves legal() const {
    Moves moves;
    for (int column = 0; column < width_; ++column) {
      if (to_move_ != kOver && at({column, 0}) == '.') moves.push_back(std::to_string(column + 1));
    }
    return moves;
  }

  void play(const std::string& move) {
    Cell cell{std::stoi(move) - 1, 0};
    while (at(cell + Cell{0, 1}) == '.') ++cell.row;
    put(cell, mark(to_move_));
    for (const Cell first : cells_with(mark(to_move_))) {
      for (const Cell step : {Cell{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
        int length = 0;
        for (Cell next = first; at(next) == mark(to_move_); next = next + step) ++length;
        if (length >= 4) return finish(to_move_, "four_in_a_line");
      }
    }
    if (cells_with('.').empty()) return finish(0, "full_board");
    to_move_ = other(to_move_);
  }
};

class Othello : public GridGame {
 public:
  int margin = 0;

  explicit Othello(const Choices& choices) : GridGame(choices.at("size"), choices.at("size")) {
    const int half = width_ / 2;
    put({half, half - 1}, 'x');
    put({half - 1, half}, 'x');
    put({half - 1, half - 1}, 'o');
    put({half, half}, 'o');
  }

  Moves legal() const {
    if (to_move_ == kOver) return {};
    const Moves moves = placements(to_move_);
    return moves.empty() ? Moves{"pass"} : moves;
  }

  void play(const std::string& move) {
    if (move != "pass") {
      for (const Cell cell : flips(cell_named(move), to_move_)) put(cell, mark(to_move_));
      put(cell_named(move), mark(to_move_));
    }
    to_move_ = other(to_move_);
    if (!placements(1).empty() || !placements(2).empty()) return;
    std::vector discs{0, count('x'), count('o')};
    finish(leader(discs[1], discs[2]), "no_move");
    discs[winner] += count('.');
    margin = discs[1] - discs[2];
  }

 private:
  int count(char piece) const { return static_cast<int>(cells_with(piece).size()); }

  std::vector<Cell> flips(Cell cell, int player) const {
    std::vector<Cell> flipped;
    for (const Cell step :
         {Cell{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
      std::vector<Cell> line;
      Cell next = cell + step;
      for (; at(next) == mark(other(player)); next = next + step) line.push_back(next);
      if (at(next) == mark(player)) flipped.insert(flipped.end(), line.begin(), line.end());
    }
    return flipped;
  }

  Moves placements(int player) const {
    Moves moves;
    for (const Cell cell : cells_with('.')) {
      if (!flips(cell, player).empty()) moves.push_back(name(cell));
    }
    return moves;
  }
};

class Breakthrough : public GridGame {
 public:
  explicit Breakthrough(const Choices& choices)
      : GridGame(choices.at("columns"), choices.at("rows")) {
    rows_[0] = rows_[1] = std::string(width_, 'o');
    rows_[height_ - 1] = rows_[height_ - 2] = std::string(width_, 'x');
  }

  Moves legal() const {
    Moves moves;
    if (to_move_ == kOver) return moves;
    for (const Cell from : cells_with(mark(to_move_))) {
      for (const int sideways : {-1, 0, 1}) {
        const Cell to = from + Cell{sideways, to_move_ == 1 ? -1 : 1};
        const bool captures = sideways != 0 && at(to) == mark(other(to_move_));
        if (captures || at(to) == '.')
          moves.push_back(name(flipped(from)) + (captures ? 'x' : '-') + name(flipped(to)));
      }
    }
    return moves;
  }

  void play(const std::string& move) {
    const Cell to = flipped(cell_named(move.substr(3)));
    put(flipped(cell_named(move.substr(0, 2))), '.');
    put(to, mark(to_move_));
    if (cells_with(mark(other(to_move_))).empty()) return finish(to_move_, "all_captured");
    if (to.row == (to_move_ == 1 ? 0 : height_ - 1)) return finish(to_move_, "far_rank");
    to_move_ = other(to_move_);
  }

 private:
  // Ranks count from the bottom.
  Cell flipped(Cell cell) const { return {cell.column, height_ - 1 - cell.row}; }
};

class Hex : public GridGame {
 public:
  explicit Hex(const Choices& choices) : GridGame(choices.at("size"), choices.at("size")) {}

  Moves legal() const {
    Moves moves;
    if (to_move_ == kOver) return moves;
    for (const Cell cell : cells_with('.')) moves.push_back(name(cell));
    return moves;
  }

  void play(const std::string& move) {
    put(cell_named(move), mark(to_move_));
    std::vector chain{cell_named(move)};
    std::set seen{move};
    std::set<int> crossed;  // The rows of player 1's chain, or the columns of player 2's.
    for (std::size_t i = 0; i < chain.size(); ++i) {
      crossed.insert(to_move_ == 1 ? chain[i].row : chain[i].column);
      for (const Cell step : {Cell{0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}}) {
        const Cell next = chain[i] + step;
        if (at(next) == mark(to_move_) && seen.insert(name(next)).second) chain.push_back(next);
      }
    }
    if (std::ssize(crossed) == width_) return finish(to_move_, "connected");
    to_move_ = other(to_move_);
  }
};

}  // namespace pitlab::naive
