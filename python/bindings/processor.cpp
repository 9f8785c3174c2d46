// The module pitlab._processor says whether this CPU can run pitlab._core. It is compiled without
// optional instruction sets, so that it loads on any CPU.
#include <Python.h>

namespace {

bool is_supported() {
#ifdef PITLAB_NEEDS_X86_64_V3
  // Older compilers cannot test for x86-64-v3 by name. A CPU with these features has all of it.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

}  // namespace

PyMODINIT_FUNC PyInit__processor() {
  static PyModuleDef definition{
      PyModuleDef_HEAD_INIT, "_processor", nullptr, 0, nullptr, nullptr, nullptr, nullptr, nullptr};
  PyObject* created = PyModule_Create(&definition);
  if (created != nullptr &&
      PyModule_AddObjectRef(created, "supported", is_supported() ? Py_True : Py_False) < 0) {
    Py_CLEAR(created);
  }
  return created;
}
