#include <pitlab/agents/games/choko/exact/shipped.hpp>
#include <pitlab/agents/games/choko/tables/cache.hpp>
#include <pitlab/core/system/embed.hpp>

#include <algorithm>
#include <cstring>

// NOLINTBEGIN(modernize-avoid-c-arrays)
PITLAB_EMBED(pitlab_single_book, "choko/single.book")
PITLAB_EMBED(pitlab_double_book, "choko/double.book")
PITLAB_EMBED(pitlab_single_suite, "choko/single_suite.csv")
PITLAB_EMBED(pitlab_double_suite, "choko/double_suite.csv")
// NOLINTEND(modernize-avoid-c-arrays)

namespace pitlab::internal::choko {
namespace {

std::vector<TableKey> book_tables() {
  std::vector<TableKey> keys = game_tables(kSticks);
  std::erase_if(keys, [](const TableKey& key) { return key.hand < kBookHand; });
  return keys;
}

std::string recompressed(const TableFile& file, const TableRules& rules) {
  TableWriter writer(file.layout().block_count(), /*zstd_level=*/19);
  file.for_each_content(std::bind_front(&TableWriter::set, &writer));
  return writer.finish(rules, file.key(), file.summary());
}

// A book and a suite ship for either capture rule, if the other rules have their defaults.
bool is_shipped(const TableRules& rules) { return rules == TableRules{rules.double_capture}; }

}  // namespace

std::optional<TableFile> book_table(const TableRules& rules, const TableKey& key) {
  if (key.hand < kBookHand || !is_shipped(rules)) return {};
  const std::string_view book = rules.double_capture ? pitlab_double_book() : pitlab_single_book();
  // After a change of format, the program is built with an empty book in order to make the new one.
  if (book.empty()) return {};
  const std::vector<TableKey> keys = book_tables();
  std::vector<std::uint32_t> ends(keys.size());
  std::memcpy(ends.data(), book.data(), ends.size() * sizeof ends[0]);
  const std::size_t index = std::ranges::find(keys, key) - keys.begin();
  const std::size_t first = index == 0 ? ends.size() * sizeof ends[0] : ends[index - 1];
  return TableFile(ByteSource::in_memory("the book", book.substr(first, ends.at(index) - first)),
                   rules, key);
}

std::string make_book(const TableRules& rules) {
  const std::vector<TableKey> keys = book_tables();
  std::string book(keys.size() * sizeof(std::uint32_t), '\0');
  for (std::size_t index = 0; index < keys.size(); ++index) {
    book += recompressed(open_table(rules, keys[index]).value(), rules);
    const auto end = static_cast<std::uint32_t>(book.size());
    std::memcpy(&book[index * sizeof end], &end, sizeof end);
  }
  return book;
}

std::string_view shipped_suite(const TableRules& rules) {
  if (!is_shipped(rules)) return {};
  return rules.double_capture ? pitlab_double_suite() : pitlab_single_suite();
}

}  // namespace pitlab::internal::choko
