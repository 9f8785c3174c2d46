#include <pitlab/experiments/store/record.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

void game_fields(auto& record, auto visit) {
  visit(record.game, record.players[0], record.players[1], record.start, record.opening_key,
        record.opening_plies, record.ending, record.end, record.plies, record.moves);
  for (auto& effort : record.effort)
    visit(effort.moves, effort.nanoseconds, effort.nodes, effort.depth);
  visit(record.thought_bytes);
}

void thought_fields(auto& thought, auto& visit) {
  visit(thought.ply, thought.value, thought.depth, thought.nodes);
}

}  // namespace

std::optional<std::string> Stage::change_of_play(const Stage& later) const {
  if (!signatures || !later.signatures) {
    if (signature == later.signature) return {};
    return fmt::format("signature {}, then {}", signature, later.signature);
  }
  for (const auto& [name, before] : *signatures) {
    if (const auto after = later.signatures->find(name);
        after != later.signatures->end() && after->second != before)
      return fmt::format("the signature of {} was {}, then {}", name, before, after->second);
  }
  return {};
}

GameRecord GameRecord::of(const Entry& entry) {
  GameRecord record;
  record.id = entry.id;
  record.half_points = entry.half_points;
  game_fields(record, ByteReader(entry.bytes));
  return record;
}

void GameRecord::write(std::string& bytes) const {
  bytes.clear();
  game_fields(*this, ByteWriter(bytes));
}

void GameRecord::write_thoughts(std::span<const Thought> thoughts, std::string& bytes) {
  bytes.clear();
  ByteWriter write(bytes);
  for (const Thought& thought : thoughts) thought_fields(thought, write);
}

std::vector<Thought> GameRecord::thoughts() const {
  std::vector<Thought> found;
  for (ByteReader read(thought_bytes); !read.done();) thought_fields(found.emplace_back(), read);
  return found;
}

}  // namespace pitlab::internal
