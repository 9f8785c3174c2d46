#include <pitlab/agents/zeroed_array.hpp>

#include <sys/mman.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pitlab::internal {
namespace {

// Tables are read at random, so small pages would miss the TLB on nearly every probe. The kernel
// uses large pages only for whole, aligned stretches.
constexpr std::size_t kLargePage = 2 * kMegabyte;

constexpr std::size_t whole_large_pages(std::size_t bytes) {
  return (bytes + kLargePage - 1) / kLargePage * kLargePage;
}

}  // namespace

void* map_pages(std::size_t bytes) {
  const std::size_t length = whole_large_pages(bytes);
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

void unmap_pages(void* pages, std::size_t bytes) { munmap(pages, whole_large_pages(bytes)); }

}  // namespace pitlab::internal
