#include <pitlab/core/system/stopwatch.hpp>
#include <pitlab/experiments/runner/referee.hpp>
#include <pitlab/experiments/runner/user_code.hpp>
#include <pitlab/experiments/store/store.hpp>

#include <fmt/format.h>

#include <set>

namespace pitlab::internal {
namespace {

// The limits on checking one agent.
constexpr std::size_t kGamesAskedAgain = 8;
constexpr double kSecondsToAsk = 2;
constexpr int kMinConfirmations = 3;
constexpr int kMaxConfirmations = 200;
// A timed agent that never uses more than this share of its time plays as if it had no limit.
constexpr double kNegligibleShare = 0.25;

struct SeatInGame {
  std::int64_t id;
  int seat;
};

// The latest stored games of each of these agents, with ids from `begin` up to `end`. A tune's
// trials are the games of its first agent.
std::map<std::string, std::vector<SeatInGame>> latest_games(const Plan& plan, Store& store,
                                                            const std::set<std::string>& labels,
                                                            std::int64_t begin, std::int64_t end) {
  std::map<std::string, std::vector<SeatInGame>> found;
  const std::string candidate = plan.agents_to_check()[0]->label;
  std::size_t unsatisfied = labels.size();
  for (std::int64_t id = std::min(end, plan.games()) - 1; id >= begin && unsatisfied > 0; --id) {
    const auto note = plan.note_of(id / 2);
    if (note && !store.note(*note)) continue;
    const Pairing pairing = plan.stored_pairing(id / 2, store);
    if (pairing.self_play) continue;
    for (int seat = 0; seat < 2; ++seat) {
      const bool is_one = seat == id % 2;
      const std::string& label = is_one && id / 2 < plan.trials()
                                     ? candidate
                                     : (is_one ? pairing.one : pairing.other)->label;
      if (!labels.contains(label) || found[label].size() == kGamesAskedAgain) continue;
      found[label].push_back({id, seat});
      if (found[label].size() == kGamesAskedAgain) --unsatisfied;
    }
  }
  return found;
}

// Asks one agent for its moves in stored games.
class Examination {
 public:
  Examination(const Experiment& experiment, Store& store)
      : experiment_(experiment),
        store_(store),
        referee_(experiment.registry, experiment.config(), experiment.games) {}

  // Says how the agent has changed, if it plays a game differently, and does so every time.
  // `must_play` has it make a move even if that can prove nothing.
  std::optional<std::string> find_change(const std::vector<SeatInGame>& games, bool must_play) {
    for (const SeatInGame& game : games) {
      if (clock_.seconds() > kSecondsToAsk || !repeatable_) break;
      if (!load(game)) continue;
      const AnyGame& rules = *experiment_.games[pairing_.rule_set];
      try {
        replay_.load(&rules, record_);
      } catch (const std::runtime_error& error) {
        return fmt::format("the rules of {} no longer allow game {}: {}", rules.name(), game.id,
                           error.what());
      }
      const Effort& effort = record_.effort[game.seat];
      if (effort.moves == 0) continue;
      note_time(1e-9 * static_cast<double>(effort.nanoseconds) / static_cast<double>(effort.moves));
      if (!repeatable_ && !must_play) break;
      const auto departure = ask(game.seat, clock_);
      if (!departure) continue;
      if (!is_repeated(game.seat, *departure)) repeatable_ = false;
      if (!repeatable_) break;
      return fmt::format("at ply {} of game {} it played {}, and now it {}", departure->ply + 1,
                         game.id, rules.move_text(replay_.moves[departure->ply]),
                         departure->move && *departure->move <= rules.all_moves().back()
                             ? "plays " + rules.move_text(*departure->move)
                             : "forfeits");
    }
    return {};
  }

  // False once the agent has used its time, or shown chance of its own. Its games prove nothing.
  [[nodiscard]] bool repeatable() const { return repeatable_; }

 private:
  // Returns false for a game that is missing or damaged, which the run will play again anyway.
  bool load(const SeatInGame& game) try {
    batch_ = store_.batch_of_game(game.id);
    if (!batch_) return false;
    record_ = batch_->record(game.id);
    pairing_ = experiment_.plan->stored_pairing(game.id / 2, store_);
    ms_per_move_ = experiment_.ms_per_move(
        *(game.seat == game.id % 2 ? pairing_.one : pairing_.other), pairing_.rule_set);
    return true;
  } catch (const Damage&) {
    return false;
  }

  void note_time(double seconds_for_a_move) {
    if (ms_per_move_ && 1000 * seconds_for_a_move >= kNegligibleShare * *ms_per_move_)
      repeatable_ = false;
  }

  // With a `clock`, it gives up when that shows kSecondsToAsk. A timed agent that takes its time
  // still plays on, since it may write its files only later in a game.
  std::optional<Referee::Departure> ask(int seat, const std::optional<Stopwatch>& clock) {
    return referee_.ask_again(pairing_, record_, replay_, seat, [&](double seconds) {
      note_time(seconds);
      return clock && clock->seconds() > kSecondsToAsk;
    });
  }

  bool is_repeated(int seat, const Referee::Departure& departure) {
    const Stopwatch clock;
    for (int count = 0; count < kMaxConfirmations && repeatable_; ++count) {
      if (count >= kMinConfirmations && clock.seconds() > kSecondsToAsk) break;
      if (ask(seat, {}) != departure) return false;
    }
    return true;
  }

