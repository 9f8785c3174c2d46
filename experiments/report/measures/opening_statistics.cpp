#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/report/measures/opening_statistics.hpp>
#include <pitlab/experiments/report/results/results.hpp>

#include <algorithm>

namespace pitlab::internal {
namespace {

constexpr std::int64_t kMostScoredLines = 1000;

template <class Key>
std::optional<int> margin_at(const std::map<Key, int>& margins, Key key) {
  return margins.contains(key) ? std::optional(margins.at(key)) : std::nullopt;
}

}  // namespace

OpeningStatistics::OpeningStatistics(const AnyGame& game, const Config& config,
                                     const PairingResults& pairing, bool self_play)
    : game_(game),
      pairing_(pairing),
      self_play_(self_play),
      by_line_(config.first_moves > 0 || (config.random_plies == 0 && pairing.openings() > 1 &&
                                          pairing.openings() <= kMostScoredLines &&
                                          pairing.games() >= 4 * pairing.openings())) {
  const auto [state, plies] = first_choice(game);
  first_chooser_ = game.mover(state);
  first_choice_ply_ = plies;
  MoveList moves = game.legal_moves(state);
  std::sort(moves.begin(), moves.end());
  std::map<std::uint64_t, Move> by_position;
  for (const Move move : moves) {
    AnyState next = state;
    game.play(next, move);
    merged_into_[move] = by_position.try_emplace(game.symmetric_hash(next), move).first->second;
  }
}

void OpeningStatistics::add(Source source, const GameRecord& record, const Replay& replay) {
  if (record.start.empty() && is_player(first_chooser_) && replay.moves.size() > first_choice_ply_)
    add_first_move(source, record, replay);
  if (by_line_ && record.id % 2 == 1) add_line(record, replay);
  if (record.id % 2 == 1 || pairing_.openings() == 1) return;
  last_half_points_ = record.half_points;
  last_fingerprint_ = record.fingerprint();
}

void OpeningStatistics::finish_pair(PairingResults& results, const GameRecord& second) const {
  results.add(0, {last_half_points_, second.half_points},
              {last_fingerprint_, second.fingerprint()});
}

void OpeningStatistics::add_first_move(Source source, const GameRecord& record,
                                       const Replay& replay) {
  const auto [found, is_new] =
      first_moves_.try_emplace(merged_into_.at(replay.moves[first_choice_ply_]));
  FirstMove& move = found->second;
  if (is_new && pairing_.openings() > 1) move.alone.emplace(self_play_);
  move.score.add(source, record.half_points / 2.0);
  if (!move.alone) return;
  const auto opening_plies = static_cast<std::size_t>(record.opening_plies);
  move.openings.insert(record.opening_key);
  move.only_this_move = move.only_this_move && opening_plies == first_choice_ply_ + 1;
  if (opening_plies <= first_choice_ply_ || (move.openings.size() > 1 && !move.only_this_move)) {
    move.alone.reset();
  } else if (record.id % 2 == 1) {
    finish_pair(*move.alone, record);
  }
}

void OpeningStatistics::add_line(const GameRecord& record, const Replay& replay) {
  const auto [found, is_new] = line_places_.try_emplace(record.opening_key, lines_.size());
  if (is_new) {
    const std::vector<Move> moves(replay.moves.begin(),
                                  replay.moves.begin() + record.opening_plies);
    lines_.push_back({record.opening_key, std::string(record.start) + game_.moves_text(moves),
                      PairingResults(self_play_)});
  }
  finish_pair(lines_[found->second].results, record);
}

Estimate OpeningStatistics::estimate(const FirstMove& move, double samples) const {
  // Agents without chance in them play each twin in one way, and that is no variety.
  if (move.alone && move.alone->distinct_games() > std::ssize(move.openings) * (self_play_ ? 1 : 2))
    return move.alone->first_player_score();
  // The other openings are no evidence about this move.
  if (pairing_.openings() > 1)
    samples *= move.score.cases.total() / static_cast<double>(pairing_.games());
  return ratio_estimate(move.score.sum, move.score.cases, samples);
}

std::vector<OpeningScore> OpeningStatistics::write(const RowContext& context) const {
  for (const auto& [move, played] : first_moves_) {
    std::vector<Move> twins;
    for (const auto& [twin, least] : merged_into_) {
      if (least == move) twins.push_back(twin);
    }
    Estimate score = estimate(played, context.samples);
    if (first_chooser_ == Mover::kSecond) score.mean = 1 - score.mean;
    context.add("first_moves", {{"move", game_.move_text(move)},
                                {"same_as", game_.moves_text(twins)},
                                {"player", seat_of(first_chooser_) + 1},
                                {"games", played.score.cases.count()},
                                {"score", share_interval(score)},
                                {"exact_margin", margin_at(context.exact.first_moves, move)}});
  }
  std::vector<OpeningScore> scores;
  for (const auto& [key, text, results] : lines_) {
    const OpeningScore& line = scores.emplace_back(OpeningScore{
        text, results.games(), results.first_player_score(),
        share_interval(results.first_player_score()), margin_at(context.exact.openings, key)});
    context.add("opening_scores", {{"opening", text},
                                   first_player_outcomes(results),
                                   {"distinct_games", results.distinct_games()},
                                   {"score", line.score},
                                   {"exact_margin", line.exact_margin}});
  }
  return scores;
}

}  // namespace pitlab::internal
