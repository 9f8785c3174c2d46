// Stock games, random rule sets and random positions for tests.
#pragma once

#include <pitlab/agents/search/moves.hpp>
#include <pitlab/agents/stock_games.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/errors.hpp>

#include <algorithm>
#include <memory>

namespace pitlab::test {

using internal::Breakthrough;
using internal::Choko;
using internal::ConnectFour;
using internal::Hex;
using internal::Jimafesosh;
using internal::Kalah;
using internal::Mancala;
using internal::Othello;

// A game as its own type and as an AnyGame.
template <Game G>
internal::GameAdapter<G> adapted(const Spec& spec) {
  return {spec, G(Options(G::describe(), spec.settings))};
}

template <Game G>
G rules_of(std::string_view text) {
  return G(Options(G::describe(), Spec::parse(text).settings));
}

// Calls `visit` with the adapter of the stock game that the text names.
template <class Visit>
void with_game(std::string_view text, Visit visit) {
  Spec spec = Spec::parse(text);
  if (spec.name == "oware") spec.set("like", "oware");
  const std::string name = spec.name == "oware" ? "mancala" : spec.name;
  const auto try_game = [&]<Game G>(internal::StockGame<G> /*stock*/) {
    if (G::describe().name == name) visit(adapted<G>(spec));
    return G::describe().name == name;
  };
  if (!std::apply([&](auto... stock) { return (try_game(stock) || ...); }, internal::kStockGames))
    throw std::logic_error("no stock game is called " + name);
}

// Sets every option. Whole numbers stay small, so that limits are often reached.
template <Game G>
Spec random_spec(Rng& rng) {
  const Description description = G::describe();
  Spec spec{description.name, {}};
  for (const Option& option : description.options) {
    std::string value = rng.below(2) == 0 ? "false" : "true";
    if (option.kind == Option::Kind::kChoice) {
      value = option.choices[rng.below(static_cast<int>(option.choices.size()))];
    } else if (option.kind == Option::Kind::kReal) {
      value = std::to_string(option.min + (option.max - option.min) * rng.below(5) / 4);
    } else if (option.kind == Option::Kind::kInteger) {
      const int most = option.name == "quiet_limit" && rng.below(3) > 0 ? 120 : 6;
      const bool wide = option.name == "holes" && option.max > 6;
      const bool is_board_size =
          option.name == "columns" || option.name == "rows" || option.name == "size";
      // Only a full board often blocks a player.
      const bool full = option.name == "sticks" && rng.below(4) > 0;
      value = full ? option.default_value
                   : std::to_string(static_cast<int>(option.min) + rng.below(wide ? 8 : most));
      if (is_board_size)
        value = std::to_string(static_cast<int>(option.min) +
                               rng.below(static_cast<int>(option.max - option.min) + 1));
    }
    spec.set(option.name, value);
  }
  try {
    static_cast<void>(G(Options(description, spec.settings)));
  } catch (const InputError&) {  // These options do not go together.
    return random_spec<G>(rng);
  }
  return spec;
}

using internal::legal_moves_of;
using internal::state_after;

// The positions of one random game in which a player is to move.
template <Game G>
std::vector<typename G::State> random_game(const G& game, Rng& rng) {
  std::vector<typename G::State> states;
  for (auto state = game.start(); game.mover(state) != Mover::kNobody;
       game.play(state, random_move(game, state, rng))) {
    if (is_player(game.mover(state))) states.push_back(state);
  }
  return states;
}

template <Game G>
typename G::State random_position(const G& game, Rng& rng) {
  const auto states = random_game(game, rng);
  return states[rng.below(static_cast<int>(states.size()))];
}

inline std::vector<std::string> sorted(std::vector<std::string> texts) {
  std::sort(texts.begin(), texts.end());
  return texts;
}

inline std::vector<std::string> legal_texts(const AnyGame& game, const AnyState& state) {
  std::vector<std::string> texts;
  for (const Move move : game.legal_moves(state)) texts.push_back(game.move_text(move));
  return sorted(texts);
}

}  // namespace pitlab::test
