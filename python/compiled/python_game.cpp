#include "python_game.hpp"

#include <fmt/format.h>

namespace pitlab::python {

std::vector<Feature> GameDeclaration::features() const {
  std::vector<Feature> list;
  list.reserve(feature_texts.size());
  for (const auto& [name, help] : feature_texts)
    list.push_back({name, /*default_weight=*/list.empty() ? 1.0 : 0.0, help});
  return list;
}

Description PythonGameBase::describe() { throw std::logic_error("a Python game needs its file"); }

PythonGameBase::PythonGameBase(const Options& /*options*/)
    : traits_(), encoding_({}, /*has_patterns=*/false) {
  describe();
}

PythonGameBase::PythonGameBase(GameCode code)
    : code_(std::move(code)),
      features_(std::make_shared<const std::vector<Feature>>(code_.declaration->features())),
      traits_{.move_codes = static_cast<int>(code_.move_names.size()),
              .symmetries = static_cast<int>(code_.symmetries.size()) + 1,
              .has_margin = code_.max_margin > 0,
              .has_chance = code_.declaration->has_chance,
              .features = *features_},
      encoding_(code_.fields,
                /*has_patterns=*/code_.grid &&
                    code_.grid->columns * code_.grid->rows <= internal::kMaxGridCells),
      board_field_(std::ranges::find(code_.fields, "board", &Field::name) - code_.fields.begin()) {}

std::vector<int> PythonGameBase::places_of(Move move) const {
  return code_.grid ? code_.places[move] : std::vector<int>();
}

Move PythonGameBase::twin_move(Move move, int symmetry) const {
  return symmetry == 0 ? move : code_.symmetries[symmetry - 1].moves[move];
}

std::vector<std::string> PythonGameBase::rules_in_words() const {
  return code_.declaration->rules_in_words;
}

void PythonGameBase::throw_traceback(const Entry& entry, const std::byte* before,
                                     std::int64_t number, void* more, void* out) const {
  std::vector<std::byte> copy(before, before + code_.start.size());
  const std::string when = &entry == &code_.play && number >= 0
                               ? "the move " + code_.move_names[number] + " raises"
                               : "it raises";
  throw internal::ContractBreach(
      record_text(code_.fields, before),
      when + " an exception.\n" + entry.explain(copy.data(), number, more, out, nullptr));
}

internal::Cells PythonGameBase::cells_of(const std::byte* record) const {
  const Field& board = code_.fields[board_field_];
  internal::Cells cells(board.count());
  for (int index = 0; index < std::ssize(cells); ++index) {
    const double piece = board.get(record, index);
    if (piece != 0 && piece != 1 && piece != 2 && piece != -1) {
      throw internal::ContractBreach(
          record_text(code_.fields, record),
          fmt::format("a `grid` shows only 0 for an empty cell, 1 for player 1, and 2 or -1 for "
                      "player 2, but the board has a {}. Define `draw` in its place",
                      piece));
    }
    cells[index] = piece < 0 ? 2 : static_cast<int>(piece);
  }
  return cells;
}

namespace {

std::vector<Field> beside_the_board(std::vector<Field> fields) {
  std::erase_if(fields, [](const Field& field) { return field.name == "board"; });
  return fields;
}

}  // namespace

std::string PythonGameBase::drawing_of(const std::byte* record) const {
  if (code_.draw) return code_.draw(record);
  if (!code_.grid) return draw_record(code_.fields, record);
  return code_.grid->draw(cells_of(record)) + draw_record(beside_the_board(code_.fields), record);
}

std::optional<Diagram> PythonGameBase::diagram_of(const std::byte* record) const {
  if (!code_.grid) return std::nullopt;
  Diagram diagram = code_.grid->diagram(cells_of(record));
  diagram.caption = record_text(beside_the_board(code_.fields), record);
  return diagram;
}

}  // namespace pitlab::python