  const Experiment& experiment_;
  Store& store_;
  Referee referee_;
  Stopwatch clock_;
  std::unique_ptr<UnpackedGames> batch_;  // Holds the bytes that `record_` refers to.
  GameRecord record_;
  Pairing pairing_{};
  Replay replay_;
  std::optional<double> ms_per_move_;
  bool repeatable_ = true;
};

}  // namespace

std::string agent_as_owner(const std::string& label) { return "agent '" + label + "'"; }

UserCode::UserCode(const Experiment& experiment) : experiment_(experiment), code_(take_digests()) {}

UserCode::CodeByOwner UserCode::take_digests() const {
  CodeByOwner found;
  const std::vector<AgentPointer> agents = experiment_.plan->agents_to_check();
  std::set<std::string> seen;
  for (std::size_t i = 0; i < experiment_.games.size(); ++i) {
    const std::string& game = experiment_.games[i]->name();
    if (seen.insert(game).second)
      found["game '" + game + "'"] = experiment_.registry.code_of_game(game);
    for (const AgentPointer& agent : agents) {
      const Spec spec = experiment_.config().spec_of(*agent, i);
      if (seen.insert(fmt::format("{}\n{}\n{}", game, agent->label, spec.text())).second)
        found[agent_as_owner(agent->label)].merge(experiment_.registry.code_of_agent(game, spec));
    }
  }
  std::erase_if(found, [](const auto& entry) { return entry.second.empty(); });
  return found;
}

void UserCode::blank_outputs() {
  if (code_.empty()) return;
  CodeByOwner now = take_digests();
  for (auto& [owner, code] : code_) {
    for (auto& [part, digest] : code) {
      if (digest.kind != Digest::Kind::kCode && now[owner][part].value != digest.value)
        digest.value.clear();
    }
  }
}

std::vector<CodeDigest> UserCode::differences(const std::vector<CodeDigest>& earlier,
                                              Digest::Kind up_to) const {
  std::vector<CodeDigest> found;
  for (const CodeDigest& before : earlier) {
    if (!code_.contains(before.owner) || !code_.at(before.owner).contains(before.part)) continue;
    const Digest& now = code_.at(before.owner).at(before.part);
    if (before.digest.empty() || now.value.empty() || before.digest == now.value) continue;
    if (now.kind <= up_to) found.push_back(before);
  }
  return found;
}

std::vector<std::string> UserCode::changes_since(const Provenance& earlier, Store& store,
                                                 std::int64_t end_of_games) {
  const auto has = [](const std::vector<CodeDigest>& parts, const std::string& label) {
    return std::ranges::count(parts, agent_as_owner(label), &CodeDigest::owner) > 0;
  };
  const bool has_own_game = std::ranges::any_of(experiment_.games, [&](const auto& game) {
    return !experiment_.registry.code_of_game(game->name()).empty();
  });
  const std::vector<CodeDigest> certain = differences(earlier.code, Digest::Kind::kCode);
  const std::vector<CodeDigest> suspected = differences(earlier.code, Digest::Kind::kIndirect);
  std::set<std::string> labels;
  for (const AgentPointer& agent : experiment_.plan->agents_to_check()) {
    if ((has_own_game || code_.contains(agent_as_owner(agent->label))) &&
        !has(certain, agent->label))
      labels.insert(agent->label);
  }
  std::map<std::string, std::string> by_owner;
  std::set<std::string> unrepeatable;
  try {
    for (const auto& [label, games] :
         latest_games(*experiment_.plan, store, labels, earlier.first_game, end_of_games)) {
      Examination examination(experiment_, store);
      // Only by playing can the agent show that it writes to a part that differs.
      if (const auto change = examination.find_change(games, has(suspected, label)))
        by_owner[agent_as_owner(label)] = *change;
      if (!examination.repeatable()) unrepeatable.insert(agent_as_owner(label));
    }
  } catch (const Damage&) {  // NOLINT(bugprone-empty-catch): the writer reports and repairs it.
  }
  blank_outputs();
  for (const CodeDigest& part : differences(earlier.code, Digest::Kind::kIndirect)) {
    if (unrepeatable.contains(part.owner)) by_owner[part.owner] = part.part + " is different";
  }
  // A digest names the cause, so it takes the place of a game that shows the effect.
  for (const CodeDigest& part : differences(earlier.code, Digest::Kind::kData))
    by_owner[part.owner] = part.part + " is different";
  std::vector<std::string> changes;
  changes.reserve(by_owner.size());
  for (const auto& [owner, evidence] : by_owner)
    changes.push_back(fmt::format("the {} has changed: {}", owner, evidence));
  return changes;
}

std::optional<std::string> UserCode::difference_from(const std::vector<CodeDigest>& others) {
  if (differences(others, Digest::Kind::kData).empty()) return {};
  // Games may be under way, and have added to a log that both processes see.
  blank_outputs();
  const std::vector<CodeDigest> parts = differences(others, Digest::Kind::kData);
  if (parts.empty()) return {};
  return fmt::format("{} is different, for the {}", parts[0].part, parts[0].owner);
}

std::vector<CodeDigest> UserCode::digests() {
  blank_outputs();
  std::vector<CodeDigest> list;
  for (const auto& [owner, code] : code_) {
    for (const auto& [part, digest] : code) list.push_back({owner, part, digest.value});
  }
  return list;
}

}  // namespace pitlab::internal
