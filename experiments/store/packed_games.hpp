// Internal. The bytes of a Batch of games. They begin with the texts that the games use, each given
// once: first the names, and then the moves. A game refers to those by number, so a move usually
// takes one byte, and yet a program that lacks the game can read it.
#pragma once

#include <pitlab/experiments/store/batch.hpp>
#include <pitlab/experiments/store/record.hpp>

#include <deque>
#include <unordered_map>

namespace pitlab::internal {

// Larger batches would outgrow the processor's cache, and damage to a row would cost more games.
inline constexpr std::int64_t kMaxGamesInBatch = 256;

class GamePacker {
 public:
  // The games will have the ids from `begin` on, whatever their records say.
  explicit GamePacker(std::int64_t begin) : begin_(begin), end_(begin) {}

  [[nodiscard]] std::int64_t end() const { return end_; }
  [[nodiscard]] std::int64_t size() const { return end_ - begin_; }

  void add(const GameRecord& record);
  // This is quicker, and does without the text of the record's moves.
  void add(const GameRecord& record, const AnyGame& game, std::span<const Move> moves);
  [[nodiscard]] Batch batch() const;

 private:
  // Numbers texts in the order in which they first appear.
  class Texts {
   public:
    std::uint32_t number_of(std::string_view text);
    // Tries the number `likely` first, and sets it to the answer.
    std::uint32_t number_of(std::string_view text, std::uint32_t& likely) {
      return likely < all_.size() && all_[likely] == text ? likely : likely = number_of(text);
    }
    [[nodiscard]] const std::deque<std::string>& all() const { return all_; }

   private:
    std::deque<std::string> all_;
    std::unordered_map<std::string_view, std::uint32_t> numbers_;  // The keys are views of `all_`.
  };

  // Adds the game whose moves are in `move_numbers_`.
  void add_with_move_numbers(const GameRecord& record);

  std::int64_t begin_;
  std::int64_t end_;
  Texts names_;
  Texts move_texts_;
  // The numbers of the latest names in each field, for the first and the second games of pairs.
  std::array<std::array<std::uint32_t, 6>, 2> latest_names_{};
  // For each game, the number of each move code's text, plus one. It is 0 until the move is played.
  std::unordered_map<const AnyGame*, std::vector<std::uint32_t>> numbers_by_code_;
  std::vector<std::uint32_t> move_numbers_;
  std::string move_bytes_;
  std::string games_;
};

// The records of a Batch of games. They are valid for as long as this is.
class UnpackedGames {
 public:
  explicit UnpackedGames(Batch batch);
  UnpackedGames(const UnpackedGames&) = delete;
  UnpackedGames& operator=(const UnpackedGames&) = delete;

  [[nodiscard]] std::span<const GameRecord> records() const { return records_; }
  [[nodiscard]] const GameRecord& record(std::int64_t id) const {
    return records_.at(id - batch_.begin);
  }

 private:
  void write_move_texts();

  Batch batch_;
  std::vector<std::string_view> move_texts_;
  std::vector<GameRecord> records_;
  // The texts of all the games' moves.
  std::unique_ptr<char[]> moves_;  // NOLINT(modernize-avoid-c-arrays): it need not be zeroed.
};

}  // namespace pitlab::internal
