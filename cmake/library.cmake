# Headers sit beside their sources, and links in the build tree give them their <pitlab/...> names.
set(PITLAB_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${PITLAB_INCLUDE_DIR}/pitlab)

# The flag that compiles a file for every processor of the architecture, whatever PITLAB_ARCH is.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(PITLAB_ANY_PROCESSOR -march=x86-64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway marks its NEON code +crypto, and GCC will not inline that into std::array's constructor
  # unless the whole file is. No such instruction is used.
  set(PITLAB_ANY_PROCESSOR -march=armv8-a+crypto)
endif()

# Flags for the units that read users' text. The fuzzer follows its coverage of those alone, because
# counting branches would slow every search.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address" AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(PITLAB_FUZZED -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

# Starts the library pitlab::NAME, whose sources are all those under the current folder. They are
# listed in `unclaimed`, until calls of pitlab_unit have taken them all.
macro(pitlab_library name)
  set(library pitlab_${name})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PITLAB_INCLUDE_DIR}/pitlab/${name} SYMBOLIC)
  file(GLOB_RECURSE unclaimed CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  add_library(${library} STATIC)
  add_library(pitlab::${name} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PITLAB_INCLUDE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Fused multiply-add rounds differently, which changes seeded games from machine to machine.
  target_compile_options(${library} PUBLIC -ffp-contract=off -fno-math-errno)
  if(PITLAB_ARCH)
    target_compile_options(${library} PUBLIC -march=${PITLAB_ARCH})
  endif()
  target_link_libraries(${library} PRIVATE ${PITLAB_FMT})

  # Highway compiles a lanes.cpp once for each instruction set, and picks one at run time.
  set(vector_code ${unclaimed})
  list(FILTER vector_code INCLUDE REGEX "/(lanes|isa)\\.cpp$")
  list(FILTER unclaimed EXCLUDE REGEX "/(lanes|isa|main)\\.cpp$")
  target_sources(${library} PRIVATE ${vector_code})
  set_source_files_properties(${vector_code} PROPERTIES COMPILE_OPTIONS "${PITLAB_ANY_PROCESSOR}")
endmacro()

# Compiles the unclaimed sources whose paths match `pattern` as one translation unit. Any further
# arguments are compiler flags. Most of a small file's compile time goes on headers and templates
# that its neighbours need too, and a unit pays for those once.
function(pitlab_unit name pattern)
  set(sources ${unclaimed})
  list(FILTER sources INCLUDE REGEX ${pattern})
  list(REMOVE_ITEM unclaimed ${sources})
  set(unclaimed ${unclaimed} PARENT_SCOPE)
  list(TRANSFORM sources REPLACE "(.+)" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\"\n")
  string(JOIN "" includes ${sources})
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
  target_sources(${library} PRIVATE ${unit})
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# GCC 12 raises these falsely, in fmt, in Eigen and on lists that are filled before they are read.
add_compile_options(-Wall -Wextra
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-stringop-overflow;-Wno-restrict>")
# GCC takes a source in a unit for a header, and so warns of its anonymous namespace.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Eigen's vector code sums in an order that depends on the instruction set.
add_compile_definitions(EIGEN_DONT_VECTORIZE EIGEN_DONT_PARALLELIZE)
