// Internal. Serialises numbers, text and lists, for games in the store and for messages between MPI
// ranks. A class can be serialised if its static member `fields(self, visit)` visits its members.
#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>

namespace pitlab::internal {

static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

 private:
  // Integers are varints: seven bits a byte, low bits first, and a top bit that says more follow.
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto rest = static_cast<std::uint64_t>(value);
      for (; rest >= 128; rest >>= 7) bytes_ += static_cast<char>(rest | 128);
      bytes_ += static_cast<char>(rest);
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      put(value.has_value());
      if (value) bytes_.append(reinterpret_cast<const char*>(&*value), sizeof *value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      put(value.size());
      bytes_ += value;
    } else if constexpr (requires { value.size(); }) {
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

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw std::out_of_range("a record ends too soon");
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      value |= std::uint64_t{byte & 127U} << shift % 64;
      if (byte < 128) return value;
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(varint());
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      value.reset();
      if (varint() != 0) std::memcpy(&value.emplace(), take(sizeof(double)).data(), sizeof(double));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = take(varint());
    } else if constexpr (requires { value.size(); }) {
      for (auto count = varint(); count > 0; --count) get(value.emplace_back());
    } else {
      T::fields(value, *this);
    }
  }

  std::string_view rest_;
};

}  // namespace pitlab::internal
