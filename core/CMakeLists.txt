pitlab_library(core)
target_link_libraries(pitlab_core PRIVATE ${PITLAB_SPDLOG} hwy::hwy OpenMP::OpenMP_CXX Threads::Threads)
target_include_directories(pitlab_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(pitlab_core PRIVATE PITLAB_VERSION="${PROJECT_VERSION}")

pitlab_unit(games "^games/" ${PITLAB_FUZZED})
pitlab_unit(core ".*" $<$<CONFIG:Release>:-O2> ${PITLAB_FUZZED})
