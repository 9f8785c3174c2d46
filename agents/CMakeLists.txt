pitlab_library(agents)
target_link_libraries(pitlab_agents PUBLIC pitlab_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> hwy::hwy zstd::libzstd_shared)
target_include_directories(pitlab_agents SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
file(GLOB shipped ${PROJECT_SOURCE_DIR}/data/*/*)
set_source_files_properties(choko/exact/shipped.cpp network/shipped.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  OBJECT_DEPENDS "${shipped}" COMPILE_DEFINITIONS "PITLAB_DATA_FOLDER=\"${PROJECT_SOURCE_DIR}/data\"")
set_source_files_properties(network/lanes.cpp PROPERTIES ${PITLAB_GENERIC_SOURCE})
# The searches are large enough to make GCC stop inlining the rules.
target_compile_options(pitlab_agents PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>)
