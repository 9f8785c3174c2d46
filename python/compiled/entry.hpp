// What C++ knows of the code that Numba has compiled from a user's Python file. Nothing in this
// folder includes Python's headers; bindings/python_files.cpp fills these types in.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

namespace pitlab::python {

// A compiled function, which any thread may call without the GIL. pitlab/_jit/entries.py says
// what each one makes of the five arguments.
struct Entry {
  using Signature = std::int64_t(void* in, std::int64_t number, void* more, void* out,
                                 const double* options);
  static constexpr std::int64_t kRaised = -1;

  Signature* call = nullptr;  // Null if the file lacks the function.
  // After `call` has returned kRaised, this repeats it in the interpreter, and returns the
  // traceback. It must be given the same inputs.
  std::function<std::string(void*, std::int64_t, void*, void*, const double*)> explain;
};

// A member of a NumPy record: a number, or an array of numbers.
struct Field {
  std::string name;
  char kind;  // NumPy's: b for bool, i for signed, u for unsigned and f for floating point.
  int item_bytes;
  int offset;
  std::vector<int> shape;  // Empty for a single number.

  [[nodiscard]] int count() const;
  [[nodiscard]] double get(const std::byte* record, int index) const;
  // Calls visit(index, number) for each number, in the field's own type. It is far quicker than
  // `get`.
  template <class Visit>
  void for_each(const std::byte* record, Visit visit) const {
    with_type([&](auto zero) {
      for (int index = 0, end = count(); index < end; ++index)
        visit(index, load(record, index, zero));
    });
  }
  void append_text(const std::byte* record, int index, std::string& text) const;
  // Returns false, having changed nothing, unless the text is a number that the field can hold.
  bool set(std::byte* record, int index, std::string_view text) const;

 private:
  // Calls `visit` with a zero of the field's type.
  template <class Visit>
  std::invoke_result_t<Visit, double> with_type(Visit visit) const {
    if (kind == 'f') return item_bytes == 4 ? visit(0.0F) : visit(0.0);
    const bool is_signed = kind == 'i';
    switch (item_bytes) {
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
  T load(const std::byte* record, int index, T value) const {
    std::memcpy(&value, record + offset + index * sizeof value, sizeof value);
    return value;
  }
};

}  // namespace pitlab::python
