find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python extension needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

# The searches for Python games need full optimisation, and nanobind optimises for size.
file(GLOB compiled CONFIGURE_DEPENDS compiled/*.cpp)
add_library(pitlab_compiled STATIC ${compiled})
target_link_libraries(pitlab_compiled PRIVATE pitlab::agents ${PITLAB_FMT})
target_compile_options(pitlab_compiled PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:Sanitize>:-O0>)
set_target_properties(pitlab_compiled PROPERTIES UNITY_BUILD ON)
# In one unit, the searches would inline all the code that formats errors, which takes minutes.
set_source_files_properties(compiled/module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
list(FILTER bindings EXCLUDE REGEX "/processor.cpp$")
nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS ${bindings})
target_link_libraries(_core PRIVATE pitlab_compiled pitlab::experiments ${PITLAB_FMT})
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
target_compile_options(_core PRIVATE $<$<CONFIG:Sanitize>:-O0>)
set_target_properties(_core PROPERTIES UNITY_BUILD ON)
set_source_files_properties(bindings/vector_games.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

# Loading _core already runs code built for PITLAB_ARCH, so a separate module checks the processor.
Python_add_library(_processor MODULE WITH_SOABI bindings/processor.cpp)
target_compile_features(_processor PRIVATE cxx_std_20)
set_source_files_properties(bindings/processor.cpp PROPERTIES COMPILE_OPTIONS "${PITLAB_ANY_PROCESSOR}")
if(PITLAB_ARCH STREQUAL "x86-64-v3")
  target_compile_definitions(_processor PRIVATE PITLAB_NEEDS_X86_64_V3)
endif()

add_custom_target(pitlab_python DEPENDS _core _processor)

if(SKBUILD)
  install(TARGETS _core _processor LIBRARY DESTINATION pitlab)
  install(FILES _pitlab_command.py _pitlab_run.py DESTINATION .)
  return()
endif()

# Links to the sources make this build folder importable.
set_target_properties(_core _processor PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/pitlab)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/pitlab)
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  pitlab/*.py pitlab/*.pyi pitlab/py.typed)
foreach(name IN LISTS package_files ITEMS pitlab/_jit _pitlab_command.py _pitlab_run.py _pitlab_plot)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()
