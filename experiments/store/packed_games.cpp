#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/store/packed_games.hpp>

namespace pitlab::internal {
namespace {

auto names_in(auto& record) {
  return std::array{&record.game,       &record.budget, &record.players[0],
                    &record.players[1], &record.start,  &record.end};
}

void other_fields(auto& record, auto& visit) {
  visit(record.half_points, record.ending, record.opening_key, record.opening_plies, record.plies);
  for (auto& effort : record.effort)
    visit(effort.moves, effort.nanoseconds, effort.nodes, effort.depth);
  visit(record.search_info_bytes);
}

}  // namespace

std::uint32_t GamePacker::Texts::number_of(std::string_view text) {
  if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
  const auto number = static_cast<std::uint32_t>(all_.size());
  return numbers_[all_.emplace_back(text)] = number;
}

void GamePacker::add(const GameRecord& record) {
  move_numbers_.clear();
  for (const std::string_view move : words(record.moves))
    move_numbers_.push_back(move_texts_.number_of(move));
  add_with_move_numbers(record);
}

void GamePacker::add(const GameRecord& record, const AnyGame& game, std::span<const Move> moves) {
  std::vector<std::uint32_t>& numbers = numbers_by_code_[&game];
  numbers.resize(game.move_codes());
  move_numbers_.resize(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    std::uint32_t& number = numbers[moves[i]];
    if (number == 0) number = 1 + move_texts_.number_of(game.move_text(moves[i]));
    move_numbers_[i] = number - 1;
  }
  add_with_move_numbers(record);
}

void GamePacker::add_with_move_numbers(const GameRecord& record) {
  move_bytes_.clear();
  ByteWriter{move_bytes_}.put_each(move_numbers_);
  std::array<std::uint32_t, 6>& numbers = latest_names_[end_ % 2];
  const auto names = names_in(record);
  for (std::size_t i = 0; i < names.size(); ++i) names_.number_of(*names[i], numbers[i]);
  ByteWriter write(games_);
  write.put_each(numbers);
  other_fields(record, write);
  write(move_bytes_);
  ++end_;
}

Batch GamePacker::batch() const {
  Batch batch{begin_, end_};
  ByteWriter{batch.bytes}(names_.all(), move_texts_.all());
  batch.bytes += games_;
  return batch;
}

UnpackedGames::UnpackedGames(Batch batch) : batch_(std::move(batch)) {
  ByteReader read(batch_.bytes);
  std::vector<std::string_view> names;
  read(names, move_texts_);
  records_.reserve(batch_.size());
  for (std::int64_t id = batch_.begin; id < batch_.end; ++id) {
    GameRecord& record = records_.emplace_back();
    record.id = id;
    record.move_texts = move_texts_;
    for (std::string_view* name : names_in(record)) *name = names.at(read.varint());
    other_fields(record, read);
    read(record.move_numbers);
  }
  write_move_texts();
}

// A short text is copied as one word, which takes no branch on its length.
void UnpackedGames::write_move_texts() {
  struct Word {
    std::array<char, 8> chars;
    std::size_t length;
  };
  std::vector<Word> padded;
  std::size_t longest = 0;
  for (const std::string_view text : move_texts_) {
    Word& word = padded.emplace_back(Word{{}, text.size()});
    word.chars.fill(' ');
    text.copy(word.chars.data(), word.chars.size());
    longest = std::max(longest, text.size());
  }
  const std::size_t count = padded.size();
  std::size_t most_moves = 0;
  for (const GameRecord& record : records_) most_moves += record.move_numbers.size();
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  moves_ = std::make_unique_for_overwrite<char[]>(most_moves * (longest + 1) + sizeof(Word::chars));
  char* out = moves_.get();
  for (GameRecord& record : records_) {
    const char* first = out;
    for (ByteReader read(record.move_numbers); !read.done();) {
      const std::size_t number = read.varint();
      if (number >= count) throw std::out_of_range("a move has no text");
      const Word word = padded[number];
      std::memcpy(out, word.chars.data(), sizeof word.chars);
      if (word.length >= sizeof word.chars) [[unlikely]]
        *std::ranges::copy(move_texts_[number], out).out = ' ';
      out += word.length + 1;
    }
    record.moves = {first, first == out ? out : out - 1};
  }
}

}  // namespace pitlab::internal
