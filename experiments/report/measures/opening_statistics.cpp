#include <pitlab/experiments/report/measures/opening_statistics.hpp>
#include <pitlab/experiments/report/results/results.hpp>

namespace pitlab::internal {
namespace {

constexpr std::int64_t kMaxScoredOpenings = 1000;

template <class Key>
std::optional<double> margin_at(const std::map<Key, double>& margins, Key key) {
  return margins.contains(key) ? std::optional(margins.at(key)) : std::nullopt;
}

}  // namespace

Interval simultaneous_score(const OpeningScore& opening, std::size_t count) {
  return wilson_interval(opening.estimate, 1 - 0.1 / static_cast<double>(count * (count - 1)));
}

bool scores_differ(const std::vector<OpeningScore>& openings) {
  if (openings.size() < 2) return false;
  std::vector<Interval> scores;
  scores.reserve(openings.size());
  for (const OpeningScore& opening : openings)
    scores.push_back(simultaneous_score(opening, openings.size()));
  return difference(std::ranges::max(scores, {}, &Interval::low),
                    std::ranges::min(scores, {}, &Interval::high))
             .low > 0;
}

OpeningStatistics::OpeningStatistics(const AnyGame& game, const Config& config,
                                     const PairingResults& pairing, bool self_play)
    : game_(game),
      pairing_(pairing),
      self_play_(self_play),
      scores_each_opening_(config.first_moves_plies > 0 ||
                           (config.random_plies == 0 && pairing.openings() > 1 &&
                            pairing.openings() <= kMaxScoredOpenings &&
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
    canonical_moves_[move] = by_position.try_emplace(game.symmetric_hash(next), move).first->second;
  }
}

void OpeningStatistics::add(GameIdAndBlock source, const GameRecord& record, const Replay& replay) {
  if (record.start.empty() && is_player(first_chooser_) && replay.moves.size() > first_choice_ply_)
    add_first_move(source, record, replay);
  if (scores_each_opening_ && record.id % 2 == 1) add_opening(record, replay);
  if (record.id % 2 == 1) return;
  last_half_points_ = record.half_points;
  last_fingerprint_ = record.fingerprint();
}

void OpeningStatistics::add_pair_ending_with(const GameRecord& second,
                                             PairingResults& results) const {
  results.add(/*opening=*/0, {last_half_points_, second.half_points},
              {last_fingerprint_, second.fingerprint()});
}

void OpeningStatistics::add_first_move(GameIdAndBlock source, const GameRecord& record,
                                       const Replay& replay) {
  const auto [found, is_new] =
      first_moves_.try_emplace(canonical_moves_.at(replay.moves[first_choice_ply_]));
  FirstMove& move = found->second;
  if (is_new && pairing_.openings() > 1) move.one_position.emplace(self_play_);
  move.score.add(source, record.half_points / 2.0);
  if (!move.one_position) return;
  const auto opening_plies = static_cast<std::size_t>(record.opening_plies);
  move.openings.insert(record.opening_key);
  move.ends_openings = move.ends_openings && opening_plies == first_choice_ply_ + 1;
  if (opening_plies <= first_choice_ply_ || (move.openings.size() > 1 && !move.ends_openings)) {
    move.one_position.reset();
  } else if (record.id % 2 == 1) {
    add_pair_ending_with(record, *move.one_position);
  }
}

void OpeningStatistics::add_opening(const GameRecord& record, const Replay& replay) {
  const auto [found, is_new] = opening_indices_.try_emplace(record.opening_key, openings_.size());
  if (is_new) {
    const std::vector<Move> moves(replay.moves.begin(),
                                  replay.moves.begin() + record.opening_plies);
    openings_.push_back({record.opening_key, std::string(record.start) + game_.moves_text(moves),
                         PairingResults(self_play_)});
  }
  add_pair_ending_with(record, openings_[found->second].results);
}

Estimate OpeningStatistics::estimate(const FirstMove& move, double clusters) const {
  // Deterministic agents play each symmetric opening in one way, which is no real variety.
  if (move.one_position &&
      move.one_position->distinct_games() > std::ssize(move.openings) * (self_play_ ? 1 : 2))
    return move.one_position->first_player_score();
  // Only the clusters that contain this move are evidence about it.
  if (pairing_.openings() > 1)
    clusters *= move.score.cases.total() / static_cast<double>(pairing_.games());
  return move.score.estimate(clusters);
}

std::vector<OpeningScore> OpeningStatistics::write(const PairingWriter& writer) const {
  for (const auto& [move, played] : first_moves_) {
    std::vector<Move> symmetric_moves;
    for (const auto& [other, canonical] : canonical_moves_) {
      if (canonical == move) symmetric_moves.push_back(other);
    }
    Estimate score = estimate(played, writer.clusters);
    if (first_chooser_ == Mover::kSecond) score.mean = 1 - score.mean;
    writer.add("first_moves", {{"move", game_.move_text(move)},
                               {"same_as", game_.moves_text(symmetric_moves)},
                               {"player", seat_of(first_chooser_) + 1},
                               {"games", played.score.case_count()},
                               {"score", wilson_interval(score)},
                               {"exact_margin", margin_at(writer.exact.first_moves, move)}});
  }
  std::vector<OpeningScore> scores;
  for (const auto& [key, text, results] : openings_) {
    const Estimate score = results.first_player_score();
    const OpeningScore& opening =
        scores.emplace_back(OpeningScore{text, results.games(), score, wilson_interval(score),
                                         margin_at(writer.exact.openings, key)});
    writer.add("opening_scores", {{"opening", text},
                                  first_player_outcomes(results),
                                  {"distinct_games", results.distinct_games()},
                                  {"score", opening.score},
                                  {"exact_margin", opening.exact_margin}});
  }
  return scores;
}

}  // namespace pitlab::internal
