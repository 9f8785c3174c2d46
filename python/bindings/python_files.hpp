// Loads users' Python files through the module pitlab._jit.files, which has Numba compile them.
#pragma once

#include "bindings.hpp"

namespace pitlab::python {

// The Registry's PythonLoader. Any thread may call it, with the GIL or without.
void add_games_and_rules(Registry& registry, const internal::PythonFile& file);

// Null for a game that is not in Python.
const internal::PythonFile* file_of(const AnyGame& game);

// Two loads of one path differ if the file was edited in between.
bool same_rules(const AnyGame& one, const AnyGame& other);

// `declarations` is a list of pitlab._options.Declaration.
Description describe_options(std::string name, std::string summary, nb::handle declarations);

}  // namespace pitlab::python
