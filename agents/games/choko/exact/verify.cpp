// Checks that each entry of a table equals the best of its moves' entries, as minimax requires.
#include <pitlab/agents/games/choko/exact/verify.hpp>
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/system/progress.hpp>

#include <map>

namespace pitlab::internal::choko {
namespace {

// Samples share outer rings, since positions with one ring have successors in the same few blocks.
constexpr int kSampledRings = 16;
constexpr int kSamplesPerRing = 128;
constexpr std::size_t kMaxReportedFaults = 10;

// With sticks in hand, placements and their replies make a check about twenty times slower.
bool is_checked_exhaustively(const TableKey& key) {
  return position_count(key.sticks) <= (key.hand == 0 ? 20'000'000 : 1'000'000);
}

// Checks the entries of one table, and adds the findings to a Verification.
class TableCheck {
 public:
  TableCheck(const Choko& rules, const TableKey& key, Prober& prober, Verification& report)
      : rules_(rules), key_(key), prober_(prober), report_(report) {}

  void run(const TableFile& file, Rng rng) {
    // Any position with the table's material shows whether the successor tables are available.
    const Sticks any{(1U << key_.sticks[0]) - 1, ((1U << key_.sticks[1]) - 1) << key_.sticks[0]};
    if (!prober_.covers_moves(state_of(key_.hand, any))) return;
    ++report_.tables;
    if (is_checked_exhaustively(key_)) {
      ++report_.whole_tables;
      for (const Slice& slice : file.layout().slices()) check_slice(slice);
      return;
    }
    if (file.summary().longest_win > 0) check(file.summary().longest_example);
    for (int ring = 0; ring < kSampledRings; ++ring) {
      const Sticks drawn = random_sticks(rng);
      const Slice& slice = file.layout().slice_with(
          {std::popcount(drawn[0] & kInner), std::popcount(drawn[1] & kInner)});
      const std::vector<Sticks>& columns = slice.fillings->columns;
      for (int sample = 0; sample < kSamplesPerRing; ++sample) {
        const Sticks& inner = columns[rng.below(static_cast<int>(columns.size()))];
        check({(drawn[0] & kRing) | inner[0], (drawn[1] & kRing) | inner[1]});
      }
    }
  }

 private:
  [[nodiscard]] Sticks random_sticks(Rng& rng) const {
    Sticks sticks{};
    for (const int side : {kAttacker, kDefender}) {
      while (std::popcount(sticks[side]) < key_.sticks[side])
        sticks[side] |= 1U << rng.below(kHoles) & ~sticks[1 - side];
    }
    return sticks;
  }

  void check_slice(const Slice& slice) {
    const BoardIndexer& indexer = BoardIndexer::get();
    for (const Sticks& ring : indexer.rings(slice.ring)) {
      for (int column = 0; column < std::ssize(slice.fillings->columns); ++column) {
        const Sticks& inner = slice.fillings->columns[column];
        // A symmetric filling has several columns, and is checked only in the one that is probed.
        if (indexer.column_of(inner, kIdentity) == column)
          check({ring[0] | inner[0], ring[1] | inner[1]});
      }
    }
  }

  void check(const Sticks& sticks) {
    ++report_.checked;
    if (report_.checked % 1024 == 0) throw_if_stopped();
    const Choko::State state = state_of(key_.hand, sticks);
    const bool won = prober_.is_won(state);
    const bool lost = prober_.is_lost(state);
    const bool blocked = rules_.end_reason(state) != Choko::End::kNone;
    if (blocked && lost && !won) return;
    if (!blocked && !(won && lost) && follows_from_moves(prober_, state)) return;
    ++report_.wrong;
    if (report_.faults.size() < kMaxReportedFaults)
      report_.faults.push_back(rules_.position_text(state) + " does not follow from its moves");
  }

  const Choko& rules_;
  TableKey key_;
  Prober& prober_;
  Verification& report_;
};

// Tests every checksum, and adds any damage to `report`. Missing and damaged tables map to null.
auto open_intact_tables(const TableRules& rules, const std::vector<TableKey>& keys,
                        Verification& report) {
  std::map<TableKey, std::shared_ptr<const Table>> tables;
  Progress progress("checksums", "tables", std::ssize(keys));
  for (const TableKey& key : keys) {
    tables[key] = nullptr;
    try {
      if (std::optional<TableFile> file = open_table(rules, key)) {
        const std::string name = table_path(rules, key).string();
        const std::string bytes = file_bytes(name);
        const TableFile in_memory(ByteSource::in_memory(name, bytes), rules, key);
        in_memory.for_each_content([](std::size_t, Stream, const std::string&) {});
        tables[key] = std::make_shared<const Table>(std::move(*file));
      }
    } catch (const DamagedTable& damaged) {
      ++report.wrong;
      report.faults.emplace_back(damaged.what());
    }
    progress.update(std::ssize(tables));
  }
  return tables;
}

}  // namespace

bool follows_from_moves(Prober& prober, const Choko::State& state) {
  MoveList moves;
  Choko::legal_moves(state, moves);
  // A faster win and a slower loss are preferred. Nothing beats a win in one ply.
  const auto preference = [](ProbeResult result) {
    return std::pair(result.wdl, -result.wdl * result.distance);
  };
  std::pair best(-2, 0);
  for (const Move move : moves) {
    best = std::max(best, preference(prober.probe_move(state, move)));
    if (best == preference({1, 1})) break;
  }
  return best == preference(prober.probe(state));
}

Verification verify_cache(const Choko& rules, std::uint64_t seed, std::size_t memory_mb) {
  const std::vector<TableKey> keys = game_tables(rules.sticks());
  Verification all;
  const auto tables = open_intact_tables(table_rules(rules), keys, all);
  std::vector<Verification> reports(keys.size());
  Progress progress("entries", "tables", std::ssize(keys));
  const std::size_t cache_bytes = memory_mb * kMegabyte / thread_count();
  const auto check = [&](std::int64_t index) {
    const TableKey& key = keys[index];
    if (!tables.at(key)) return;
    Prober prober(
        rules, [&](const TableKey& wanted) { return tables.at(wanted); }, cache_bytes);
    TableCheck(rules, key, prober, reports[index])
        .run(tables.at(key)->file, Rng(combine(seed, table_path({}, key).filename().string())));
  };
  parallel_for(std::ssize(keys), check, progress, /*done_before=*/0);
  for (const Verification& report : reports) {
    all.tables += report.tables;
    all.whole_tables += report.whole_tables;
    all.checked += report.checked;
    all.wrong += report.wrong;
    for (const std::string& fault : report.faults) {
      if (all.faults.size() < kMaxReportedFaults) all.faults.push_back(fault);
    }
  }
  return all;
}

}  // namespace pitlab::internal::choko
