// What C++ knows of the code that Numba has compiled from a user's Python file. Nothing in this
// folder includes Python's headers; bindings/python_files.cpp fills these types in.
#pragma once

#include <cstdint>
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
  void append_text(const std::byte* record, int index, std::string& text) const;
  // Returns false, having changed nothing, unless the text is a number that the field can hold.
  bool set(std::byte* record, int index, std::string_view text) const;
};

}  // namespace pitlab::python
