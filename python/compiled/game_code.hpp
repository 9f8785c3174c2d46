// One rule set of a Python game, as it has been compiled and declared.
#pragma once

#include <pitlab/agents/registry.hpp>
#include <pitlab/core/games/common/grid_notation.hpp>

#include "entry.hpp"

namespace pitlab::python {

inline constexpr int kMaxFeatures = 32;

// What a file declares whatever the options are.
struct GameDeclaration {
  internal::PythonFile file;
  Description description;
  std::vector<std::string> rules_in_words;
  std::vector<std::array<std::string, 2>> feature_texts;  // Each is a name and its help.
  bool has_chance = false;

  // The result refers to `feature_texts`.
  [[nodiscard]] std::vector<Feature> features() const;
};

struct GameCode {
  // A symmetry rearranges a state's bytes: byte i of the image is byte sources[i] of the state.
  struct Symmetry {
    std::vector<int> sources;
    std::vector<Move> moves;
  };

  std::shared_ptr<const GameDeclaration> declaration;
  std::vector<Field> fields;
  std::string start;  // The record's bytes.
  std::vector<std::string> move_names;
  std::vector<Symmetry> symmetries;  // Without the identity.
  int max_margin = 0;                // 0 in a game without margins.
  int observation_size = 0;          // 0 unless the file has its own `observe`.
  std::optional<internal::GridNotation> grid;
  std::vector<std::vector<int>> places;  // The cells that are clicked for each move, with a grid.

  Entry play;
  Entry legal_moves;
  Entry chance_weights;
  Entry margin;
  Entry features;
  Entry observe;
  std::function<std::string(const std::byte* record)> draw;  // Empty unless the file has its own.
};

// Adds a game with its searches and, unless it has chance, the solver. `compile` is called when a
// rule set is loaded.
void add_python_game(Registry& registry, const std::shared_ptr<const GameDeclaration>& declaration,
                     const std::function<GameCode(const Options&)>& compile);

// Null for a game that is not in Python.
const GameCode* code_of(const AnyGame& game);

}  // namespace pitlab::python
