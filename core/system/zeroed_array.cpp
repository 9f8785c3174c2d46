#include <pitlab/core/system/zeroed_array.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace pitlab::internal {
namespace {

// Tables are read at random, so small pages would miss the TLB on nearly every probe. The kernel
// uses large pages only for whole, aligned stretches.
constexpr std::size_t kLargePage = 2 * kMegabyte;

constexpr std::size_t whole_large_pages(std::size_t bytes) {
  return (bytes + kLargePage - 1) / kLargePage * kLargePage;
}

constexpr std::size_t kMaxSpares = 16;
thread_local int recyclers = 0;
// The length and address of each mapping that is kept for reuse, oldest first.
thread_local std::vector<std::pair<std::size_t, void*>> spares;

void trim_spares(std::size_t max_spares) {
  while (spares.size() > max_spares) {
    munmap(spares[0].second, spares[0].first);
    spares.erase(spares.begin());
  }
}

}  // namespace

PageRecycler::PageRecycler() { ++recyclers; }
PageRecycler::~PageRecycler() { trim_spares(--recyclers > 0 ? kMaxSpares : 0); }

void* map_pages(std::size_t bytes, bool zeroed) {
  const std::size_t length = whole_large_pages(bytes);
  if (!zeroed && recyclers > 0) {
    const auto spare = std::find_if(spares.begin(), spares.end(),
                                    [&](const auto& kept) { return kept.first == length; });
    if (spare != spares.end()) {
      void* pages = spare->second;
      spares.erase(spare);
      return pages;
    }
  }
  void* mapped = mmap(nullptr, length + kLargePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::runtime_error("cannot allocate " + std::to_string(bytes / kMegabyte) +
                             " MB of memory");
  }
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t skipped = whole_large_pages(address) - address;
  char* pages = static_cast<char*>(mapped) + skipped;
  if (skipped > 0) munmap(mapped, skipped);
  munmap(pages + length, kLargePage - skipped);
#ifdef MADV_HUGEPAGE
  if (bytes >= kLargePage / 2) madvise(pages, length, MADV_HUGEPAGE);
#endif
  return pages;
}

void unmap_pages(void* pages, std::size_t bytes, bool zeroed) {
  if (zeroed || recyclers == 0) {
    munmap(pages, whole_large_pages(bytes));
    return;
  }
  spares.emplace_back(whole_large_pages(bytes), pages);
  trim_spares(kMaxSpares);
}

}  // namespace pitlab::internal
