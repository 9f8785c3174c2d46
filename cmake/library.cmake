# Headers sit beside their sources, and links in the build tree give them their <pitlab/...> names.
set(PITLAB_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${PITLAB_INCLUDE_DIR}/pitlab)

# The source property that compiles a file for every processor of the architecture.
set(PITLAB_GENERIC_SOURCE SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND PITLAB_GENERIC_SOURCE COMPILE_OPTIONS -march=x86-64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway marks its NEON code +crypto, and GCC will not inline that into std::array's constructor
  # unless the whole file is. No such instruction is used.
  list(APPEND PITLAB_GENERIC_SOURCE COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

# Adds the library pitlab::NAME from the sources under the current folder.
function(pitlab_library name)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PITLAB_INCLUDE_DIR}/pitlab/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(pitlab_${name} STATIC ${sources})
  add_library(pitlab::${name} ALIAS pitlab_${name})
  set_target_properties(pitlab_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(pitlab_${name} PUBLIC cxx_std_20)
  target_include_directories(pitlab_${name} PUBLIC
    $<BUILD_INTERFACE:${PITLAB_INCLUDE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # Fused multiply-add rounds differently, which changes seeded games from machine to machine.
  target_compile_options(pitlab_${name} PUBLIC -ffp-contract=off -fno-math-errno)
  if(PITLAB_ARCH)
    target_compile_options(pitlab_${name} PUBLIC -march=${PITLAB_ARCH})
  endif()
  target_link_libraries(pitlab_${name} PRIVATE ${PITLAB_FMT})

  # A folder's sources share their heavy headers, so they compile much faster as one unit.
  if(NOT CMAKE_UNITY_BUILD)
    set_target_properties(pitlab_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endif()
endfunction()

# GCC 12 raises these falsely, in fmt, in Eigen and on lists that are filled before they are read.
add_compile_options(-Wall -Wextra
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-stringop-overflow;-Wno-restrict>")
# Eigen's vector code sums in an order that depends on the instruction set.
add_compile_definitions(EIGEN_DONT_VECTORIZE EIGEN_DONT_PARALLELIZE)
