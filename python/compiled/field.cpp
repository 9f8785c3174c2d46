#include "entry.hpp"

#include <array>
#include <charconv>
#include <cstring>
#include <numeric>

namespace pitlab::python {
namespace {

// Calls `visit` with a zero of the field's type.
template <class Visit>
auto with_type(const Field& field, Visit visit) {
  if (field.kind == 'f') return field.item_bytes == 4 ? visit(0.0F) : visit(0.0);
  const bool is_signed = field.kind == 'i';
  switch (field.item_bytes) {
    case 1:
      return is_signed ? visit(std::int8_t{0}) : visit(std::uint8_t{0});
    case 2:
      return is_signed ? visit(std::int16_t{0}) : visit(std::uint16_t{0});
    case 4:
      return is_signed ? visit(std::int32_t{0}) : visit(std::uint32_t{0});
    default:
      return is_signed ? visit(std::int64_t{0}) : visit(std::uint64_t{0});
  }
}

template <class T>
T load(const Field& field, const std::byte* record, int index, T value) {
  std::memcpy(&value, record + field.offset + index * sizeof value, sizeof value);
  return value;
}

}  // namespace

int Field::count() const {
  return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());
}

double Field::get(const std::byte* record, int index) const {
  return with_type(
      *this, [&](auto zero) { return static_cast<double>(load(*this, record, index, zero)); });
}

void Field::append_text(const std::byte* record, int index, std::string& text) const {
  with_type(*this, [&](auto zero) {
    std::array<char, 32> digits;
    text.append(digits.data(),
                std::to_chars(digits.begin(), digits.end(), load(*this, record, index, zero)).ptr);
  });
}

bool Field::set(std::byte* record, int index, std::string_view text) const {
  return with_type(*this, [&](auto value) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (stop != end || error != std::errc() || (kind == 'b' && value > 1)) return false;
    std::memcpy(record + offset + index * sizeof value, &value, sizeof value);
    return true;
  });
}

}  // namespace pitlab::python
