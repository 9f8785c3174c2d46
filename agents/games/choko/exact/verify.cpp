#include <pitlab/agents/games/choko/exact/verify.hpp>
#include <pitlab/agents/games/choko/tables/catalogue.hpp>
#include <pitlab/agents/games/choko/tables/shelf.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <map>

namespace pitlab::internal::choko {
namespace {

// The positions of one ring have their successors in the same few blocks.
constexpr int kSampledRings = 16;
constexpr int kSamplesARing = 128;
constexpr std::size_t kFaultsNamed = 10;

// A placement and its replies make a position some twenty times dearer.
bool is_checked_whole(const TableKey& key) {
  return arrangements(key.sticks) <= (key.hand == 0 ? 20'000'000 : 1'000'000);
}

class TableCheck {
 public:
  TableCheck(const Choko& rules, const TableKey& key, Oracle& oracle, Verification& found)
      : rules_(rules), key_(key), oracle_(oracle), found_(found) {}

  void run(const TableFile& file, Rng rng) {
    if (!oracle_.covers_moves(state_of(key_.hand, first_sticks(file.layout())))) return;
    ++found_.tables;
    if (is_checked_whole(key_)) {
      ++found_.whole_tables;
      for (const Part& part : file.layout().parts()) check_part(part);
      return;
    }
    if (file.summary().longest_win > 0) check(file.summary().longest_example);
    for (int ring = 0; ring < kSampledRings; ++ring) {
      const Sticks drawn = random_sticks(rng);
      const Part& part = file.layout().part_with(
          {std::popcount(drawn[0] & kInner), std::popcount(drawn[1] & kInner)});
      const std::vector<Sticks>& slots = part.fillings->slots;
      for (int sample = 0; sample < kSamplesARing; ++sample) {
        const Sticks& inner = slots[rng.below(static_cast<int>(slots.size()))];
        check({(drawn[0] & kRing) | inner[0], (drawn[1] & kRing) | inner[1]});
      }
    }
  }

 private:
  static Sticks first_sticks(const Layout& layout) {
    const StickCounts counts = layout.sticks();
    return {(1U << counts[0]) - 1, ((1U << counts[1]) - 1) << counts[0]};
  }

  [[nodiscard]] Sticks random_sticks(Rng& rng) const {
    Sticks sticks{};
    for (const int side : {kAttacker, kDefender}) {
      while (std::popcount(sticks[side]) < key_.sticks[side])
        sticks[side] |= 1U << rng.below(kHoles) & ~sticks[1 - side];
    }
    return sticks;
  }

  void check_part(const Part& part) {
    const Geometry& geometry = Geometry::get();
    for (const Sticks& ring : geometry.rings(part.ring)) {
      for (int slot = 0; const Sticks& inner : part.fillings->slots) {
        if (geometry.slot_of(inner, 0) == slot++) check({ring[0] | inner[0], ring[1] | inner[1]});
      }
    }
  }

  void check(const Sticks& sticks) {
    if (++found_.checked % 1024 == 0) throw_if_stopped();
    const Choko::State state = state_of(key_.hand, sticks);
    const bool won = oracle_.is_won(state);
    const bool lost = oracle_.is_lost(state);
    const bool blocked = rules_.end_of(state) != Choko::End::kNone;
    if (blocked ? lost && !won : !(won && lost) && follows_from_moves(oracle_, state)) return;
    ++found_.wrong;
    if (found_.faults.size() < kFaultsNamed)
      found_.faults.push_back(rules_.position_text(state) + " does not follow from its moves");
  }

  const Choko& rules_;
  TableKey key_;
  Oracle& oracle_;
  Verification& found_;
};

std::shared_ptr<const Table> intact_table(const TableRules& rules, const TableKey& key) {
  std::optional<TableFile> file = shelved_table(rules, key);
  if (!file) return nullptr;
  const std::string name = table_path(rules, key).string();
  const std::string bytes = file_bytes(name);
  const TableFile in_memory(ByteSource::of(name, bytes), rules, key);
  parallel_for(file->layout().block_count(), [&](std::size_t block, int /*thread*/) {
    for (const Stream stream : {Stream::kWon, Stream::kLost, Stream::kDistances})
      static_cast<void>(in_memory.content(block, stream));
  });
  return std::make_shared<const Table>(std::move(*file), false);
}

}  // namespace

bool follows_from_moves(Oracle& oracle, const Choko::State& state) {
  MoveList moves;
  Choko::legal_moves(state, moves);
  // The winner hurries, and the loser delays.
  const auto merit = [](TableVerdict verdict) {
    return std::pair(verdict.sign, -verdict.sign * verdict.distance);
  };
  std::pair best(-2, 0);
  for (int i = 0; i < moves.size() && best != merit({1, 1}); ++i)
    best = std::max(best, merit(oracle.verdict_of_move(state, moves[i])));
  return best == merit(oracle.verdict(state));
}

Verification verify_cache(const Choko& rules, std::uint64_t seed, std::size_t memory_mb) {
  const std::vector<TableKey> keys = game_tables(rules.sticks());
  Verification all;
  std::map<TableKey, std::shared_ptr<const Table>> tables;
  {
    Progress progress("checksums", "tables", std::ssize(keys));
    for (const TableKey& key : keys) {
      try {
        tables[key] = intact_table(table_rules(rules), key);
      } catch (const DamagedTable& damaged) {
        tables[key] = nullptr;
        ++all.wrong;
        all.faults.emplace_back(damaged.what());
      }
      progress.update(std::ssize(tables));
    }
  }
  std::vector<Verification> found(keys.size());
  Progress progress("entries", "tables", std::ssize(keys));
  const std::size_t cache_bytes = memory_mb * kMegabyte / thread_count();
  const auto check = [&](std::int64_t index) {
    const TableKey& key = keys[index];
    if (!tables.at(key)) return;
    Oracle oracle(
        rules, [&](const TableKey& wanted) { return tables.at(wanted); }, cache_bytes);
    TableCheck(rules, key, oracle, found[index])
        .run(tables.at(key)->file, Rng(combine(seed, table_path({}, key).filename().string())));
  };
  parallel_for(std::ssize(keys), check, progress, 0);
  for (const Verification& one : found) {
    all.tables += one.tables;
    all.whole_tables += one.whole_tables;
    all.checked += one.checked;
    all.wrong += one.wrong;
    for (const std::string& fault : one.faults) {
      if (all.faults.size() < kFaultsNamed) all.faults.push_back(fault);
    }
  }
  return all;
}

}  // namespace pitlab::internal::choko
