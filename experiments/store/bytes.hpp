// Internal. Serialises numbers, text and lists, for games in the store and for messages between MPI
// ranks. A class can be serialised if its static member `fields(self, visit)` visits its members.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>

namespace pitlab::internal {

static_assert(std::endian::native == std::endian::little);

template <class T>
inline constexpr bool kIsVarint = std::is_integral_v<T> || std::is_enum_v<T>;

class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(const Values&... values) {
    if constexpr ((kIsVarint<Values> && ...)) {
      std::array<char, 10 * sizeof...(Values)> buffer;
      char* out = buffer.data();
      ((out = write_varint(static_cast<std::uint64_t>(values), out)), ...);
      bytes_.append(buffer.data(), out - buffer.data());
    } else {
      (put(values), ...);
    }
  }

  // Writes the numbers without their count, and more quickly than one by one.
  void put_each(std::span<const std::uint32_t> numbers) {
    constexpr std::size_t kMaxBytes = 5;
    const std::size_t size = bytes_.size();
    bytes_.resize(size + kMaxBytes * numbers.size());
    char* out = &bytes_[size];
    for (const std::uint32_t number : numbers) out = write_varint(number, out);
    bytes_.erase(out - bytes_.data());
  }

 private:
  // Integers are varints: seven bits a byte, low bits first, and a top bit that says more follow.
  static char* write_varint(std::uint64_t rest, char* out) {
    for (; rest >= 128; rest >>= 7) *out++ = static_cast<char>(rest | 128);
    *out = static_cast<char>(rest);
    return out + 1;
  }

  // A search's value is a varint: 0 for none, or 1 and then the double. Most of alpha-beta's are
  // whole thousandths, and those take a quarter of the room as varints from 2 on, by zigzag coding.
  void put_value(const std::optional<double>& value) {
    if (!value) return (*this)(0);
    const std::int64_t thousandths = std::abs(*value) < 1e6 ? std::llround(*value * 1000) : 0;
    if (std::bit_cast<std::uint64_t>(static_cast<double>(thousandths) / 1000) ==
        std::bit_cast<std::uint64_t>(*value))
      return (*this)(thousandths < 0 ? 1 - 2 * thousandths : 2 + 2 * thousandths);
    (*this)(1);
    bytes_.append(reinterpret_cast<const char*>(&*value), sizeof *value);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (kIsVarint<T>) {
      (*this)(value);
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      put_value(value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      put(value.size());
      bytes_ += value;
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      T::fields(value, *this);
    }
  }

  std::string& bytes_;
};

// Throws std::out_of_range if the bytes run out. A string_view that is read points into them.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  [[gnu::always_inline]] std::uint64_t varint() {
    std::uint64_t value = static_cast<unsigned char>(take(1)[0]);
    if (value < 128) [[likely]]
      return value;
    value &= 127;
    for (unsigned shift = 7;; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      value |= std::uint64_t{byte & 127U} << shift % 64;
      if (byte < 128) return value;
    }
  }

 private:
  [[noreturn]] static void throw_too_short() { throw std::out_of_range("a record ends too soon"); }

  [[gnu::always_inline]] std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw_too_short();
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class T>
  void get(T& value) {
    if constexpr (kIsVarint<T>) {
      value = static_cast<T>(varint());
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      value.reset();
      const std::uint64_t code = varint();
      const auto half = static_cast<std::int64_t>(code / 2);
      if (code == 1) std::memcpy(&value.emplace(), take(sizeof(double)).data(), sizeof(double));
      if (code > 1) value = static_cast<double>(code % 2 == 1 ? -half : half - 1) / 1000;
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = take(varint());
    } else if constexpr (std::ranges::range<T>) {
      for (auto count = varint(); count > 0; --count) get(value.emplace_back());
    } else {
      T::fields(value, *this);
    }
  }

  std::string_view rest_;
};

}  // namespace pitlab::internal
