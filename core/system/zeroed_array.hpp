// Internal. A large array whose pages cost nothing until they are touched.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace pitlab::internal {

inline constexpr std::size_t kMegabyte = std::size_t{1} << 20;

// Allocates with mmap, or throws std::bad_alloc. Memory that need not be `zeroed` may come from a
// PageRecycler instead.
void* map_pages(std::size_t bytes, bool zeroed);
void unmap_pages(void* pages, std::size_t bytes, bool zeroed);
// Moves the pages to a larger mapping, without copying them.
void* remap_pages(void* pages, std::size_t bytes, std::size_t new_bytes);

// Until this is destroyed, the current thread's new ScratchArrays reuse the memory of its old ones.
// The page faults of fresh memory take longer than a short game does.
class PageRecycler {
 public:
  PageRecycler();
  ~PageRecycler();
  PageRecycler(const PageRecycler&) = delete;
  PageRecycler& operator=(const PageRecycler&) = delete;
};

template <class T, bool kZeroed = true>
class ZeroedArray {
  static_assert(std::is_trivially_copyable_v<T>);

  struct Unmap {
    std::size_t bytes;
    void operator()(T* items) const { unmap_pages(items, bytes, kZeroed); }
  };

 public:
  explicit ZeroedArray(std::size_t size)
      : size_(size),
        items_(size == 0 ? nullptr : static_cast<T*>(map_pages(size * sizeof(T), kZeroed)),
               Unmap{size * sizeof(T)}) {}

  // Keeps the items, but not their addresses. The array must not be empty.
  void grow(std::size_t size) {
    void* pages = remap_pages(items_.get(), size_ * sizeof(T), size * sizeof(T));
    static_cast<void>(items_.release());
    items_ = {static_cast<T*>(pages), Unmap{size * sizeof(T)}};
    size_ = size;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return items_.get()[index]; }
  const T& operator[](std::size_t index) const { return items_.get()[index]; }
  [[nodiscard]] T* data() { return items_.get(); }
  [[nodiscard]] const T* data() const { return items_.get(); }

 private:
  std::size_t size_;
  std::unique_ptr<T, Unmap> items_;
};

// An array whose initial content is arbitrary.
template <class T>
using ScratchArray = ZeroedArray<T, false>;

}  // namespace pitlab::internal
