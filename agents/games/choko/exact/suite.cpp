// Makes and reads Choko's test suite: a CSV file of positions from real play in which some move is
// worse than the best, with every move's exact result. A game gives a phase at most one position.
#include <pitlab/agents/games/choko/exact/exact.hpp>
#include <pitlab/agents/games/choko/exact/prober.hpp>
#include <pitlab/core/adapter/game_adapter.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace pitlab::internal::choko {
namespace {

constexpr std::array kPhases{"opening", "placing", "middle", "late", "ending"};
constexpr std::array kSuitePlayers{
    "alphabeta:preset=strong-1,endgame_tables=0,table_mb=1,nodes=100",
    "alphabeta:preset=strong-1,endgame_tables=0,table_mb=1,nodes=1000",
    "alphabeta:depth=3,table_mb=1",
    "mcts:preset=strong-1,endgame_tables=0,memory_mb=4,iterations=30"};
constexpr std::size_t kPositionsPerPhase = 1000;
constexpr int kSuiteRandomPlies = 4;
constexpr std::size_t kGamesPerBatch = 64;

// Returns an index into kPhases, by the number of sticks (pieces) in hand and on the board.
std::size_t phase_of(const Choko::State& state) {
  if (state.my_hand > 0) return state.my_hand > 6 ? 0 : 1;
  const int sticks = std::popcount(state.mine | state.theirs);
  if (sticks > 14) return 2;
  return sticks > kSmallTableSticks ? 3 : 4;
}

struct SuiteRow {
  std::uint64_t hash;  // Equal for symmetric positions.
  std::string text;
};

// At most one row for each phase.
using GameRows = std::array<std::optional<SuiteRow>, kPhases.size()>;

// Plays games and picks positions from them. Each thread needs its own.
class SuiteMaker {
 public:
  SuiteMaker(const Registry& registry, const AnyGame& game)
      : game_(game),
        rules_(concrete<Choko>(game)),
        prober_(rules_, all_tables(table_rules(rules_), kSmallTableSticks), 128 * kMegabyte) {
    for (auto& seat : agents_) {
      for (const char* player : kSuitePlayers)
        seat.push_back(registry.make_agent(game, Spec::parse(player)));
    }
  }

  // Plays game `number`, and picks a random suitable position for each phase in the mask `wanted`.
  GameRows rows_of_game(std::uint64_t number, unsigned wanted) {
    Rng rng(number);
    std::vector<Choko::State> states = play(rng);
    GameRows rows;
    while (!states.empty()) {
      std::swap(states[rng.below(static_cast<int>(states.size()))], states.back());
      const std::size_t phase = phase_of(states.back());
      if ((wanted >> phase & 1) != 0 && !rows[phase]) rows[phase] = make_row(states.back());
      states.pop_back();
    }
    return rows;
  }

 private:
  std::vector<Choko::State> play(Rng& rng) {
    std::array<Agent*, 2> seats{};
    for (int seat = 0; seat < 2; ++seat) {
      seats[seat] = agents_[seat][rng.below(kSuitePlayers.size())].get();
      seats[seat]->new_game(rng.next());
    }
    std::vector<Choko::State> states;
    AnyState state = game_.start();
    for (int ply = 0; is_player(game_.mover(state)); ++ply) {
      if (ply < kSuiteRandomPlies) {
        game_.play(state, game_.random_move(state, rng));
        continue;
      }
      states.push_back(state.as<Choko::State>());
      game_.play(state, seats[seat_of(game_.mover(state))]->choose({state, state, {}}).move);
    }
    return states;
  }

  // Returns nothing if all moves have the same result, as they do in a lost position.
  std::optional<SuiteRow> make_row(const Choko::State& state) {
    if (prober_.wdl(state) < 0) return {};
    std::array<std::vector<Move>, 3> by_result;  // Wins, draws and losses.
    for (const Move move : legal_moves_of(rules_, state))
      by_result[1 - prober_.wdl_of_move(state, move)].push_back(move);
    if (std::ranges::count(by_result, 0U, &std::vector<Move>::size) == 2) return {};
    return SuiteRow{Choko::symmetric_hash(state),
                    fmt::format("{},\"{}\",{},{},{}\n", kPhases[phase_of(state)],
                                rules_.position_text(state), game_.moves_text(by_result[0]),
                                game_.moves_text(by_result[1]), game_.moves_text(by_result[2]))};
  }

  const AnyGame& game_;
  const Choko& rules_;
  Prober prober_;
  std::array<std::vector<std::unique_ptr<Agent>>, 2> agents_;
};

}  // namespace

std::string make_suite(const Registry& registry, const AnyGame& game) {
  std::vector<std::optional<SuiteMaker>> makers(thread_count());
  std::array<std::vector<std::string>, kPhases.size()> chosen;
  std::set<std::uint64_t> seen;
  Progress progress("suite", "positions",
                    static_cast<std::int64_t>(kPositionsPerPhase * kPhases.size()));
  unsigned wanted = (1U << kPhases.size()) - 1;
  for (std::uint64_t first_game = 0; wanted != 0; first_game += kGamesPerBatch) {
    std::vector<GameRows> rows(kGamesPerBatch);
    parallel_for(kGamesPerBatch, [&](std::size_t index, int thread) {
      if (!makers[thread]) makers[thread].emplace(registry, game);
      rows[index] = makers[thread].value().rows_of_game(first_game + index, wanted);
    });
    for (std::size_t phase = 0; phase < kPhases.size(); ++phase) {
      for (const auto& game_rows : rows) {
        const std::optional<SuiteRow>& row = game_rows[phase];
        if (row && chosen[phase].size() < kPositionsPerPhase && seen.insert(row->hash).second)
          chosen[phase].push_back(row->text);
      }
      if (chosen[phase].size() == kPositionsPerPhase) wanted &= ~(1U << phase);
    }
    progress.update(std::ssize(seen));
  }
  std::string csv = "phase,position,winning_moves,drawing_moves,losing_moves\n";
  for (const auto& rows : chosen) csv = fmt::format("{}{}", csv, fmt::join(rows, ""));
  return csv;
}

std::vector<SuitePosition> read_suite(const AnyGame& game, std::string_view csv) {
  std::vector<SuitePosition> suite;
  const std::vector<std::string_view> lines = split(trim(csv), '\n');
  for (const std::string_view line : std::span(lines).subspan(1)) {
    // The position is the only field that contains a comma, and so the only quoted one.
    const std::vector<std::string_view> parts = split(line, '"');
    SuitePosition& position = suite.emplace_back();
    position.phase = split(parts.at(0), ',')[0];
    position.state = game.parse_position(parts.at(1));
    const std::vector<std::string_view> moves = split(parts.at(2), ',');
    for (int result = 1; result >= -1; --result) {
      for (const std::string_view move : words(moves.at(2 - result)))
        position.results.emplace(game.parse_move(position.state, move), result);
    }
  }
  return suite;
}

}  // namespace pitlab::internal::choko
