#include "record.hpp"

#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

namespace pitlab::python {
namespace {

int row_length(const Field& field) { return field.shape.empty() ? 1 : field.shape.back(); }

// Returns false if the text does not have the field's shape, or has a number that does not fit.
bool parse_field(const Field& field, std::string_view text, std::byte* record) {
  const auto rows = internal::split(text, '/');
  if (std::ssize(rows) * row_length(field) != field.count()) return false;
  int index = 0;
  for (const std::string_view row : rows) {
    const auto numbers = internal::split(row, ',');
    if (std::ssize(numbers) != row_length(field)) return false;
    for (const std::string_view number : numbers) {
      if (!field.set(record, index++, number)) return false;
    }
  }
  return true;
}

}  // namespace

std::string record_text(std::span<const Field> fields, const std::byte* record) {
  std::string text;
  for (const Field& field : fields) {
    text += (text.empty() ? "" : " ") + field.name + '=';
    for (int index = 0, count = field.count(); index < count; ++index) {
      if (index > 0) text += index % row_length(field) == 0 ? '/' : ',';
      field.append_text(record, index, text);
    }
  }
  return text;
}

void parse_record(std::span<const Field> fields, std::string_view text, const std::string& example,
                  std::byte* record) {
  const auto fail = [&](const std::string& why) {
    throw InputError(fmt::format("bad position {}: {}. The start is written '{}'",
                                 internal::quote(text), why, example));
  };
  std::set<std::string_view> given;
  for (const std::string_view word : internal::words(text)) {
    const std::size_t equals = word.find('=');
    const auto field = std::ranges::find(fields, word.substr(0, equals), &Field::name);
    if (equals == std::string_view::npos || field == fields.end())
      fail(internal::quote(word) + " is no field of the state with its value");
    if (!given.insert(field->name).second) fail(field->name + " is given twice");
    if (!parse_field(*field, word.substr(equals + 1), record))
      fail(field->name +
           " does not have the shape and the kind of number that it has at the start");
  }
  for (const Field& field : fields) {
    if (!given.contains(field.name)) fail("it lacks " + field.name);
  }
}

std::string draw_record(std::span<const Field> fields, const std::byte* record) {
  std::string text;
  for (const Field& field : fields) {
    std::vector<std::string> numbers(field.count());
    std::size_t width = 0;
    for (int index = 0; index < std::ssize(numbers); ++index) {
      field.append_text(record, index, numbers[index]);
      width = std::max(width, numbers[index].size());
    }
    text += field.name + ':';
    for (int index = 0; index < std::ssize(numbers); ++index) {
      if (field.shape.size() > 1 && index % row_length(field) == 0) text += "\n ";
      text += fmt::format(" {:>{}}", numbers[index], width);
    }
    text += '\n';
  }
  return text;
}

RecordEncoding::RecordEncoding(std::vector<Field> fields, bool has_patterns)
    : fields_(std::move(fields)), ranges_(fields_.size(), {HUGE_VAL, -HUGE_VAL}) {
  // A large state has fewer levels, which keeps its network small.
  constexpr int kInputsPerSeat = 4096;
  int numbers = 1;
  for (const Field& field : fields_) numbers += field.count();
  const int inputs_a_number = kInputsPerSeat / numbers;
  max_levels_ = 1 + std::min(inputs_a_number, internal::kMaxHoleCount);
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    if (!has_patterns || fields_[i].name != "board") input_fields_.push_back(i);
  }
}

void RecordEncoding::widen_ranges(const std::byte* record) {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    for (int index = 0, count = fields_[i].count(); index < count; ++index) {
      const double value = fields_[i].get(record, index);
      if (std::isfinite(value))
        ranges_[i] = {std::min(ranges_[i].low, value), std::max(ranges_[i].high, value)};
    }
  }
}

double RecordEncoding::Range::share(double value) const {
  if (!(value > low)) return 0;
  return value >= high ? 1 : (value - low) / (high - low);
}

int RecordEncoding::levels(std::size_t field) const {
  const double values = ranges_[field].high - ranges_[field].low + 1;
  return static_cast<int>(fields_[field].kind == 'f' ? max_levels_
                                                     : std::clamp(values, 2.0, max_levels_));
}

// This has no branch that depends on the value, which a processor could not predict.
int RecordEncoding::Range::level(double value, int levels) const {
  const double top = levels - 1;
  const double scaled = (value - low) * (high > low ? top / (high - low) : top);
  return (static_cast<int>(2 * std::min(top, std::max(0.0, scaled))) + 1) / 2;
}

void RecordEncoding::observe(const std::byte* record, std::vector<float>& values) const {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const int count = fields_[i].count();
    const int planes = levels(i) == 3 || levels(i) == 4 ? levels(i) : 1;
    const std::size_t first = values.size();
    values.resize(first + planes * count);
    for (int index = 0; index < count; ++index) {
      const double value = fields_[i].get(record, index);
      values[first + ranges_[i].level(value, planes) * count + index] =
          planes == 1 ? static_cast<float>(ranges_[i].share(value)) : 1;
    }
  }
}

int RecordEncoding::inputs_per_seat() const {
  int inputs = 1;  // One is always active, and says whose turn it is.
  for (const std::size_t i : input_fields_) inputs += fields_[i].count() * (levels(i) - 1);
  return inputs;
}

internal::InputLayout RecordEncoding::input_layout() const {
  // A network fits only states of the same fields and ranges, so its layout is named after those.
  std::uint64_t digest = 0;
  for (const std::size_t i : input_fields_) {
    digest = combine(digest, fmt::format("{} {} {} {}", fields_[i].name, fields_[i].shape,
                                         ranges_[i].low, ranges_[i].high));
  }
  return {fmt::format("fields-1-{:016x}", digest), 2 * inputs_per_seat()};
}

internal::Input* RecordEncoding::network_inputs(const std::byte* record, int seat,
                                                internal::Input* next) const {
  int last = seat * inputs_per_seat();  // The last input that is spoken for.
  *next++ = static_cast<internal::Input>(last);
  for (const std::size_t i : input_fields_) {
    const int field_levels = levels(i);
    const Range range = ranges_[i];
    fields_[i].for_each(record, [&](int /*index*/, auto value) {
      const int level = range.level(static_cast<double>(value), field_levels);
      *next = static_cast<internal::Input>(last + level);
      next += static_cast<int>(level > 0);
      last += field_levels - 1;
    });
  }
  return next;
}

}  // namespace pitlab::python
