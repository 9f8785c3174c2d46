#include <pitlab/experiments/store/record.hpp>

#include <fmt/format.h>

namespace pitlab::internal {
namespace {

void search_info_fields(auto& info, auto& visit) {
  visit(info.ply, info.value, info.depth, info.nodes);
}

// Returns null for a stage of format 1 that a build before the first release played.
const Signatures* signatures_if_known(const Stage& stage) {
  if (stage.signatures) return &*stage.signatures;
  return stage.signature == kNodeCountOfRelease1_0 ? &signatures_of_release_1_0() : nullptr;
}

}  // namespace

std::optional<std::string> Stage::signature_mismatch(const Stage& later) const {
  const Signatures* earlier_signatures = signatures_if_known(*this);
  const Signatures* later_signatures = signatures_if_known(later);
  if (earlier_signatures == nullptr || later_signatures == nullptr) {
    if (signature == later.signature) return {};
    return fmt::format("signature {}, then {}", signature, later.signature);
  }
  for (const auto& [name, before] : *earlier_signatures) {
    if (const auto after = later_signatures->find(name);
        after != later_signatures->end() && after->second != before)
      return fmt::format("the signature of {} was {}, then {}", name, before, after->second);
  }
  // These releases played otherwise under `solver`, and had no signature that would show it.
  if (version == "1.0.0" || version == "1.1.0") {
    for (const auto& [name, after] : *later_signatures) {
      if (name.ends_with(".mcts_solver"))
        return fmt::format("the signature of {} is new since {}", name, version);
    }
  }
  return {};
}

void GameRecord::write_search_infos(std::span<const SearchInfo> search_infos, std::string& bytes) {
  bytes.clear();
  ByteWriter write(bytes);
  for (const SearchInfo& info : search_infos) search_info_fields(info, write);
}

std::vector<SearchInfo> GameRecord::search_infos() const {
  std::vector<SearchInfo> found;
  for (ByteReader read(search_info_bytes); !read.done();)
    search_info_fields(found.emplace_back(), read);
  return found;
}

}  // namespace pitlab::internal
