#include "entry.hpp"

#include <array>
#include <charconv>
#include <cstring>
#include <numeric>

namespace pitlab::python {

int Field::count() const {
  return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());
}

double Field::get(const std::byte* record, int index) const {
  return with_type([&](auto zero) { return static_cast<double>(load(record, index, zero)); });
}

void Field::append_text(const std::byte* record, int index, std::string& text) const {
  with_type([&](auto zero) {
    std::array<char, 32> digits;
    text.append(digits.data(),
                std::to_chars(digits.begin(), digits.end(), load(record, index, zero)).ptr);
  });
}

bool Field::set(std::byte* record, int index, std::string_view text) const {
  return with_type([&](auto value) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (stop != end || error != std::errc() || (kind == 'b' && value > 1)) return false;
    std::memcpy(record + offset + index * sizeof value, &value, sizeof value);
    return true;
  });
}

}  // namespace pitlab::python
