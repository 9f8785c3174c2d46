include(GoogleTest)

# One program for each source folder. Tables go to the build tree, not to the user's cache.
function(pitlab_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${folder}_tests PRIVATE PITLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${folder}_tests PRIVATE
    pitlab::${folder} GTest::gtest_main GTest::gmock nlohmann_json::nlohmann_json fmt::fmt)
  # Optimising the tests fully would cost more time than it saves.
  target_compile_options(${folder}_tests PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT PITLAB_CACHE=${PROJECT_BINARY_DIR}/table-cache TIMEOUT 300)
endfunction()

pitlab_tests(core)
target_link_libraries(core_tests PRIVATE OpenMP::OpenMP_CXX)
pitlab_tests(agents)
pitlab_tests(experiments)
target_link_libraries(experiments_tests PRIVATE Eigen3::Eigen)

# A sanitized library cannot be linked into a plain program.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME Install.ExampleBuildsAgainstTheInstalledCopy
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
endif()

add_library(poor_file_system MODULE mocks/poor_file_system.cpp)
target_link_libraries(poor_file_system PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(poor_file_system PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# It links only with Clang, but is always listed, so that clang-tidy sees it.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/fuzz.cpp)
target_include_directories(fuzz PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(fuzz PRIVATE PITLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz PRIVATE pitlab::experiments)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
if(PITLAB_FUZZED)
  set_target_properties(fuzz PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME Fuzz.FindsNothingInASeededRun
    COMMAND fuzz -seed=1 -runs=1500 -max_len=10 -len_control=0 -close_fd_mask=3 -timeout=60)
endif()

# Install.ExampleBuildsAgainstTheInstalledCopy builds this. It is listed for clang-tidy too.
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ../examples/plugin/main.cpp)
target_link_libraries(lint_only PRIVATE pitlab::experiments)
