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
thread_local int live_recyclers = 0;

struct Mapping {
  std::size_t length;
  void* pages;
};
thread_local std::vector<Mapping> spares;  // The mappings that are kept for reuse, oldest first.

void trim_spares(std::size_t max_spares) {
  while (spares.size() > max_spares) {
    munmap(spares[0].pages, spares[0].length);
    spares.erase(spares.begin());
  }
}

}  // namespace

PageRecycler::PageRecycler() { ++live_recyclers; }

PageRecycler::~PageRecycler() {
  --live_recyclers;
  if (live_recyclers == 0) trim_spares(0);
}

void* map_pages(std::size_t bytes, bool zeroed) {
  const std::size_t length = whole_large_pages(bytes);
  if (!zeroed && live_recyclers > 0) {
    const auto spare = std::ranges::find(spares, length, &Mapping::length);
    if (spare != spares.end()) {
      void* pages = spare->pages;
      spares.erase(spare);
      return pages;
    }
  }
  // An extra large page is mapped, so that an aligned stretch remains once both ends are cut off.
  void* mapped = mmap(nullptr, length + kLargePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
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
  if (zeroed || live_recyclers == 0) {
    munmap(pages, whole_large_pages(bytes));
    return;
  }
  spares.push_back({whole_large_pages(bytes), pages});
  trim_spares(kMaxSpares);
}

void* remap_pages(void* pages, std::size_t bytes, std::size_t new_bytes) {
  void* target = map_pages(new_bytes, /*zeroed=*/true);
  if (mremap(pages, whole_large_pages(bytes), whole_large_pages(new_bytes),
             MREMAP_MAYMOVE | MREMAP_FIXED, target) != MAP_FAILED)
    return target;
  munmap(target, whole_large_pages(new_bytes));
  throw std::bad_alloc();
}

}  // namespace pitlab::internal
