pitlab_library(agents)
target_link_libraries(pitlab_agents PUBLIC pitlab_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> hwy::hwy zstd::libzstd_shared)
target_include_directories(pitlab_agents SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(pitlab_agents PRIVATE PITLAB_DATA_FOLDER="${PROJECT_SOURCE_DIR}/data")

file(GLOB games CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/games games/*)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  # Speed does not matter there, and one unit for all the games is quicker to compile.
  set(games "")
  pitlab_unit(modules "^games/[^/]+/module")
endif()
foreach(game IN LISTS games)
  # The searches are large enough to make GCC stop inlining the rules.
  pitlab_unit(${game} "^games/${game}/module" $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>)
endforeach()
pitlab_unit(solvers "^(games/|network/(learner|shipped)|search/mcts/rules/)")
pitlab_unit(agents ".*" $<$<CONFIG:Release>:-O2> $<$<CONFIG:Sanitize>:-O0> ${PITLAB_FUZZED})

# The files called shipped.cpp embed these.
file(GLOB shipped_data ${PROJECT_SOURCE_DIR}/data/*/*)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/solvers_unit.cpp PROPERTIES OBJECT_DEPENDS "${shipped_data}")
